"""A final is a round-robin of one version of each entrant, on fresh decks. It is an ordinary run in the league."""

import secrets
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from math import comb
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import ArenaError, InputError
from arena.core.text import counted, listed, quoted
from arena.referee.launch.files import STORE_FILE
from arena.tournament.league import ladder
from arena.tournament.league.registry import PENDING, Registry
from arena.tournament.settings import Settings
from arena.tournament.store.folders import FINALS
from arena.tournament.store.reader import RunReader

MATCHES_AN_ENTRANT = 500
MOST_FOR_EVERY_TABLE = 4
"""By default every table plays equally often, unless that takes more than this many times the usual matches."""


def finalists(settings: Settings, disqualified: Collection[int], choices: Mapping[str, str]) -> dict[str, int]:
    """Return each entrant's version: the chosen one, or else the latest in play. One who has none in play is out."""
    entries = ladder.league_of(settings).entries
    chosen = {entries[bot].family: bot for bot in ladder.active(settings, disqualified) if not entries[bot].anchor}
    for place, (bot, entry) in enumerate(zip(settings.bots, entries, strict=True)):
        if entry.family in chosen and choices.get(entry.family) == bot.name and place not in disqualified:
            chosen[entry.family] = place
    return chosen


def choose(folder: Path, entrant: str, entry: str | None) -> str:
    """Choose an entrant's version for the final, or with None their latest. Return the one that would now play."""
    with ladder.read(folder) as league:
        settings, disqualified = league.settings, league.discipline().disqualified
    if entrant not in finalists(settings, disqualified, {}):
        raise InputError(f"{quoted(entrant)} has no bot in play, and so no place in the final")
    own = [settings.bots[bot].name for bot in ladder.versions_of(settings, entrant) if bot not in disqualified]
    if entry is not None and entry not in own:
        raise InputError(f"{quoted(entry)} cannot play for {quoted(entrant)}. The choices are {listed(own)}.")
    (registry := Registry(folder)).choose(entrant, entry)
    return settings.bots[finalists(settings, disqualified, registry.choices())[entrant]].name


def plan(folder: Path, matches: int | None, workers: int | None) -> tuple[Settings, Path]:
    """Return the settings of a new final, and its folder."""
    with ladder.read(folder) as league:
        settings, disqualified = league.settings, league.discipline().disqualified
    registry = Registry(folder)
    if pending := registry.in_states(*PENDING):
        raise ArenaError(
            f"the queue still holds {counted(len(pending), 'submission')}. Let `arena league serve` finish it first."
        )
    bots = tuple(settings.bots[place] for place in finalists(settings, disqualified, registry.choices()).values())
    if len(bots) < 2:
        raise InputError(f"a final takes two entrants, and {folder} has {len(bots)} in play. Anchors take no part.")
    final = replace(settings, name=f"{settings.name} final", bots=bots, league=None, final=True, skip_broken=True)
    cycle, usual = comb(len(bots), final.shape.table_size) * final.shape.block_matches, MATCHES_AN_ENTRANT * len(bots)
    matches = matches or (-(-usual // cycle) * cycle if cycle <= MOST_FOR_EVERY_TABLE * usual else usual)
    out = folder / FINALS / time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return replace(final, seed=secrets.randbits(128), matches=matches, workers=workers), out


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
