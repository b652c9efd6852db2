"""Strip public pages of what entrants wrote and of the organiser's paths, since entrants do not trust each other."""

import os
import re
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

import arena
from arena.analysis.reports.model import Report
from arena.core.records import Record
from arena.referee.launch.cache import cache_folder
from arena.referee.launch.scratch import PREFIX
from arena.tournament.settings import LeftOut, Settings

DOES_NOT_START = "it does not start"


def is_published(settings: Settings) -> bool:
    return bool(settings.league or settings.final)


def published(report: Report) -> Report:
    """Return a report without its seed and folder, and without any text that came from a bot."""
    blank = dict.fromkeys(("detail", "request", "reply", "stderr", "command"), "")
    return replace(
        report,
        seed=None,
        folder="",
        bots=[replace(bot, suspended=bot.suspended and DOES_NOT_START, stats={}) for bot in report.bots],
        first_faults=[replace(fault, exit_status=None, **blank) for fault in report.first_faults],
        left_out=list(map(_without_detail, report.left_out)),
    )


def _without_detail(absent: LeftOut) -> LeftOut:
    """The arena alone words why an entrant has no version. Why a version does not start may quote the bot."""
    return LeftOut(absent.bot, f"{absent.bot} could not start") if "@" in absent.bot else absent


def redacted(record: Record, own: Collection[str] = ()) -> Record:
    """Return a record with the notes, the stats and the details of faults of only the reader's `own` bots."""
    is_own = [name in own for name in record.seats or ()]
    deals = []
    for deal in record.deals:
        movers = [seat for seat, _ in deal.moves or ()]
        notes = {move: note for move, note in deal.notes.items() if is_own[movers[int(move)]]}
        stats = {move: numbers for move, numbers in deal.stats.items() if is_own[movers[int(move)]]}
        deals.append(replace(deal, notes=notes, stats=stats))
    faults = [fault if is_own[fault.seat] else replace(fault, detail="") for fault in record.faults]
    return replace(record, deals=deals, faults=faults)


def without_paths(text: str, league: Path) -> str:
    """Take the organiser's folders out of a text that is for an entrant. Paths within the entrant's bot remain."""
    copies = [
        re.escape(str(league.resolve())) + r"/(uploads|bots)/\w+",
        re.escape(str(Path(tempfile.gettempdir()).resolve() / PREFIX)) + r"\w+(/bot)?",
        re.escape(str(cache_folder("bots"))) + r"/\w+/\w+(/\d+)?",
    ]
    text = re.sub(rf"({'|'.join(copies)})\b(/)?", lambda found: "" if found[0].endswith("/") else ".", text)
    folders = [
        league.resolve(),
        cache_folder("bots").parent,
        Path(arena.__file__).parents[1],
        Path(os.path.expanduser("~")),
    ]
    # A system's own Python, as in /usr, tells nothing of the server.
    folders += (path for path in map(Path, (sys.prefix, sys.base_prefix)) if len(path.parts) > 2)
    longest_first = sorted((re.escape(str(path)) for path in folders if path.name), key=len, reverse=True)
    return re.sub(rf"({'|'.join(longest_first)})(?![\w-])", "…", text)
