# cython: auto_pickle=True
"""A Preferans match writes each of its deals on the score sheet, until the bule end it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from arena.core.protocol import encode
from arena.games import bits
from arena.games.pack import select
from arena.games.parts.json_buffer import HistoryJson, JsonBuffer
from arena.games.preferans.rules import codes
from arena.games.preferans.rules.cards import PACK
from arena.games.preferans.rules.counters import counted
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.moves import CALL, HIDDEN_DISCARD, PreferansMove
from arena.games.preferans.rules.reconstruction import replay
from arena.games.preferans.rules.sheet import Sheet
from arena.games.preferans.rules.terms import Terms
from arena.games.preferans.rules.tradition import has_tradition
from arena.games.preferans.rules.view import PHASES, PHASES_WITHIN, PreferansView
from arena.games.rules import Game, Rules, RulesError
from arena.games.state import State

CARDS = tuple(PACK.numbers.values())


class PreferansState(State):
    def __init__(self, rules: Rules) -> None:
        State.__init__(self, rules, 3)
        self.position: PreferansDeal | None = None
        self._blank = Ledger(*Sheet.blank(rules))
        self._is_traditional = has_tradition(rules)
        self._clear_score()
        self._defenders_history: list[tuple[int, str]] = []
        self._history_jsons = HistoryJson(), HistoryJson()
        self._written: tuple[Sheet | None, bytes, bytes] = None, b"", b""
        """A sheet is written as JSON only once, for all the views that show it."""

    def _clear_score(self) -> None:
        self.ledger = self._blank
        self._sheet: Sheet | None = None
        self._refa_given = False
        self._contracts: list[Terms] = []

    def renewed(self, game: Game) -> State:
        self._begin_match()
        self._clear_score()
        return self

    @property
    def sheet(self) -> Sheet:
        """The sheet is the ledger as plain lists. It is made only when a view needs it."""
        if self._sheet is None:
            self._sheet = Sheet(*self.ledger.figures())
        return self._sheet

    def deal(self, deck: bytes) -> None:
        self._begin_deal()
        self._defenders_history = []
        self._refa_given = False
        self.position = deal = PreferansDeal(deck, self.dealer, self.rules)
        self.turn = deal.turn
        self._legal = codes.legal_moves(deal)

    def play(self, choice: int) -> None:
        deal = self._present()
        if self.turn >= 0 and deal.tricks is not None:
            entry = as_seen = codes.play_card_at(deal, choice)
        else:
            move = (self._legal or ())[choice]
            entry = (self.turn, move.text)
            as_seen = entry if codes.make_move(deal, move) else (self.turn, HIDDEN_DISCARD.text)
        self.history.append(entry)
        self._defenders_history.append(as_seen)
        if deal.phase == "over":
            self.score_deal()
        else:
            self.turn = deal.turn
            # Cards are most of the moves, and a tournament needs no list of them.
            self._legal = codes.legal_moves(deal) if deal.tricks is None else None

    def has_choice(self) -> bool:
        return bits.count(self._present().legal()) > 1 if self._legal is None else len(self._legal) > 1

    def write_legal(self, buffer: JsonBuffer) -> None:
        if self._legal is None:
            codes.write_playable(buffer, self._present())
        else:
            State.write_legal(self, buffer)

    def score_deal(self) -> None:
        terms = self._present().terms
        self._refa_given = self.ledger.gives_refa(terms)
        if terms.contract and not self._refa_given:
            self._contracts.append(terms)
        self.ledger = self.ledger.after(terms)
        self._sheet = None
        self._end_deal(self.ledger.ends_match(bool(self.rules["sum_to_zero"])))

    def view(self, seat: int) -> PreferansView:
        deal = self._present()
        history = self.history if seat == deal.terms.declarer else self._defenders_history
        return codes.view_of(deal, seat, self.sheet, history, self._is_traditional, self._refa_given)

    def write_view(self, buffer: JsonBuffer, seat: int) -> None:
        deal = self._present()
        sheet = self._sheet or self.sheet
        if not bits.COMPILED or self.turn < 0:
            State.write_view(self, buffer, seat)
            return
        if self._written[0] is not sheet:
            figures = b',"bula":%b,"refas":%b,"supe":%b' % (encode(sheet.bula), encode(sheet.refas), encode(sheet.supe))
            self._written = sheet, figures, encode(sheet.refas_left) if self._is_traditional else b""
        is_declarer = seat == deal.terms.declarer
        _, figures, refas_left = self._written
        history = self.history if is_declarer else self._defenders_history
        codes.write_view(buffer, deal, seat, figures, history, self._history_jsons[is_declarer], refas_left)

    def scores(self) -> list[int]:
        return self.ledger.scores()

    def ranking_scores(self) -> list[int]:
        return [self.ledger.thirds(seat) for seat in range(3)]

    def phase(self) -> int:
        phase = self._present().phase
        return PHASES.index(PHASES_WITHIN.get(phase, phase))

    def counters(self) -> list[list[int]]:
        return counted(self._contracts, self.sheet, self.rules)

    def variation(self) -> str:
        deal = self._present()
        if deal.phase == "kontra":
            rules = ["calling" if move == CALL else "kontra" for move in self.legal[1:]]
            return f"in phase kontra, which is added by the rule {' and the rule '.join(rules)}"
        if deal.phase == "igra":
            return "in phase igra, which is added by the rule igra"
        if deal.absent() >= 0:
            return "in tricks of two cards, by the rule absent_sits_out"
        if deal.phase == "bid":
            return "at a bid to which the rule igra adds moves" if self.legal[-1].kind == "igra" else ""
        return "in a deal without the talon, by the rule igra" if deal.terms.igra else ""

    def standing(self) -> dict[str, Any]:
        return {name: value for name, value in self.sheet._asdict().items() if value is not None}

    def set_standing(self, standing: Mapping[str, Any]) -> None:
        supe = list(map(list, standing["supe"]))
        sheet = Sheet(list(standing["bula"]), list(standing["refas"]), supe, standing.get("refas_left"))
        sheet.check(self.rules)
        self.ledger = Ledger(*sheet)
        self._sheet = sheet
        if self.ledger.ends_match(bool(self.rules["sum_to_zero"])):
            what = "their sum" if self.rules["sum_to_zero"] else "each"
            raise RulesError(f"no match goes on from the bule {sheet.bula}: {what} must be above 0")

    def enter(self, view: PreferansView, seat: int, hands: list[int], aside: list[int]) -> None:
        """Deal the cards as they must have lain, and play the deal up to the view."""
        if view.phase == "over":
            raise ValueError("the deal is over")
        dealt = hands.copy()
        talon = sum(1 << card for card in aside)
        for player, name in view.cards_played():
            dealt[player] += 1 << PACK.numbers[name]
        discard = talon
        if view.declarer is not None and view.talon:
            talon = PACK.mask(view.talon)
            dealt[view.declarer] = (dealt[view.declarer] | discard) ^ talon
        packets = [*(dealt[(view.dealer + index) % 3] for index in (1, 2, 3)), talon]
        if (
            dealt[0] | dealt[1] | dealt[2] | talon != bits.bit(len(CARDS)) - 1
            or [packet.bit_count() for packet in packets] != [10, 10, 10, 2]
            or len(aside) != 2 * (view.phase != "discard")
        ):
            raise ValueError("the sample must hold each card that is not played, once, and where the view allows it")
        self._begin_deal()
        deck = bytes([card for packet in packets for card in select(CARDS, packet)])
        self.position = deal = PreferansDeal(deck, view.dealer, self.rules)
        replay(view, deal, discard)
        self.turn = deal.turn
        self._legal = codes.legal_moves(deal)
        self.history = list(view.history)
        self._defenders_history = list(view.history)
        for index, (player, text) in enumerate(view.history if deal.discard else ()):
            if text.startswith("discard"):
                self.history[index] = player, PreferansMove("discard", cards=tuple(PACK.named(discard))).text
                self._defenders_history[index] = player, HIDDEN_DISCARD.text

    def copy(self) -> Self:
        duplicate = State.copy(self)
        duplicate._defenders_history = self._defenders_history.copy()
        duplicate._contracts = self._contracts.copy()
        duplicate.position = self.position and self.position.copy()
        return duplicate

    def _list_legal(self) -> Sequence[PreferansMove]:
        return codes.legal_moves(self._present())

    def _present(self) -> PreferansDeal:
        assert self.position is not None
        return self.position
