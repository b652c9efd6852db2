"""The kernel knows cards as bits and moves as numbers. They are turned into moves and views here.

This runs for every request, so codes.pxd gives its C types.
"""

from functools import lru_cache

from arena.games import bits, pack
from arena.games.parts.json_buffer import HistoryJson, JsonBuffer, spellings
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.moves import SkopaMove
from arena.games.skopa.rules.view import SkopaView

NAMES = PACK.names
NUMBERS = PACK.numbers
CELLS = spellings(NAMES)

_scratch = JsonBuffer()


def code_of(move: SkopaMove) -> int:
    """Return the move's card, shifted above the mask of the cards that it takes."""
    taken = 0
    for name in move.taken:
        taken |= bits.bit(NUMBERS[name])
    card = NUMBERS[move.card]
    return card * bits.bit(len(NAMES)) | taken


def legal_moves(deal: Deal) -> list[SkopaMove]:
    return [_move_of(code) for code in deal.moves()]


def play_at(deal: Deal, choice: int, history: list[tuple[int, str]]) -> None:
    """Make the move at this index in `legal`. Compiled, formatting its text is quicker than the cache."""
    if (code := deal.move_at(choice)) < 0:
        raise IndexError("no legal move has this index")
    if not bits.COMPILED:
        text = _move_of(code).text
    elif not code & (bits.bit(len(NAMES)) - 1):
        text = NAMES[code >> len(NAMES)]
    else:
        _scratch.size = 0
        _write_move(_scratch, code)
        text = _scratch.as_text()
    history.append((deal.turn, text))
    deal.play(code)


def write_legal(buffer: JsonBuffer, deal: Deal) -> None:
    code = -1
    while (code := deal.move_after(code)) >= 0:
        buffer.put(ord('"'))
        _write_move(buffer, code)
        buffer.add(b'",')


def _write_move(buffer: JsonBuffer, code: int) -> None:
    buffer.name(CELLS, code >> len(NAMES))
    taken = code & (bits.bit(len(NAMES)) - 1)
    joint = ord(":")
    while taken:
        buffer.put(joint)
        buffer.name(CELLS, bits.lowest(taken))
        taken = taken & (taken - 1)
        joint = ord("+")


@lru_cache(1 << 14)
def _move_of(code: int) -> SkopaMove:
    """Return the move of a number. The cache is bounded, because an ace that takes all can capture any table."""
    card, taken = divmod(code, bits.bit(len(NAMES)))
    return SkopaMove(NAMES[card], tuple(PACK.named(taken)))


def view_of(
    deal: Deal, seat: int, dealer: int, score: list[int], history: list[tuple[int, str]], points: list[int] | None
) -> SkopaView:
    piles = []
    sweeps = []
    for side in range(deal.sides):
        piles.append(pack.select(NAMES, deal.piles[side]))
        sweeps.append(deal.sweeps[side])
    hand = pack.select(NAMES, deal.hands[seat])
    table = pack.select(NAMES, deal.table)
    last_capture = None if deal.last_capture < 0 else deal.last_capture
    return SkopaView(dealer, hand, table, deal.stock, piles, sweeps, score, last_capture, history, points)


def write_view(
    buffer: JsonBuffer,
    deal: Deal,
    seat: int,
    dealer: int,
    score: list[int],
    history: list[tuple[int, str]],
    cache: HistoryJson,
) -> None:
    """Write the JSON of `view_of` for a deal that is not yet scored."""
    buffer.add(b'{"dealer":')
    buffer.number(dealer)
    buffer.add(b',"hand":')
    buffer.cards(CELLS, deal.hands[seat])
    buffer.add(b',"table":')
    buffer.cards(CELLS, deal.table)
    buffer.add(b',"stock":')
    buffer.number(deal.stock)
    buffer.add(b',"piles":[')
    for side in range(deal.sides):
        buffer.cards(CELLS, deal.piles[side])
        buffer.add(b",")
    buffer.close()
    buffer.add(b',"sweeps":[')
    for side in range(deal.sides):
        buffer.number(deal.sweeps[side])
        buffer.add(b",")
    buffer.close()
    buffer.add(b',"score":')
    buffer.numbers(score)
    buffer.add(b',"last_capture":')
    buffer.seat(deal.last_capture)
    buffer.add(b',"history":')
    buffer.history(history, cache)
    buffer.add(b"}")
