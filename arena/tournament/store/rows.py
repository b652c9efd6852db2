"""The row types of the store's tables, their checksums, and the packing of a block into rows."""

import struct
import zlib
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple, cast

import msgspec

from arena.core import records
from arena.games.dealer import Dealer
from arena.games.parts.scoring import Luck, Scoring
from arena.referee.branching.findings import Findings, Obstacles
from arena.referee.live_match import ChargedFault, LiveMatch

SIDE_FIELDS = {
    "bot": "H",
    "rank": "B",
    "forfeited": "B",
    "score": "i",
    "counted_score": "i",
    "deals": "I",
    "decisions": "I",
    "thinking": "f",
    "slowest": "f",
    "luck_points": "f",
    "luck_result": "f",
}
"""The `struct` fields of `blocks.sides` for each side of each match, little-endian. The game's counters follow as "i".

Reports read nothing else, which is why it is fixed in width and kept apart from the moves.
"""
BRANCH_FIELDS = {"gains": "f", "tried": "I", "parted": "I", "asked": "I"}
"""The fields of a match's `Findings` that follow the counters, in a run that is branched."""
WORST_FIELDS = {"worst_points": "f", "worst_deal": "H"}
"""The last fields, if the settings have `worst_deals`: the deal in which the side fared worst, and by what points."""
_WORST_LAYOUT = "<" + "".join(WORST_FIELDS.values())
_BRANCH_LAYOUT = "<" + "".join(BRANCH_FIELDS.values())
_SIDE_LAYOUT = "<" + "".join(SIDE_FIELDS.values())
_BOT = struct.Struct("<" + SIDE_FIELDS["bot"])


class PlayedMatch(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    number: int
    bots: list[int]
    """The bots by seat. `scores` and `ranks` are by seat too."""
    choices: list[int]
    """Every move, as its index in `legal` under the run's `rules_version`."""
    notes: dict[int, str]
    """The notes, by their move's index in `choices`."""
    scores: list[int]
    ranks: list[int]
    faults: list[records.Fault]
    findings: Findings | None = None
    """Only a diff keeps its findings whole."""
    stats: dict[int, dict[str, float]] = {}
    """The numbers that the bots gave with their moves, keyed like the notes."""


class Play(msgspec.Struct, array_like=True, gc=False):
    """A block's decks and moves, as the column `plays.play` holds them in MessagePack."""

    decks: list[bytes]
    matches: list[PlayedMatch]

    def faults_in(self, number: int) -> list[tuple[int, records.Fault]]:
        """Return the faults of a match by seat, each with its bot."""
        found = [(one.bots[fault.seat], fault) for one in self.matches if one.number == number for fault in one.faults]
        return sorted(found, key=lambda pair: pair[1].seat)


decode_play = msgspec.msgpack.Decoder(Play).decode


class RunRow(NamedTuple):
    arena_version: str
    rules_version: int
    started: float
    finished: int
    seed: str
    settings: str


class BotRow(NamedTuple):
    bot: int
    name: str
    fingerprint: str
    faults: int = 0
    matches: int = 0
    disqualified: int = 0


class ShelfRow(NamedTuple):
    """A row of `contents`: one shelf of the set of stored blocks, little-endian."""

    shelf: int
    bits: bytes


class TotalsRow(NamedTuple):
    blocks: int
    matches: int
    next_block: int
    seal: int
    """The checksum of `run` and `bots` together, which shows that none of their rows is left from an older write."""


class FaultRow(NamedTuple):
    bot: int
    match: int
    seat: int
    kind: str
    deal: int
    move: int
    detail: str
    request: str
    reply: str
    exit_status: int | None
    stderr: str

    @property
    def charge(self) -> tuple[int, records.Fault]:
        """The bot and its fault, as the match's `Play` has them."""
        return self.bot, records.Fault(self.seat, cast(records.FaultKind, self.kind), self.deal, self.move, self.detail)


class BlockRows(NamedTuple):
    """A block as a worker sends it and as it will be stored: its rows in `blocks`, `plays` and `faults`."""

    number: int
    matches: int
    sides: bytes
    sides_checksum: int
    play: bytes
    play_checksum: int
    faults: list[FaultRow]
    obstacles: Obstacles | None = None
    """A block that has any is not stored, and its run starts over without the shortcut that met them."""

    @classmethod
    def of(cls, number: int, matches: int, sides: bytes, play: bytes, faults: list[FaultRow]) -> "BlockRows":
        return cls(number, matches, sides, checksum(number, sides), play, checksum(number, play), faults)


def renumbered(rows: BlockRows, sides: int, old: int, new: int) -> BlockRows:
    """Return a block, whose matches have this many sides, with one of its bots under a new number."""
    packed = bytearray(rows.sides)
    for start in range(0, len(packed), len(packed) // (rows.matches * sides)):
        if _BOT.unpack_from(packed, start) == (old,):
            _BOT.pack_into(packed, start, new)
    play = decode_play(rows.play)
    for match in play.matches:
        match.bots = [new if bot == old else bot for bot in match.bots]
    faults = [fault._replace(bot=new) if fault.bot == old else fault for fault in rows.faults]
    return BlockRows.of(rows.number, rows.matches, bytes(packed), msgspec.msgpack.encode(play), faults)


def checksum(block: int, data: bytes) -> int:
    """Return the checksum of a block's data. SQLite itself does not notice a changed byte inside a value."""
    return zlib.crc32(data, block & 0xFFFFFFFF)


def checksums(blocks: Sequence[int], data: Sequence[bytes]) -> list[int]:
    """Return `checksum` for many blocks, several times as fast. zlib itself keeps the low 32 bits of its start."""
    return list(map(zlib.crc32, data, blocks))


def row_checksum(row: Sequence[object]) -> int:
    """Return the checksum of a row in any table but `blocks` and `plays`, from its other columns."""
    return zlib.crc32(msgspec.msgpack.encode(row))


def with_checksum(row: Sequence[object]) -> tuple[object, ...]:
    return *row, row_checksum(row)


def match_bytes(scoring: Scoring, sides: int, branched: bool, worst_deals: bool) -> int:
    """Return the size of one match in `blocks.sides`."""
    side = struct.calcsize(_SIDE_LAYOUT + "i" * len(scoring.counters))
    return sides * (side + branched * struct.calcsize(_BRANCH_LAYOUT) + worst_deals * struct.calcsize(_WORST_LAYOUT))


def pack_block(
    matches: Sequence[LiveMatch],
    measures_luck: bool,
    worst_deals: bool,
    findings: Findings | None = None,
    obstacles: Obstacles | None = None,
) -> BlockRows:
    """Pack the finished matches of one block. A block that was branched has one match, and its `findings`."""
    longest = max(matches, key=lambda match: len(match.deals))
    scoring = longest.game.scoring(longest.state.rules)
    played = list(map(_played, matches))
    if findings and (findings.kinds or findings.faulty):
        played[0].findings = findings
    sides = b""
    lucks = _lucks(played, scoring, longest.dealer) if measures_luck else [Luck()] * len(played)
    for match, luck in zip(matches, lucks, strict=True):
        sides += _packed_sides(match, scoring, luck, findings, worst_deals)
    play = msgspec.msgpack.encode(Play([deal.deck for deal in longest.deals if deal.deck], played))
    faults = [_fault_row(match.number, charge) for match in matches for charge in match.charges]
    rows = BlockRows.of(longest.dealer.block, len(matches), sides, play, faults)
    return rows._replace(obstacles=obstacles) if obstacles else rows


def _lucks(played: Sequence[PlayedMatch], scoring: Scoring, dealer: Dealer) -> list[Luck]:
    luck_of = cache(partial(scoring.luck, dealer))  # Close versions of a bot often play the very same match.
    return [luck_of(tuple(match.choices)) for match in played]


def _fault_row(match: int, charge: ChargedFault) -> FaultRow:
    fault = charge.fault
    failure = charge.failure
    evidence = charge.request, failure.reply, failure.exit_status, failure.stderr
    return FaultRow(charge.bot, match, fault.seat, fault.kind, fault.deal, fault.move, fault.detail, *evidence)


def _played(match: LiveMatch) -> PlayedMatch:
    choices: list[int] = []
    notes: dict[int, str] = {}
    stats: dict[int, dict[str, float]] = {}
    for deal in match.deals:
        if deal.notes:
            notes |= {len(choices) + move: note for move, note in deal.notes.items()}
        if deal.stats:
            stats |= {len(choices) + move: own for move, own in deal.stats.items()}
        choices += deal.choices
    bots = [seat.bot for seat in match.seats]
    return PlayedMatch(match.number, bots, choices, notes, match.scores(), match.ranks(), match.faults, stats=stats)


def _packed_sides(
    match: LiveMatch, scoring: Scoring, luck: Luck, findings: Findings | None, worst_deals: bool
) -> bytes:
    layout = _SIDE_LAYOUT + "i" * len(scoring.counters)
    scores = match.state.scores()
    ranks = match.side_ranks()
    forfeited = match.forfeited_sides()
    packed = b""
    for side, counters in enumerate(match.state.counters()):
        seats = [seat for seat in match.seats if match.sides[seat.number] == side]
        counted = scoring.forfeit_score(scores[side]) if side in forfeited else scores[side]
        packed += struct.pack(
            layout,
            *(seats[0].bot, ranks[side], side in forfeited, scores[side], counted, len(match.deals)),
            sum(seat.decisions for seat in seats),
            sum(seat.thinking for seat in seats),
            max(seat.slowest for seat in seats),
            *((-part if side else part) for part in luck),
            *counters,
        )
        if findings:
            packed += struct.pack(_BRANCH_LAYOUT, *(getattr(findings, name)[side] for name in BRANCH_FIELDS))
        if worst_deals:
            # From a fault on, a stand-in plays. If that leaves no deal, the first is stored, and readers ignore it.
            fault_deals = (fault.deal for fault in match.faults if match.sides[fault.seat] == side)
            own_deals = min(fault_deals, default=len(match.deals))
            packed += struct.pack(_WORST_LAYOUT, *_worst_deal(match.standings[: max(own_deals, 1)], side, scoring))
    return packed


def _worst_deal(standings: Sequence[Sequence[int]], side: int, scoring: Scoring) -> tuple[float, int]:
    """Return the points and number of a side's worst deal. Unless scores sum to zero, the others' mean is deducted."""
    share = 0 if scoring.ranked_by == "score" else 1 / (len(standings[0]) - 1)
    leads = [0, *(scores[side] - share * (sum(scores) - scores[side]) for scores in standings)]
    return min((after - before, deal) for deal, (before, after) in enumerate(pairwise(leads)))
