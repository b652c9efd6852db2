"""An entrant's own faults, logs and submissions, with nothing of the organiser's machine in them."""

from contextlib import suppress
from pathlib import Path

import msgspec

from arena.analysis.privacy import without_paths
from arena.analysis.reports.model import FaultShown
from arena.tournament.store.logs import BotLogs
from arena.tournament.store.reader import RunReader

MOST_FAULTS = 100


def own_faults(run: RunReader, bot: int, league: Path | None) -> list[FaultShown]:
    """Return a bot's first faults. They lose the paths of a `league`, if one is given."""
    shown = []
    for row in run.faults(bot, MOST_FAULTS):
        texts = {key: without_paths(getattr(row, key), league) for key in ("detail", "reply", "stderr") if league}
        fields = row._asdict() | texts | {"bot": run.settings.bots[bot].name, "command": ""}
        shown.append(msgspec.convert(fields, FaultShown))
    return shown


def own_log(run: RunReader, bot: int, league: Path | None) -> str:
    return log_text(BotLogs(run.folder, run.settings.names, run.settings.limits.log_mb).paths[bot], league)


def log_text(path: Path, league: Path | None) -> str:
    with suppress(FileNotFoundError):
        text = path.read_text(encoding="utf-8", errors="replace")
        return without_paths(text, league) if league else text
    return ""
