"""`Run`, the library's access to the matches stored in a folder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from arena.core.errors import InputError
from arena.core.text import listed, quoted, suggestion
from arena.tournament.store.folders import find_run, find_stored, holds_study
from arena.tournament.store.reader import RunReader
from arena.tournament.study.plan import Plan

if TYPE_CHECKING:
    import pandas

FORMATS = ("table", "json", "csv", "markdown", "latex", "html")

PathLike = str | os.PathLike[str]


class Run:
    """A run, comparison, tuning, diff or league that is stored in a folder. Get one from `open_run` or by playing.

    Each method reads the folder afresh, so it also works while the matches are being played.
    """

    def __init__(self, folder: Path, warnings: Sequence[str] = ()) -> None:
        self._given = folder
        self._absolute = folder.absolute()
        self.warnings = list(warnings)
        """The warnings of the call that played it, as a list of strings."""

    @property
    def folder(self) -> Path:
        """The run's folder: the path as it was given, or the absolute one if the current folder has changed since."""
        return self._given if self._given.absolute() == self._absolute else self._absolute

    def report(self) -> dict[str, Any]:
        """Return the [JSON report](docs/formats.md#the-report-as-json-format-1) as a dictionary."""
        report: dict[str, Any] = msgspec.json.decode(self.render("json"))
        return report

    def render(self, format: str = "table") -> str:
        """Return the report as text, in the format `table`, `json`, `csv`, `markdown`, `latex` or `html`."""
        from arena.analysis.reports.formats import format_report

        checked_format(format)
        with RunReader(self.folder) as stored:
            return format_report(stored, format)

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield the [match records](docs/formats.md#the-match-record-format-1) as dictionaries, in `match` order."""
        with RunReader(self.folder) as stored:
            for record in stored.records():
                yield msgspec.json.decode(msgspec.json.encode(record))

    def frame(self, level: str = "matches") -> "pandas.DataFrame":
        """Return the results as a pandas DataFrame. This needs the `pandas` extra.

        `level` chooses the rows and the columns:

        - `"matches"` has a row for each side of each match. The columns are `match`, `block`, `side`, `bot`, `score`,
          `rank`, `won`, `forfeited`, `rated`, `deals`, `decisions`, `thinking_ms`, and the game's own counts, such as
          `skope` or `hearts_made`.
        - `"deals"` has a row for each side of each deal. The columns are `match`, `block`, `deal`, `side`, `bot`,
          `dealer` (a seat), `points` (the change in the side's score) and `score` (after the deal).
        - `"decisions"` has a row for each move that a bot chose, so none for forced moves or for those made after a
          forfeit. The columns are `match`, `block`, `deal`, `move`, `seat`, `bot`, `view`, `legal`, `played`,
          `note`, the request's `seed`, which is None in a league, and the bot's own `stats`.

        Two partners are one side. `won` is true only for an unshared first place. Scores are as played, without the
        report's [penalty for a forfeit](docs/protocol.md#faults). `rated` is false for a match that the report leaves
        out because a disqualified bot played in it.

        The last two levels replay every match, and the whole frame is held in memory. For a very large run, iterate
        over `records()` instead. To save memory, the decisions share equal lists, which are therefore read-only. To
        change a `view` or `legal`, take a `copy.deepcopy` of it.
        """
        from arena.analysis.dataframes import data_frame

        with RunReader(self.folder) as stored:
            return data_frame(stored, level)

    def __repr__(self) -> str:
        return f"<Run in {self.folder}>"


class Study(Run):
    """A [study](docs/studies.md), or some runs side by side. It comes from `open_run`, or a config with `vary`.

    Its report has `cells`. Its frames begin with a column for each axis, in which a bot's own axis is empty for the
    other bots. Its records are those of its `runs` in turn.
    """

    def __init__(self, folder: Path, warnings: Sequence[str] = (), beside: Sequence[Path] = ()) -> None:
        super().__init__(folder, warnings)
        self._beside = [Run(other) for other in beside]

    @property
    def runs(self) -> list[Run]:
        """The `Run` of each set of rules, or each of the runs that are set side by side."""
        if self._beside:
            return [Run(self.folder), *self._beside]
        return [Run(find_run(self.folder / each.folder)) for each in Plan.read(self.folder).runs]

    def render(self, format: str = "table") -> str:
        """Return the report as text, in any format that a run's has."""
        from arena.analysis.study.build import side_by_side, study_findings
        from arena.analysis.study.formats import format_study

        with_style = checked_format(format) not in ("table", "csv")
        if self._beside:
            return format_study(side_by_side([run.folder for run in self.runs], with_style), format)
        return format_study(study_findings(self.folder, with_style), format)

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield the records of each run in turn. Each run numbers its matches from 0."""
        for run in self.runs:
            yield from run.records()

    def frame(self, level: str = "matches") -> "pandas.DataFrame":
        """Return the frames of all the runs as one. `level` is as for a run."""
        from arena.analysis.study.build import RUN_AXIS, run_names
        from arena.analysis.study.frames import study_frame

        folders = [run.folder for run in self.runs]
        if self._beside:
            values = [{RUN_AXIS: name} for name in run_names(folders)]
            return study_frame(dict(zip(folders, values, strict=True)), (), level)
        plan = Plan.read(self.folder)
        return study_frame(dict(zip(folders, (each.values for each in plan.runs), strict=True)), plan.variants, level)

    def __repr__(self) -> str:
        return f"<Study of {listed(str(run.folder) for run in self.runs)}>"


def open_run(folder: PathLike | None = None, *others: PathLike) -> Run:
    """Open the run, study or league in a folder. By default it is the latest under `results/`.

    Given several folders, return a `Study` that sets their runs side by side.
    """
    if others:
        first, *beside = (find_run(as_path("folder", each)) for each in (folder, *others))
        return Study(first, beside=beside)
    found = find_stored(as_path("folder", folder))
    if holds_study(found):
        Plan.read(found)
        return Study(found)
    with RunReader(found) as stored:
        return Run(stored.folder)


def checked_format(format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"unknown format {quoted(format)}. {suggestion(str(format), FORMATS)}")
    return format


def as_path(argument: str, value: PathLike | None) -> Path | None:
    if value is None:
        return None
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in os.fspath(value):
        raise InputError(f"{argument} must be a path, not {quoted(value)}")
    return Path(value)
