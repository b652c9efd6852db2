"""Make a new store of all that is intact in a damaged one, and keep the damaged file beside it."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.core.errors import InputError
from arena.referee.conduct import MIN_FAULTS, FaultCount, FaultLedger
from arena.referee.launch.files import STORE_FILE
from arena.tournament.settings import Settings
from arena.tournament.store.blockset import BlockSet
from arena.tournament.store.database import DamagedStore, explaining_errors
from arena.tournament.store.drafts import replace_damaged
from arena.tournament.store.header import Header, write_header
from arena.tournament.store.locks import take_lock
from arena.tournament.store.rawfile import RawFile
from arena.tournament.store.reader import RunReader, under_present_rules
from arena.tournament.store.remains import IntactBlock, SalvagedRows
from arena.tournament.store.writer import drafting, write_blocks


class Repaired(NamedTuple):
    problem: str
    original: Path
    """The new path of the damaged file."""
    is_league: bool
    is_finished: bool
    blocks: int
    matches: int
    lost: int | None
    """The number of blocks that were left out, or None if the store no longer says how many it had."""


def repair(folder: Path) -> Repaired | None:
    """Repair the store in a folder. Return None, and change nothing, if it is not damaged."""
    path = folder / STORE_FILE
    if not _problem(folder):  # This needs no lock, so it works on a read-only disk and during play.
        return None
    with take_lock(folder), explaining_errors(path, writing=True):
        if not (problem := _problem(folder)):
            return None
        with RawFile(path) as file:
            remains = SalvagedRows(file)
            settings = _settings(remains, path)
            with drafting(path) as connection:
                header = _rebuild(connection, remains, settings)
        original = replace_damaged(path)
    blocks = len(header.blocks)
    lost = max(remains.totals.blocks - blocks, 0) if remains.totals else None
    return Repaired(problem, original, bool(settings.league), bool(header.run.finished), blocks, header.matches, lost)


def _problem(folder: Path) -> str | None:
    try:
        with RunReader(folder) as run:
            run.check_pages()
    except DamagedStore as damage:
        return damage.problem
    with explaining_errors(run.path), run.path.open("rb") as file:
        write_version = file.read(19)[-1]  # SQLite reads a file whatever this says, but writes only versions 1 and 2.
    return "its first page forbids writing" if write_version > 2 else None


def _settings(remains: SalvagedRows, path: Path) -> Settings:
    if not remains.runs:
        raise InputError(
            f"{path} cannot be repaired: its settings are unreadable, and its matches mean nothing without them. "
            "It is left as it was. Restore it from a backup, or start anew in another folder."
        )
    run = remains.run
    return under_present_rules(msgspec.json.decode(run.settings, type=Settings), run.rules_version, path)


def _rebuild(connection: sqlite3.Connection, remains: SalvagedRows, settings: Settings) -> Header:
    """Fill a new store with the blocks that can be kept, and with the header that goes with them."""
    disqualified = _disqualified(remains, settings)
    totals = remains.totals
    tally = _Tally()
    for block in _blocks_to_keep(remains, settings, disqualified):
        write_blocks(connection, [block.rows])
        tally.add(block)
    next_block = max(totals.next_block if totals else 0, remains.end)
    if settings.league:
        next_block = max(next_block, settings.league.dealt or 0)
    lost_none = len(tally.blocks) == (totals.blocks if totals else settings.blocks)
    header = Header(remains.run, (), BlockSet().plus(tally.blocks), tally.matches, next_block).with_bots(settings)
    header = header.with_discipline(FaultLedger(tally.conduct, disqualified))
    header = header.marked(finished=remains.run.finished == 1 and lost_none)
    write_header(connection, header)
    return header


def _disqualified(remains: SalvagedRows, settings: Settings) -> frozenset[int]:
    """Return the bots that are out. One whose row is lost, or has no checksum, is judged again by the intact blocks."""
    has_checksums = remains.format > 1
    out = frozenset(row.bot for row in remains.bots if row.disqualified and (has_checksums or row.faults >= MIN_FAULTS))
    verified = {row.bot for row in remains.bots} if has_checksums else set()
    in_doubt = set(range(len(settings.bots))) - verified
    if not in_doubt or (settings.stop and out):  # A comparison ends with its first disqualification.
        return out
    tally = _Tally()
    for block in remains.blocks():
        tally.add(block)
    return out | (FaultLedger({}).after(tally.conduct).disqualified & in_doubt)


def _blocks_to_keep(remains: SalvagedRows, settings: Settings, disqualified: frozenset[int]) -> Iterator[IntactBlock]:
    """Yield the intact blocks, except those that would keep a resumed run from ending as an unbroken one does."""
    size = settings.shape.block_matches
    in_order = settings.stop and not disqualified
    for place, block in enumerate(remains.blocks()):
        bots = {bot for match in block.play.matches for bot in match.bots}
        if max(bots) >= len(settings.bots):
            continue  # Only an older copy of a league's settings is left, from before this bot joined.
        # Only a disqualification cuts a block short. If that is lost, the block is due again.
        is_due = block.rows.matches < size and disqualified.isdisjoint((*bots, 0, 1) if settings.against else bots)
        if in_order and (is_due or block.rows.number != place):
            return  # A comparison's test takes its blocks in order, so it goes on from the first gap.
        if settings.league or not is_due:
            yield block


class _Tally:
    """Running totals of the blocks, the matches and each bot's conduct."""

    def __init__(self) -> None:
        self.blocks: list[int] = []
        self.matches = 0
        self.conduct = defaultdict[int, FaultCount](FaultCount)

    def add(self, block: IntactBlock) -> None:
        self.blocks.append(block.rows.number)
        self.matches += block.rows.matches
        for bot, matches in Counter(bot for match in block.play.matches for bot in set(match.bots)).items():
            faults = sum(fault.bot == bot for fault in block.rows.faults)
            self.conduct[bot] = self.conduct[bot].plus(FaultCount(faults, matches))
