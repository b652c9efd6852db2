"""The blocks that a page carries for its viewer, within a budget of time and size."""

import base64
import gzip
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from statistics import fmean
from typing import NamedTuple

import msgspec

from arena.analysis.privacy import is_published, redacted
from arena.analysis.replay.frames import frames, outline
from arena.analysis.reports.history import RunHistory
from arena.analysis.sources import RunSource
from arena.core.errors import InputError
from arena.core.records import Record
from arena.core.text import printable, short_names
from arena.games.registry import find_game
from arena.tournament.labels import labelled
from arena.tournament.store.reader import RunReader

MOST_DEALS = 40
MOST_MOVES = 25_000
MOST_BYTES = 2_500_000
NAME_CHARS = 24


class Replay(NamedTuple):
    group: str
    match: int
    """The match of the block that the viewer puts first."""
    title: str
    packed: str
    """The block's outline and frames, as gzipped JSON in base64."""


def chosen_replays(run: RunReader, matches: Iterable[int]) -> list[Replay]:
    """Return the blocks of the matches that the user asks for. They are whole, whatever their size."""
    replays = []
    for number in dict.fromkeys(RunSource(run).record(asked).match or 0 for asked in matches):
        records = _block(run, number // run.shape.block_matches)
        if is_published(run.settings) and len(records) < run.shape.block_matches:
            raise InputError(f"--match: the block of match {number} was cut short, so a public page leaves it out")
        deals = max(len(record.deals) for record in records)
        title = _match_title(next(record for record in records if record.match == number))
        replays.append(Replay("Chosen matches", number, title, _packed(run, records, deals)))
    return replays


def notable_replays(run: RunReader, history: RunHistory) -> list[Replay]:
    replays: list[Replay] = []
    moves = 0
    size = 0
    in_turns = chain.from_iterable(zip_longest(history.lopsided, history.sample))
    for block in (block for block in in_turns if block is not None):
        records = _block(run, block)
        moves += sum(len(deal.moves or ()) for record in records for deal in record.deals[:MOST_DEALS])
        if moves > MOST_MOVES and len(replays) > 1:
            break
        packed = _packed(run, records, MOST_DEALS)
        if size + len(packed) <= MOST_BYTES:
            size += len(packed)
            group = "The most lopsided blocks" if block in history.lopsided else "A sample"
            replays.append(Replay(group, records[0].match or 0, _block_title(records), packed))
    return replays


def _block(run: RunReader, block: int) -> list[Record]:
    records = run.block_records(block)
    return [labelled(redacted(record) if is_published(run.settings) else record, run.settings) for record in records]


def _packed(run: RunReader, records: list[Record], deals: int) -> str:
    folder = None if is_published(run.settings) else run.folder
    block = outline(records, folder) | {"frames": [list(frames(record, range(deals))) for record in records]}
    del block["partings"][deals:]
    return base64.b64encode(gzip.compress(msgspec.json.encode(block), 6, mtime=0)).decode()


def _match_title(record: Record) -> str:
    """Name each side with its score, from the winner down."""
    game = find_game(record.game)
    names = short_names(list(map(printable, record.seats or ())), NAME_CHARS)
    sides = game.sides(game.rules(record.rules))
    forfeited = {sides[fault.seat] for fault in record.faults}
    seats = sorted(map(sides.index, set(sides)), key=record.ranks.__getitem__)
    results = (f"{names[seat]} {'forfeited' if sides[seat] in forfeited else record.scores[seat]}" for seat in seats)
    return f"Match {record.match}: {', '.join(results)}"


def _block_title(records: list[Record]) -> str:
    matches = f"Matches {records[0].match} to {records[-1].match}" if len(records) > 1 else f"Match {records[0].match}"
    scores = defaultdict(list)
    for record in records:
        for name, score in zip(record.seats or (), record.scores, strict=True):
            scores[name].append(score)
    names = short_names(list(map(printable, scores)), NAME_CHARS)
    means = sorted(zip(map(fmean, scores.values()), names, strict=True))
    if any(record.faults for record in records):  # A stand-in's points are nobody's.
        return f"{matches}, with a forfeit: {', '.join(names)}"
    return f"{matches}, mean scores: " + ", ".join(f"{name} {mean:z.1f}" for mean, name in reversed(means))
