"""A deal knows cards as bits and moves as actions. They are turned into moves and views here.

This runs for every request, so codes.pxd gives its C types.
"""

from collections.abc import Sequence

from arena.core.protocol import encode
from arena.games import bits, pack
from arena.games.parts.json_buffer import HistoryJson, JsonBuffer, spellings
from arena.games.preferans.rules import actions, moves
from arena.games.preferans.rules.cards import CONTRACTS, PACK
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.moves import PreferansMove
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.view import PreferansView, TraditionalView

NAMES = PACK.names
PLAYS = moves.PLAYS
CELLS = spellings(NAMES)
CARDS_PLAYED = tuple([(seat, name) for seat in range(3) for name in NAMES])
SEATS_OF = tuple([tuple([seat for seat in range(3) if seats >> seat & 1]) for seats in range(8)])
"""Each mask of seats has them listed."""
SEATS_JSON = tuple(map(encode, SEATS_OF))
CONTRACTS_JSON = tuple([encode(CONTRACTS.get(number)) for number in range(actions.SANS + 1)])
ACTIONS = {
    **PACK.numbers,
    **{move.text: actions.RAISE for move in (*moves.BIDS.values(), *moves.HOLDS.values())},
    **{move.text: actions.NAMING + move.number for move in (*moves.DECLARATIONS.values(), *moves.IGRE.values())},
    **{move.text: actions.DOUBLE for move in moves.DOUBLES},
    "pass": actions.PASS,
    "defend": actions.DEFEND,
    "stay": actions.STAY,
    "igra": actions.IGRA,
    "call": actions.CALL,
}
"""Each move but a discard is one action, which is found by the move's text."""

_discards: dict[int, tuple[PreferansMove, ...]] = {}
"""Each card has its discard with every other, made when it is first needed."""


def legal_moves(deal: PreferansDeal) -> Sequence[PreferansMove]:
    """Return the legal moves, in the protocol's order."""
    legal = deal.legal()
    if deal.tricks is not None:
        return pack.select(PLAYS, legal)
    if deal.phase == "discard":
        return _pairs(legal)
    found = []
    if legal >> actions.PASS & 1:
        found.append(moves.PASS)
    if legal >> actions.RAISE & 1:
        found.append((moves.HOLDS if deal.auction.holds() else moves.BIDS)[deal.auction.next_bid()])
    if legal >> actions.IGRA & 1:
        found.append(moves.IGRA)
    for number in range(actions.SPADES, actions.SANS + 1):
        if legal >> actions.NAMING + number & 1:
            found.append((moves.IGRE if deal.terms.declarer < 0 else moves.DECLARATIONS)[number])
    if legal >> actions.DEFEND & 1:
        found += moves.DEFEND, moves.STAY
    if legal >> actions.CALL & 1:
        found.append(moves.CALL)
    if legal >> actions.DOUBLE & 1:
        found.append(moves.DOUBLES[deal.terms.kontra])
    return found


def make_move(deal: PreferansDeal, move: PreferansMove) -> bool:
    """Make a move, and return whether the other seats see it."""
    action = ACTIONS.get(move.text)
    if action is None:
        deal.put_aside(PACK.mask(move.cards))
    else:
        deal.play(action)
    return action is not None


def play_card_at(deal: PreferansDeal, choice: int) -> tuple[int, str]:
    """Play the card at this index in `legal`, and return its entry in a history."""
    cards = deal.legal()
    if not 0 <= choice < bits.count(cards):
        raise IndexError("no legal move has this index")
    for _ in range(choice):
        cards &= cards - 1
    entry = CARDS_PLAYED[deal.turn * len(NAMES) + bits.lowest(cards)]
    deal.play(bits.lowest(cards))
    return entry


def write_playable(buffer: JsonBuffer, deal: PreferansDeal) -> None:
    """Write each card that may be played, with a comma."""
    buffer.card_items(CELLS, deal.legal())


def _pairs(hand: int) -> list[PreferansMove]:
    found = []
    while hand:
        first = bits.lowest(hand)
        hand &= hand - 1
        if first not in _discards:
            _discards[first] = tuple([PreferansMove("discard", cards=(NAMES[first], second)) for second in NAMES])
        found += pack.select(_discards[first], hand)
    return found


def view_of(
    deal: PreferansDeal, seat: int, sheet: Sheet, history: list[tuple[int, str]], traditional: bool, refa_given: bool
) -> PreferansView:
    in_trick = 0 if deal.tricks is None else deal.tricks.in_trick
    usual = (
        deal.dealer,
        deal.phase,
        pack.select(NAMES, deal.hand(seat)),
        deal.auction.bid,
        _seat(deal.terms.declarer),
        pack.select(NAMES, deal.talon) if deal.shows_talon() else None,
        pack.select(NAMES, deal.discard) if deal.discard and seat == deal.terms.declarer else None,
        CONTRACTS.get(deal.terms.contract),
        list(SEATS_OF[deal.terms.defending]),
        history[-in_trick:] if in_trick else [],
        deal.terms.won,
        sheet.bula,
        sheet.refas,
        sheet.supe,
        history,
    )
    if not traditional:
        return PreferansView(*usual)
    calls = deal.terms.igra, deal.terms.kontra, _seat(deal.terms.doubler), _seat(deal.terms.caller)
    return TraditionalView(*usual, *calls, SEATS_OF[_playing(deal)], sheet.refas_left, refa_given)


def write_view(
    buffer: JsonBuffer,
    deal: PreferansDeal,
    seat: int,
    sheet_json: bytes,
    history: list[tuple[int, str]],
    cache: HistoryJson,
    refas_left: bytes,
) -> None:
    """Write the JSON of `view_of` for a deal that is not yet scored. Only a traditional view has `refas_left`."""
    terms = deal.terms
    buffer.add(b'{"dealer":')
    buffer.number(deal.dealer)
    buffer.add(b',"phase":')
    buffer.string(deal.phase)
    buffer.add(b',"hand":')
    buffer.cards(CELLS, deal.hand(seat))
    buffer.add(b',"bid":')
    buffer.number(deal.auction.bid)
    buffer.add(b',"declarer":')
    buffer.seat(terms.declarer)
    buffer.add(b',"talon":')
    _write_cards(buffer, deal.talon if deal.shows_talon() else 0)
    buffer.add(b',"discard":')
    _write_cards(buffer, deal.discard if seat == terms.declarer else 0)
    buffer.add(b',"contract":')
    buffer.add(CONTRACTS_JSON[terms.contract])
    buffer.add(b',"defending":')
    buffer.add(SEATS_JSON[terms.defending])
    buffer.add(b',"trick":[')
    buffer.moves(history, len(history) - (0 if deal.tricks is None else deal.tricks.in_trick))
    buffer.close()
    buffer.add(b',"tricks":[')
    for other in range(3):
        buffer.number(terms.won[other])
        buffer.add(b",")
    buffer.close()
    buffer.add(sheet_json)
    buffer.add(b',"history":')
    buffer.history(history, cache)
    if refas_left:
        buffer.add(b',"igra":true,"kontra":' if terms.igra else b',"igra":false,"kontra":')
        buffer.number(terms.kontra)
        buffer.add(b',"doubler":')
        buffer.seat(terms.doubler)
        buffer.add(b',"caller":')
        buffer.seat(terms.caller)
        buffer.add(b',"playing":')
        buffer.add(SEATS_JSON[_playing(deal)])
        buffer.add(b',"refas_left":')
        buffer.add(refas_left)
    buffer.add(b"}")


def _write_cards(buffer: JsonBuffer, cards: int) -> None:
    if cards:
        buffer.cards(CELLS, cards)
    else:
        buffer.add(b"null")


def _playing(deal: PreferansDeal) -> int:
    return 7 if deal.absent() < 0 else 7 ^ 1 << deal.absent()


def _seat(seat: int) -> int | None:
    return None if seat < 0 else seat
