"""A Preferans match takes each deal through the auction, the discard, the contract, the defence and the play."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Self

from arena.games.pack import packet, select
from arena.games.preferans.auction import Auction, IgraAuction
from arena.games.preferans.cards import BETL, CONTRACTS, PACK, trump_of
from arena.games.preferans.counters import counted
from arena.games.preferans.kernel import Tricks
from arena.games.preferans.moves import (
    CALL,
    DECLARATIONS,
    DEFEND,
    DOUBLES,
    HIDDEN_DISCARD,
    PASS,
    PLAYS,
    STAY,
    PreferansMove,
)
from arena.games.preferans.result import NO_TRICKS, Result
from arena.games.preferans.sheet import MOST_REFAS, Sheet
from arena.games.preferans.tradition import has_tradition
from arena.games.preferans.view import ALL_SEATS, PHASES, PHASES_WITHIN, TraditionalView, View
from arena.games.rules import Rules, RulesError, State

HAND_SIZE = 10

_CONTRACTS_FROM = {bid: [move for move in DECLARATIONS.values() if move.number >= bid] for bid in CONTRACTS}
_DEFENCE = DEFEND, STAY
_NO_CALLS = 0, None, None


class PreferansState(State[PreferansMove]):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, 3)
        self.sheet = Sheet.blank(rules)
        self._is_traditional = has_tradition(rules)
        self._opening = Auction(igra_turns=3 if rules["igra"] else 0)
        self._results: tuple[Result, ...] = ()
        self._clear_table()

    def _clear_table(self) -> None:
        # Apart from the histories and `_tricks`, values are replaced, never changed, so copies share them.
        self._phase = "bid"
        self._hands = [0, 0, 0]
        self._talon = 0
        self._auction: Auction | IgraAuction = self._opening
        self._declarer: int | None = None
        self._shown_talon: list[str] | None = None
        self._discard: list[str] | None = None
        self._contract = 0
        self._defending: list[int] = []
        self._calls: tuple[int, int | None, int | None] = _NO_CALLS
        """The calls are the level of kontra, the doubler and the caller."""
        self._playing: Sequence[int] = ALL_SEATS
        self._refa_given = False
        self._tricks: Tricks | None = None
        self._defenders_history: list[tuple[int, str]] = []

    def deal(self, deck: bytes) -> None:
        self._begin_deal()
        self._clear_table()
        for place in range(3):
            self._hands[self._seat_at(place)] = packet(deck, place * HAND_SIZE, HAND_SIZE)
        self._talon = packet(deck, 3 * HAND_SIZE, 2)
        self._offer("bid", self._seat_at(0), self._auction.legal())

    def play(self, move: PreferansMove) -> None:
        entry, tricks = (self.turn, move.text), self._tricks
        self.history.append(entry)
        if tricks is not None:
            self._defenders_history.append(entry)
            tricks.play(PACK.numbers[move.text])
            if tricks.over:
                self._score(self._result(tricks.won))
            else:
                self.turn, self.legal = tricks.turn, select(PLAYS, tricks.legal())
            return
        self._defenders_history.append((self.turn, HIDDEN_DISCARD.text) if self._phase == "discard" else entry)
        if self._phase in ("bid", "igra"):
            self._bid(move)
        elif self._phase == "discard":
            self._make_discard(list(move.cards))
        elif self._phase == "contract":
            self._name_contract(move.number)
        elif self._phase == "defend":
            self._answer_contract(move.kind == "defend")
        else:
            self._call(move)

    def view(self, seat: int) -> View:
        tricks, sheet, is_declarer = self._tricks, self.sheet, seat == self._declarer
        if tricks is None:
            hand, in_trick, won = self._hands[seat], 0, [0, 0, 0]
        else:
            hand, in_trick, won = tricks.hand(seat), tricks.in_trick, tricks.won
        usual = (
            self.dealer,
            self._phase,
            PACK.named(hand),
            self._auction.bid,
            self._declarer,
            self._shown_talon,
            self._discard if is_declarer else None,
            CONTRACTS.get(self._contract),
            self._defending,
            self.history[-in_trick:] if in_trick else [],
            won,
            sheet.bula,
            sheet.refas,
            sheet.supe,
            self.history if is_declarer else self._defenders_history,
        )
        if not self._is_traditional:
            return View(*usual)
        igra = type(self._auction) is IgraAuction
        return TraditionalView(*usual, igra, *self._calls, self._playing, sheet.refas_left, self._refa_given)

    def scores(self) -> list[int]:
        return self.sheet.scores()

    def standing(self) -> list[int]:
        return self.sheet.thirds()

    def phase(self) -> int:
        return PHASES.index(PHASES_WITHIN.get(self._phase, self._phase))

    def counters(self) -> list[list[int]]:
        return counted(self._results, self.sheet, self.rules)

    def variation(self) -> str:
        if self._phase == "kontra":
            rules = ["calling" if move == CALL else "kontra" for move in self.legal[1:]]
            return f"in phase kontra, which is added by the rule {' and the rule '.join(rules)}"
        if self._phase == "igra":
            return "in phase igra, which is added by the rule igra"
        if len(self._playing) < 3:
            return "in tricks of two cards, by the rule absent_sits_out"
        if self._phase == "bid":
            return "at a bid to which the rule igra adds moves" if self.legal[-1].kind == "igra" else ""
        return "in a deal without the talon, by the rule igra" if self._shown_talon is None else ""

    def carried(self) -> dict[str, Any]:
        return {name: value for name, value in self.sheet._asdict().items() if value is not None}

    def carry(self, standing: Mapping[str, Any]) -> None:
        supe, left = list(map(list, standing["supe"])), standing.get("refas_left")
        self.sheet = sheet = Sheet(list(standing["bula"]), list(standing["refas"]), supe, left)
        if sheet.ends_match(self.rules):
            what = "their sum" if self.rules["sum_to_zero"] else "each"
            raise RulesError(f"no match goes on from the bule {sheet.bula}: {what} must be above 0")
        if self.rules["limited_refe"] and left not in range(MOST_REFAS + 1):
            raise RulesError(f"refas_left is 0 to {MOST_REFAS}, not {left}")
        if not 0 <= min(sheet.refas) <= max(sheet.refas) <= MOST_REFAS:
            raise RulesError(f"each seat has 0 to {MOST_REFAS} refas, not {sheet.refas}")
        if any(min(row) < 0 or row[seat] for seat, row in enumerate(sheet.supe)):
            raise RulesError("supe are never below 0, and no seat writes any against itself")

    def enter(self, view: View, seat: int, hands: list[int], aside: list[int]) -> None:
        """Deal the cards as they must have lain, and play the deal up to the view. Tricks are played in the kernel."""
        if view.phase == "over":
            raise ValueError("the deal is over")
        played = [(player, PACK.numbers[name]) for player, name in view.cards_played()]
        dealt, talon = hands.copy(), sum(1 << card for card in aside)
        for player, card in played:
            dealt[player] += 1 << card
        if view.declarer is not None and view.talon:
            discarded, talon = talon, PACK.mask(view.talon)
            dealt[view.declarer] = (dealt[view.declarer] | discarded) ^ talon
        is_whole = dealt[0] | dealt[1] | dealt[2] | talon == (1 << len(PACK.names)) - 1
        if (
            not is_whole
            or [hand.bit_count() for hand in dealt] != [HAND_SIZE] * 3
            or len(aside) != 2 * (view.phase != "discard")
        ):
            raise ValueError("the sample must hold each card that is not played, once, and where the view allows it")
        self._begin_deal()
        self._hands, self._talon, discard = dealt, talon, tuple(PACK.names[card] for card in sorted(aside))
        self._offer("bid", self._seat_at(0), self._auction.legal())
        for _, text in view.history[: len(view.history) - len(played)]:
            self.play(
                PreferansMove("discard", cards=discard) if self._phase == "discard" else PreferansMove.parse(text)
            )
        if tricks := self._tricks:
            for _, card in played:
                tricks.play(card)
            self.history += view.history[len(self.history) :]
            self._defenders_history += view.history[len(self._defenders_history) :]
            self.turn, self.legal = tricks.turn, select(PLAYS, tricks.legal())

    def copy(self) -> Self:
        twin = super().copy()
        twin._defenders_history = self._defenders_history.copy()
        twin._tricks = self._tricks and self._tricks.copy()
        return twin

    def _seat_at(self, place: int) -> int:
        return (self.dealer + 1 + place) % 3

    def _offer(self, phase: str, seat: int, legal: Sequence[PreferansMove]) -> None:
        self._phase, self.turn, self.legal = phase, seat, legal

    def _bid(self, move: PreferansMove) -> None:
        auction = self._auction = self._auction.after(move)
        if not auction.over:
            is_naming = type(auction) is IgraAuction and auction.naming
            self._offer("igra" if is_naming else "bid", self._seat_at(auction.place), auction.legal())
        elif auction.holder is None:
            self._pass_out()
        elif type(auction) is IgraAuction:
            self._declarer = self.turn = self._seat_at(auction.holder)
            self._name_contract(auction.contract)
        else:
            declarer = self._declarer = self._seat_at(auction.holder)
            self._shown_talon = PACK.named(self._talon)
            self._swap(declarer, self._talon)
            self._offer("discard", declarer, _discards(self._hands[declarer]))

    def _swap(self, seat: int, cards: int) -> None:
        """Move cards into or out of a hand."""
        self._hands = self._hands.copy()
        self._hands[seat] ^= cards

    def _make_discard(self, cards: list[str]) -> None:
        self._discard = cards
        self._swap(self.turn, PACK.mask(cards))
        self._offer("contract", self.turn, _CONTRACTS_FROM[self._auction.bid])

    def _name_contract(self, contract: int) -> None:
        self._contract = contract
        if contract == BETL:
            self._defending = [seat for seat in range(3) if seat != self.turn]
            self._open_calls()
        else:
            self._offer("defend", (self.turn + 1) % 3, _DEFENCE)

    def _answer_contract(self, defends: bool) -> None:
        if defends:
            self._defending = sorted([*self._defending, self.turn])
        following = (self.turn + 1) % 3
        if following != self._declarer:
            self._offer("defend", following, _DEFENCE)
        else:
            self._open_calls()

    def _open_calls(self) -> None:
        """Give the word to the first who came, if he may call his partner or double."""
        result, legal = self._result(), [PASS]
        if self.rules["calling"] and len(self._defending) == 1 and not result.lacks_kontra(self.rules):
            legal.append(CALL)
        if self.rules["kontra"] and self._defending:
            legal.append(DOUBLES[0])
        if len(legal) > 1:
            self._offer("kontra", next(seat for seat in result.opponents if seat in self._defending), legal)
        else:
            self._begin_play(result)

    def _call(self, move: PreferansMove) -> None:
        (level, doubler, _), seat = self._calls, self.turn
        if move.kind == "call":
            self._calls = 0, None, seat
        elif move.kind != "pass":
            level, doubler = level + 1, seat if doubler is None else doubler
            self._calls = level, doubler, None
            if level < self.rules["kontra"]:
                self._offer("kontra", self._result().declarer if level % 2 else doubler, (PASS, DOUBLES[level]))
                return
        elif not level and (seat + 1) % 3 in self._defending:
            self.turn = (seat + 1) % 3
            return
        self._begin_play(self._result())

    def _begin_play(self, result: Result) -> None:
        """Lead to the first trick, or score a contract that is not played."""
        rules = self.rules
        if not result.is_played(rules):
            self._score(result)
            return
        self._playing, is_betl = result.playing(rules), result.contract == BETL
        self._tricks = tricks = Tricks(
            self._hands,
            result.leader(self.dealer, rules),
            trump_of(result.contract),
            result.declarer if is_betl else -1,
            3 - sum(self._playing) if len(self._playing) < 3 else -1,
            result.declarer if rules["stop_at_five"] and not is_betl else -1,
        )
        self._phase, self.turn, self.legal = "play", tricks.turn, select(PLAYS, tricks.legal())

    def _result(self, tricks: Sequence[int] = NO_TRICKS) -> Result:
        assert self._declarer is not None
        return Result(self._declarer, self._contract, self._defending, tricks, not self._shown_talon, *self._calls)

    def _score(self, result: Result) -> None:
        if self.sheet.passes_out(result, self.rules):
            self._pass_out()
        else:
            self._results += (result,)
            self._write(self.sheet.after(result, self.rules))

    def _pass_out(self) -> None:
        self._refa_given = self.sheet.allows_refa
        self._write(self.sheet.passed_out())

    def _write(self, sheet: Sheet) -> None:
        self.sheet, self._phase = sheet, "over"
        self._end_deal(decided=sheet.ends_match(self.rules))


def _discards(hand: int) -> list[PreferansMove]:
    """Return every pair of a hand's cards as a discard, in sort order."""
    moves = []
    for first in PACK.named(hand):
        hand &= hand - 1
        moves += select(_discards_with(first), hand)
    return moves


@cache
def _discards_with(first: str) -> tuple[PreferansMove, ...]:
    return tuple(PreferansMove("discard", cards=(first, second)) for second in PACK.names)
