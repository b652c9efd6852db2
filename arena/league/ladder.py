"""Create a league's folder, take turns to write it, and change which bots are in it.

A bot's "place" is its index in `settings.bots`, and also in the league's `entries`.
"""

import fcntl
import re
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.files import is_shared, make_private
from arena.core.text import listed, quoted
from arena.games.registry import find_game
from arena.league.registry import Registry, folded
from arena.referee.setup import Bot
from arena.tournament.config.identity import present_fingerprint
from arena.tournament.config.keys import MAX_NAME_CHARS
from arena.tournament.settings import MAX_RATED, Entry, League, Settings
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.drafts import holds_store
from arena.tournament.store.locks import FolderLocked
from arena.tournament.store.reader import RunReader
from arena.tournament.store.writer import RunWriter
from arena.tournament.watcher import Watcher

QUEUE_FILE = "queue.lock"
MAX_ENTRIES = 60_000
"""The limit on all versions. The store gives a bot's number 16 bits."""
MAX_MARKS = 200
POLL_SECONDS = 0.02
QUIET_SECONDS = 3
"""How long a writer waits for its turn before it says so."""


def create(folder: Path, settings: Settings, precision: float | None, max_mb: int, **terms: Any) -> None:
    """Make a league whose anchors are the bots of the settings. The `terms` are more fields of its `League`."""
    if holds_store(folder):
        raise InputError(f"{folder} already holds a league or a run. Choose another folder.")
    with explaining_errors(folder, writing=True):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if is_shared(folder):
            raise InputError(f"all users share {folder}, and a league must be private. Give a new folder.")
        make_private(folder)
    scoring = find_game(settings.game).scoring(settings.rules)
    default_precision = 40.0 if scoring.ranked_by == "elo" else float(round(scoring.swing / 7.5))
    anchors = tuple(Entry(bot.name, 1, anchor=True) for bot in settings.bots)
    league = League(anchors, precision or default_precision, max_mb, dealt=0, **terms)
    RunWriter.create(folder, replace(settings, league=league)).close()
    (folder / QUEUE_FILE).touch()
    Registry(folder)


def league_of(settings: Settings) -> League:
    assert settings.league
    return settings.league


def with_league(settings: Settings, **fields: Any) -> Settings:
    """Return the settings with these fields of their `League` replaced."""
    return replace(settings, league=replace(league_of(settings), **fields))


def with_mark(settings: Settings, next_block: int, dealt: int) -> Settings:
    """Return the settings with a new count of `dealt` blocks, and a mark that dates `next_block` to the present."""
    # Blocks that were reserved and given back leave marks beyond this one.
    marks = [
        *(mark for mark in league_of(settings).marks if mark[1] <= next_block),
        (float(round(time.time())), next_block),
    ]
    if len(marks) > MAX_MARKS:
        # The mark that lies closest between its neighbours says least about the dates of the blocks.
        del marks[min(range(1, len(marks) - 1), key=lambda at: marks[at + 1][0] - marks[at - 1][0])]
    return with_league(settings, dealt=dealt, marks=tuple(marks))


def with_entries(settings: Settings, places: Collection[int], **fields: Any) -> Settings:
    """Return the settings with these fields changed in the entries at `places`."""
    entries = tuple(
        replace(entry, **fields) if index in places else entry
        for index, entry in enumerate(league_of(settings).entries)
    )
    return with_league(settings, entries=entries)


def read(folder: Path) -> RunReader:
    """Open a league for reading, or raise InputError if the folder holds none."""
    if not holds_store(folder):
        nearby = [str(queue.parent) for queue in sorted(folder.parent.glob(f"*/{QUEUE_FILE}"))]
        if re.fullmatch(r"[\w.-]+:\d+", folder.parts[0] if folder.parts else ""):
            raise InputError(f"{folder} holds no league. A server's address begins with http:// or https://.")
        hint = f"The leagues beside it are {listed(nearby)}." if nearby else "Make one with `arena league init`."
        raise InputError(f"{folder} holds no league. {hint}")
    reader = RunReader(folder)
    if not reader.settings.league:
        reader.close()
        raise InputError(f"{folder} holds a run, not a league")
    return reader


@contextmanager
def writing(folder: Path, watcher: Watcher, interruptible: bool = True) -> Iterator[RunWriter]:
    """Wait for a turn to write. The next in line holds the queue's lock, so that no busy writer overtakes it."""
    read(folder).close()
    make_private(folder)
    store = None
    warns_at = time.monotonic() + QUIET_SECONDS
    with explaining_errors(folder, writing=True), (folder / QUEUE_FILE).open("ab") as queue:
        while store is None:
            try:
                fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
                store = RunWriter(folder)
            except (BlockingIOError, FolderLocked):
                if interruptible and watcher.interrupted:
                    raise KeyboardInterrupt from None
                if time.monotonic() > warns_at:
                    warns_at = inf
                    watcher.warn(f"another arena is writing {folder}; waiting for it.")
                time.sleep(POLL_SECONDS)
    with store:
        yield store


def active(settings: Settings, disqualified: Collection[int]) -> list[int]:
    """Return the places of the bots that are in play and not disqualified."""
    return [bot for bot, entry in enumerate(league_of(settings).entries) if entry.in_play and bot not in disqualified]


def provisional(settings: Settings, disqualified: Collection[int]) -> list[int]:
    """Return the places of the active bots whose placements go on."""
    return [bot for bot in active(settings, disqualified) if league_of(settings).entries[bot].is_provisional]


def versions_of(settings: Settings, family: str) -> list[int]:
    """Return the places of a name's versions, oldest first."""
    return [index for index, entry in enumerate(league_of(settings).entries) if entry.family == family]


def entrants(settings: Settings) -> list[str]:
    """Return the names under which bots have been entered."""
    return list(dict.fromkeys(entry.family for entry in league_of(settings).entries if not entry.anchor))


def entrant_of(version: str) -> str:
    """Return `ana` for `ana@2`."""
    return version.partition("@")[0]


def known_spelling(name: str, known: Collection[str]) -> str:
    """Return the name among `known` that differs from this one at most in letter case, or else this one."""
    if name in known:
        return name
    return next((each for each in known if folded(each) == folded(name)), name)


def with_surplus_versions_retired(
    settings: Settings, disqualified: Collection[int], favoured: int | None = None
) -> Settings:
    """Return the settings with each name's oldest versions retired, down to the limits. The `favoured` one stays."""
    league = league_of(settings)
    seen = Counter[str]()
    surplus = set[int]()
    newest_first = sorted(range(len(league.entries)), key=lambda index: (index != favoured, -index))
    for index in newest_first:
        entry = league.entries[index]
        if not (entry.retired or entry.anchor or index in disqualified):
            seen[entry.family] += 1
            if league.versions and seen[entry.family] > league.versions:
                surplus.add(index)
    settings = with_entries(settings, surplus, retired=True, outgrown=True)
    entries = league_of(settings).entries
    if sum(not entry.retired for entry in entries) > MAX_RATED:
        others = [replace(entry, retired=True) if at == favoured else entry for at, entry in enumerate(entries)]
        oldest = _making_room(others, "" if favoured is None else entries[favoured].family)
        settings = with_entries(settings, [] if oldest is None else [oldest], retired=True, outgrown=True)
    return settings


def require_name(name: str, advice: str) -> str:
    """Return the name without the spaces around it, or raise InputError if bots cannot be entered under it."""
    name = name.strip()
    if not name or len(name) > MAX_NAME_CHARS or "@" in folded(name) or not name.isprintable():
        raise InputError(
            f"a name takes 1 to {MAX_NAME_CHARS} printable characters and no @, unlike {quoted(name)}. {advice}"
        )
    return name


def with_bot(settings: Settings, bot: Bot, anchor: bool = False) -> Settings:
    """Return the settings with this bot added as the next version of its name."""
    league = league_of(settings)
    earlier = [entry for entry in league.entries if entry.family == bot.name]
    if not anchor and any(entry.anchor for entry in earlier):
        raise InputError(f"{quoted(bot.name)} is an anchor of this league. Give yours another name with --name.")
    if len(league.entries) >= MAX_ENTRIES:
        raise InputError(f"this league has reached its limit of {MAX_ENTRIES:,} versions. Start a new one.")
    unretired = sum(not entry.retired for entry in league.entries)
    if unretired >= MAX_RATED and not anchor and _making_room(league.entries, bot.name) is None:
        raise InputError(
            f"this league has {MAX_RATED:,} different bots in play, which is its limit. Its organiser can retire some."
        )
    entry = Entry(bot.name, len(earlier) + 1, anchor)
    bots = *settings.bots, replace(bot, name=f"{entry.family}@{entry.version}")
    return replace(settings, bots=bots, league=replace(league, entries=(*league.entries, entry)))


def _making_room(entries: Sequence[Entry], family: str) -> int | None:
    """Return the place of the version that a full league retires to take in one of this `family`.

    It is the oldest of the name that has the most versions, so no name ever loses its latest.
    """
    places = defaultdict[str, list[int]](list)
    for place, entry in enumerate(entries):
        if not (entry.retired or entry.anchor):
            places[entry.family].append(place)
    counts = {name: len(own) + (name == family) for name, own in places.items()}
    busiest = max(counts, key=lambda name: counts[name], default=None)
    return places[busiest][0] if busiest and counts[busiest] > 1 else None


def with_current_anchors(settings: Settings) -> Settings:
    """Return the settings with a new version of each anchor that an upgrade of the arena has changed.

    The old version is retired, and keeps its results.
    """
    for index, entry in enumerate(league_of(settings).entries):
        bot = settings.bots[index]
        if entry.anchor and not entry.retired and (fingerprint := present_fingerprint(bot)) != bot.fingerprint:
            settings = with_entries(settings, [index], retired=True)
            settings = with_bot(settings, replace(bot, name=entry.family, fingerprint=fingerprint), anchor=True)
    return settings


def retire(store: RunWriter, name: str) -> list[str]:
    """Retire one version, or all that share a name. Return the names of those that were not retired already."""
    settings = store.settings
    entries = league_of(settings).entries
    places = [at for at, bot in enumerate(settings.bots) if name in (bot.name, entries[at].family)]
    if not places:
        known = listed((quoted(bot.name) for bot in settings.bots), 100)
        raise InputError(f"{store.folder} has no bot {quoted(name)}. It has {known}.")
    if entries[places[0]].anchor:
        raise InputError(f"{quoted(name)} is an anchor, which keeps the ratings comparable, so it cannot be retired")
    store.add(settings=with_entries(settings, places, retired=True, outgrown=False))
    return [settings.bots[index].name for index in places if not entries[index].is_barred]
