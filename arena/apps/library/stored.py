"""`Run`, the library's access to the matches stored in a folder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from arena.core.errors import InputError
from arena.core.text import quoted, suggestion
from arena.tournament.store.folders import find_run
from arena.tournament.store.reader import RunReader

if TYPE_CHECKING:
    import pandas

FORMATS = ("table", "json", "csv", "markdown", "html")

PathLike = str | os.PathLike[str]


class Run:
    """A run, comparison or league in a folder. Each method reads it afresh, even while it is played."""

    def __init__(self, folder: Path, warnings: Sequence[str] = ()) -> None:
        self._given = folder
        self._absolute = folder.absolute()
        self.warnings = list(warnings)
        """The warnings that the command would have printed while the run was played."""

    @property
    def folder(self) -> Path:
        """The path as it was given, or the absolute one if the current folder has changed since."""
        return self._given if self._given.absolute() == self._absolute else self._absolute

    def report(self) -> dict[str, Any]:
        """Return what `arena report --format json` prints."""
        report: dict[str, Any] = msgspec.json.decode(self.render("json"))
        return report

    def render(self, format: str = "table") -> str:
        """Return what `arena report` prints in this format: table, json, csv, markdown or html."""
        from arena.analysis.reports.formats import format_report

        if format not in FORMATS:
            raise InputError(f"unknown format {quoted(format)}. {suggestion(str(format), FORMATS)}")
        with RunReader(self.folder) as stored:
            return format_report(stored, format)

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield the match records that `arena export` prints, in `match` order."""
        with RunReader(self.folder) as stored:
            for record in stored.records():
                yield msgspec.json.decode(msgspec.json.encode(record))

    def frame(self, level: str = "matches") -> "pandas.DataFrame":
        """Return a row for each side of all the "matches" or "deals", or one for each of the "decisions"."""
        from arena.analysis.dataframes import data_frame

        with RunReader(self.folder) as stored:
            return data_frame(stored, level)

    def __repr__(self) -> str:
        return f"<Run in {self.folder}>"


def open_run(folder: PathLike | None = None) -> Run:
    """Open the run or league in a folder, or by default the latest run under results/."""
    with RunReader(find_run(as_path("folder", folder))) as stored:
        return Run(stored.folder)


def as_path(argument: str, value: PathLike | None) -> Path | None:
    if value is None:
        return None
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in os.fspath(value):
        raise InputError(f"{argument} must be a path, not {quoted(value)}")
    return Path(value)
