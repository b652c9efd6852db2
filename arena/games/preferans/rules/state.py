"""A Preferans match writes each of its deals on the score sheet, until the bule end it."""

from collections.abc import Mapping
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
from arena.games.preferans.rules.sheet import MOST_REFAS, Sheet
from arena.games.preferans.rules.terms import Terms
from arena.games.preferans.rules.tradition import has_tradition
from arena.games.preferans.rules.view import PHASES, PHASES_WITHIN, PreferansView
from arena.games.rules import Rules, RulesError
from arena.games.state import State

CARDS = tuple(PACK.numbers.values())


class PreferansState(State):
    def __init__(self, rules: Rules) -> None:
        State.__init__(self, rules, 3)
        self._position: PreferansDeal | None = None
        self.sheet = Sheet.blank(rules)
        self._is_traditional = has_tradition(rules)
        self._refa_given = False
        self._contracts: tuple[Terms, ...] = ()
        self._defenders_history: list[tuple[int, str]] = []
        self._transcripts = HistoryJson(), HistoryJson()
        self._written: tuple[Sheet | None, bytes, bytes] = None, b"", b""
        """A sheet is written as JSON only once, for all the views that show it."""

    def deal(self, deck: bytes) -> None:
        self._begin_deal()
        self._defenders_history = []
        self._refa_given = False
        self._position = deal = PreferansDeal(deck, self.dealer, self.rules)
        self.turn = deal.turn
        self._legal = codes.legal_moves(deal)

    def play(self, choice: int) -> None:
        move = (self._legal or ())[choice]
        entry = (self.turn, move.text)
        deal = self._present()
        self.history.append(entry)
        self._defenders_history.append(entry if codes.make_move(deal, move) else (self.turn, HIDDEN_DISCARD.text))
        if deal.phase == "over":
            self._score(deal.terms)
        else:
            self.turn = deal.turn
            self._legal = codes.legal_moves(deal)

    def view(self, seat: int) -> PreferansView:
        deal = self._present()
        history = self.history if seat == deal.terms.declarer else self._defenders_history
        return codes.view_of(deal, seat, self.sheet, history, self._is_traditional, self._refa_given)

    def write_view(self, page: JsonBuffer, seat: int) -> None:
        deal = self._present()
        sheet = self.sheet
        if bits.needs_lists() or self.turn < 0:
            State.write_view(self, page, seat)
            return
        if self._written[0] is not sheet:
            figures = b',"bula":%b,"refas":%b,"supe":%b' % (encode(sheet.bula), encode(sheet.refas), encode(sheet.supe))
            self._written = sheet, figures, encode(sheet.refas_left) if self._is_traditional else b""
        is_declarer = seat == deal.terms.declarer
        (_, figures, refas_left) = self._written
        history = self.history if is_declarer else self._defenders_history
        codes.write_view(page, deal, seat, figures, history, self._transcripts[is_declarer], refas_left)

    def scores(self) -> list[int]:
        return self.sheet.scores()

    def ranking_scores(self) -> list[int]:
        return self.sheet.thirds()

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
        left = standing.get("refas_left")
        self.sheet = sheet = Sheet(list(standing["bula"]), list(standing["refas"]), supe, left)
        if not all(abs(figure) < 1 << 31 for row in (sheet.bula, sheet.refas, *supe, [left or 0]) for figure in row):
            raise RulesError("a standing's figures must be below 2^31")
        if Ledger(*sheet).ends_match(bool(self.rules["sum_to_zero"])):
            what = "their sum" if self.rules["sum_to_zero"] else "each"
            raise RulesError(f"no match goes on from the bule {sheet.bula}: {what} must be above 0")
        if self.rules["limited_refe"] and left not in range(MOST_REFAS + 1):
            raise RulesError(f"refas_left is 0 to {MOST_REFAS}, not {left}")
        if not 0 <= min(sheet.refas) <= max(sheet.refas) <= MOST_REFAS:
            raise RulesError(f"each seat has 0 to {MOST_REFAS} refas, not {sheet.refas}")
        if any(min(row) < 0 or row[seat] for seat, row in enumerate(sheet.supe)):
            raise RulesError("supe are never below 0, and no seat writes any against itself")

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
        packets = [*(dealt[(view.dealer + place) % 3] for place in (1, 2, 3)), talon]
        if (
            dealt[0] | dealt[1] | dealt[2] | talon != bits.bit(len(CARDS)) - 1
            or [packet.bit_count() for packet in packets] != [10, 10, 10, 2]
            or len(aside) != 2 * (view.phase != "discard")
        ):
            raise ValueError("the sample must hold each card that is not played, once, and where the view allows it")
        self._begin_deal()
        deck = bytes([card for packet in packets for card in select(CARDS, packet)])
        self._position = deal = codes.replayed(view, deck, discard, self.rules)
        self.turn = deal.turn
        self._legal = codes.legal_moves(deal)
        self.history = list(view.history)
        self._defenders_history = list(view.history)
        for place, (player, text) in enumerate(view.history if deal.discard else ()):
            if text.startswith("discard"):
                self.history[place] = player, PreferansMove("discard", cards=tuple(PACK.named(discard))).text
                self._defenders_history[place] = player, HIDDEN_DISCARD.text

    def copy(self) -> Self:
        twin = State.copy(self)
        twin._defenders_history = self._defenders_history.copy()
        twin._position = self._position and self._position.copy()
        return twin

    def _present(self) -> PreferansDeal:
        assert self._position is not None
        return self._position

    def _score(self, terms: Terms) -> None:
        ledger = Ledger(*self.sheet)
        self._refa_given = ledger.gives_refa(terms)
        if terms.contract and not self._refa_given:
            self._contracts += (terms,)
        ledger.write(terms)
        self.sheet = Sheet(*ledger.figures())
        self._end_deal(ledger.ends_match(bool(self.rules["sum_to_zero"])))
