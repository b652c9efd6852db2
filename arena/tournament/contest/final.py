"""A final is a round-robin of one version of each entrant, on fresh decks. It is an ordinary run in the league."""

import secrets
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from math import comb
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import ArenaError, InputError
from arena.core.text import counted, listed, quoted
from arena.referee.launch.files import STORE_FILE
from arena.tournament.contest.intake import moment_text
from arena.tournament.league import ladder
from arena.tournament.league.registry import Registry
from arena.tournament.settings import LeftOut, Settings
from arena.tournament.store.folders import FINALS
from arena.tournament.store.reader import RunReader

MATCHES_AN_ENTRANT = 500
MOST_FOR_EVERY_TABLE = 4
"""By default every table plays equally often, unless that takes more than this many times the usual matches."""


def eligible(settings: Settings, disqualified: Collection[int], entrant: str) -> dict[str, int]:
    """Return the versions that an entrant may choose for the final, each with its place."""
    entries = ladder.league_of(settings).entries
    own = (bot for bot in ladder.versions_of(settings, entrant) if bot not in disqualified)
    return {settings.bots[bot].name: bot for bot in own if not (entries[bot].is_barred or entries[bot].suspended)}


def finalists(settings: Settings, disqualified: Collection[int], choices: Mapping[str, str]) -> dict[str, int]:
    """Return each entrant's version: the chosen one, or else the latest in play. One who has neither is out."""
    entries = ladder.league_of(settings).entries
    chosen = {entries[bot].family: bot for bot in ladder.active(settings, disqualified) if not entries[bot].anchor}
    for entrant, entry in choices.items():
        if (place := eligible(settings, disqualified, entrant).get(entry)) is not None:
            chosen[entrant] = place
    return chosen


def choose(folder: Path, entrant: str, entry: str | None) -> str | None:
    """Choose an entrant's version for the final, or with None their latest. Return the one that would now play."""
    with ladder.read(folder) as league:
        settings, disqualified = league.settings, league.discipline().disqualified
    if (entrant := ladder.spelling(entrant, known := ladder.entrants(settings))) not in known:
        raise InputError(f"no bot has been entered as {quoted(entrant)}")
    own = eligible(settings, disqualified, entrant)
    if entry is not None and (entry := ladder.spelling(entry, own)) not in own:
        raise InputError(f"{quoted(entry)} cannot play for {quoted(entrant)}. The choices are {listed(own) or 'none'}.")
    (registry := Registry(folder)).choose(entrant, entry)
    place = finalists(settings, disqualified, registry.choices()).get(entrant)
    return None if place is None else settings.bots[place].name


def plan(folder: Path, matches: int | None, ignores_queue: bool, warn: Callable[[str], None]) -> tuple[Settings, Path]:
    """Return the settings of a new final, and its folder."""
    with ladder.read(folder) as league:
        settings, disqualified = league.settings, league.discipline().disqualified
    registry = Registry(folder)
    if (due := registry.unfinished()) and not ignores_queue:
        whose = listed(dict.fromkeys(ticket.entrant for ticket in due))
        raise ArenaError(
            f"the queue still holds {counted(len(due), 'submission')}, of {whose}. "
            "Let `arena league serve` finish it first, or add --ignore-queue."
        )
    if (deadline := ladder.league_of(settings).deadline) and deadline > time.time():
        warn(f"the deadline, {moment_text(deadline)}, has not passed. A server shows this final once it ends.")
    playing = finalists(settings, disqualified, registry.choices())
    absent = (name for name in ladder.entrants(settings) if name not in playing)
    settings = replace(settings, left_out=tuple(LeftOut(name, f"{name} has no version in play") for name in absent))
    bots = tuple(settings.bots[place] for place in playing.values())
    if len(bots) < 2:
        raise InputError(f"a final takes two entrants, and {folder} has {len(bots)} in play. Anchors take no part.")
    final = replace(settings, name=f"{settings.name} final", bots=bots, league=None, final=True, skip_broken=True)
    cycle, usual = comb(len(bots), final.shape.table_size) * final.shape.block_matches, MATCHES_AN_ENTRANT * len(bots)
    matches = matches or (-(-usual // cycle) * cycle if cycle <= MOST_FOR_EVERY_TABLE * usual else usual)
    out = folder / FINALS / time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return replace(final, seed=secrets.randbits(128), matches=matches), out


def all_finals(folder: Path) -> list[Path]:
    """Return the folders of a league's finals, oldest first."""
    return sorted(store.parent for store in (folder / FINALS).glob(f"*/{STORE_FILE}"))


def latest_final(folder: Path) -> Path | None:
    """Return the folder of the last final that was played to its end."""
    for final in reversed(all_finals(folder)):
        with suppress(ArenaError), RunReader(final) as run:
            if run.finished():
                return final
    return None
