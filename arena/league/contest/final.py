"""The final: a round-robin of one version of each entrant, on fresh decks, stored as a run inside the league."""

import secrets
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from math import ceil, comb
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import ArenaError, InputError
from arena.core.files import make_private
from arena.core.text import counted, listed, quoted
from arena.league import ladder
from arena.league.contest.intake import format_timestamp
from arena.league.registry import Registry, folded
from arena.tournament.settings import LeftOut, Settings
from arena.tournament.store.drafts import folders_with_stores
from arena.tournament.store.folders import FINALS
from arena.tournament.store.locks import is_locked
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter

MATCHES_PER_ENTRANT = 500
MAX_CYCLE_FACTOR = 4
"""By default every table plays equally often, unless that would multiply the usual matches by more than this."""


def eligible(settings: Settings, disqualified: Collection[int], entrant: str) -> dict[str, int]:
    """Return the versions that an entrant may choose for the final, each with its index in `settings.bots`."""
    entries = ladder.league_of(settings).entries
    own = (bot for bot in ladder.versions_of(settings, entrant) if bot not in disqualified)
    return {settings.bots[bot].name: bot for bot in own if not entries[bot].is_barred}


def finalists(settings: Settings, disqualified: Collection[int], choices: Mapping[str, str]) -> dict[str, int]:
    """Return each entrant's version: the chosen one, or else the latest in play. An entrant with none is left out.

    A suspended version counts, as the cause may have been the machine's. So does one that a later version has
    displaced, if that has since been disqualified or retired.
    """
    entries = ladder.league_of(settings).entries
    usable = [bot for bot, entry in enumerate(entries) if not (entry.anchor or entry.is_barred or bot in disqualified)]
    displaced = {entries[bot].family: bot for bot in usable}
    chosen = displaced | {entries[bot].family: bot for bot in usable if not entries[bot].retired}
    for entrant, entry in choices.items():
        if (place := eligible(settings, disqualified, entrant).get(entry)) is not None:
            chosen[entrant] = place
    return chosen


def choose(folder: Path, entrant: str, entry: str | None) -> str | None:
    """Choose an entrant's version for the final, or with None their latest. Return the one that would now play."""
    with ladder.read(folder) as league:
        settings = league.settings
        disqualified = league.discipline().disqualified
    entrants = ladder.entrants(settings)
    entrant = ladder.known_spelling(entrant, entrants)
    if entrant not in entrants:
        raise InputError(f"no bot has been entered as {quoted(entrant)}")
    versions = eligible(settings, disqualified, entrant)
    if entry is not None:
        entry = ladder.known_spelling(entry, versions)
        if entry not in versions:
            raise InputError(
                f"{quoted(entry)} cannot play for {quoted(entrant)}. The choices are {listed(versions) or 'none'}."
            )
    registry = Registry(folder)
    registry.choose(entrant, entry)
    place = finalists(settings, disqualified, registry.choices()).get(entrant)
    return None if place is None else settings.bots[place].name


def plan(
    folder: Path, matches: int | None, ignore_queue: bool, skip_broken: bool, trial: bool, tell: Callable[[str], None]
) -> tuple[Settings, Path]:
    """Return the settings of a new final, and its folder."""
    with ladder.read(folder) as league:
        settings = league.settings
        disqualified = league.discipline().disqualified
    registry = Registry(folder)
    if (due := [ticket for ticket in registry.unfinished() if not ticket.is_check]) and not ignore_queue:
        whose = listed(dict.fromkeys(ticket.entrant for ticket in due))
        raise ArenaError(
            f"the queue still holds {counted(len(due), 'submission')}, of {whose}. "
            "Let `arena league serve` finish it first, or add --ignore-queue."
        )
    if (deadline := ladder.league_of(settings).deadline) and deadline > time.time():
        tell(
            f"The deadline, {format_timestamp(deadline)}, has not passed. "
            "So this final is a trial, which no entrant sees."
        )
        trial = True
    make_private(folder)
    playing = finalists(settings, disqualified, registry.choices())
    absent = (name for name in everyone(settings, registry) if name not in playing)
    settings = replace(settings, left_out=tuple(_left_out(name, settings, registry) for name in absent))
    bots = tuple(settings.bots[place] for place in playing.values())
    if len(bots) < 2:
        raise InputError(f"a final takes two entrants, and {folder} has {len(bots)} in play. Anchors take no part.")
    final = replace(settings, name=f"{settings.name} final", bots=bots, league=None, final=True)
    final = replace(final, skip_broken=skip_broken, unpublished=trial)
    return replace(final, seed=secrets.randbits(128), matches=matches or _default_matches(final)), _new_folder(folder)


def everyone(settings: Settings, registry: Registry) -> list[str]:
    """Return all who have a token, or have sent a bot."""
    invited = (name for name in registry.entrants() if registry.has_token(name))
    spellings: dict[str, str] = {}
    for name in (*ladder.entrants(settings), *invited, *(ticket.entrant for ticket in registry.tickets())):
        spellings.setdefault(folded(name), name)
    anchors = {folded(entry.family) for entry in ladder.league_of(settings).entries if entry.anchor}
    return [name for key, name in spellings.items() if key not in anchors]


def _left_out(name: str, settings: Settings, registry: Registry) -> LeftOut:
    if ladder.versions_of(settings, name):
        return LeftOut(name, f"{name} has no version in play")
    return LeftOut(name, f"{name} {'had no bot accepted' if registry.tickets(name) else 'sent no bot'}")


def _default_matches(final: Settings) -> int:
    usual = MATCHES_PER_ENTRANT * len(final.bots)
    cycle = comb(len(final.bots), final.shape.table_size) * final.shape.block_matches  # One block at every table.
    if cycle > MAX_CYCLE_FACTOR * usual:
        return usual
    return ceil(usual / cycle) * cycle


def _new_folder(league: Path) -> Path:
    name = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    while (league / FINALS / name).exists():
        name += "+"
    return league / FINALS / name


def all_finals(folder: Path) -> list[Path]:
    """Return the folders of a league's finals, oldest first."""
    return folders_with_stores(folder / FINALS)


def is_being_played(folder: Path) -> bool:
    """Return whether one of a league's finals is being played."""
    return any(map(is_locked, all_finals(folder)))


def finalists_playing(folder: Path) -> list[str]:
    """Return the versions in the final that is being played, unless that is a trial."""
    for final in filter(is_locked, reversed(all_finals(folder))):
        with suppress(ArenaError), RunReader(final) as run:
            if not run.settings.unpublished:
                return run.settings.names
    return []


def latest_final(folder: Path) -> Path | None:
    """Return the folder of the final that entrants see: the last that was played to its end, and is no trial."""
    for final in reversed(all_finals(folder)):
        with suppress(ArenaError), RunReader(final) as run:
            if run.finished() and not run.settings.unpublished:
                with ladder.read(folder) as league:
                    deadline = ladder.league_of(league.settings).deadline
                # A final that began before the deadline, as after an extension, does not count.
                return final if run.started >= (deadline or 0) else None
    return None


def withdraw_finals(folder: Path) -> int:
    """Hide a league's finals from its entrants, and return the number hidden. Their folders stay."""
    ladder.read(folder).close()
    withdrawn = 0
    for final in all_finals(folder):
        with RunWriter(final) as run:
            if not run.settings.unpublished:
                run.add(settings=replace(run.settings, unpublished=True))
                withdrawn += 1
    return withdrawn
