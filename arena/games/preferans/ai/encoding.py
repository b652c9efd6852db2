"""Preferans views and moves become numbers for bots that learn. docs/training.md lists the places."""

from itertools import takewhile
from typing import Any

from arena.games.parts.encoding import Encoding, one_of, planes, scaled
from arena.games.preferans.ai.stepper import PreferansStepper
from arena.games.preferans.rules.cards import CONTRACTS, HIGHEST_BID, PACK, SUITS
from arena.games.preferans.rules.codes import ACTIONS, replayed
from arena.games.preferans.rules.moves import PASS, PreferansMove
from arena.games.preferans.rules.sheet import MOST_REFAS
from arena.games.preferans.rules.tradition import HIGHEST_KONTRA, has_tradition
from arena.games.preferans.rules.view import PHASES, PHASES_WITHIN, PreferansView
from arena.games.rules import Rules


class PreferansEncoding(Encoding[PreferansView, PreferansMove]):
    card_sets = 8

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._is_traditional = has_tradition(rules)
        calls = ("igra", "call", "kontra") if self._is_traditional else ()
        self.actions = (*PACK.names, "pass", "bid", *CONTRACTS.values(), "defend", "stay", *calls)

    def parts(self, move: PreferansMove) -> list[set[int]]:
        return [{ACTIONS[name] for name in move.cards or [move.text]}]

    def features(self, view: PreferansView, seat: int) -> list[float]:
        seats = [(seat + step) % 3 for step in range(3)]
        cards = view.cards_played()
        moves = view.moves()
        voids = view.voids()
        bids = {player: move.number for player, move in moves if move.kind in ("bid", "hold")}
        # A pass after the auction only declines to double.
        auction = list(takewhile(lambda entry: entry[1].kind in ("pass", "bid", "hold", "igra"), moves))
        auction = auction[:3] if view.igra and view.contract == "betl" else auction
        trick = [card for _, card in view.trick]
        played = [[card for player, card in cards if player == each] for each in seats]
        features = planes(PACK, [view.hand, view.talon or (), view.discard or (), trick[:1], trick[1:], *played])
        features += [float(view.phase == phase) for phase in PHASES]
        features += [float(view.contract == name) for name in CONTRACTS.values()]
        features += one_of(view.bid - 2, len(CONTRACTS))
        bula = self.rules["bula"]
        for each in seats:
            features += map(float, (each == view.dealer, each == view.declarer, each in view.defending))
            features += [float((each, PASS) in auction), bids.get(each, 0) / HIGHEST_BID]
            features += [float(suit in voids[each]) for suit in SUITS]
            features += [view.tricks[each] / 10, view.refas[each] / 2, scaled(view.bula[each], 4 * bula)]
            features += [scaled(view.supe[each][other], 20 * bula) for other in seats if other != each]
        if self._is_traditional:
            igre = {player: move.number for player, move in auction if move.kind == "igra"}
            features += [float(view.phase == phase) for phase in PHASES_WITHIN]
            features += [float(view.igra), view.kontra / HIGHEST_KONTRA]
            features.append(1.0 if view.refas_left is None else view.refas_left / MOST_REFAS)
            for each in seats:
                features += map(float, (each in igre, each == view.doubler, each == view.caller, each in view.playing))
                features.append(igre.get(each, 0) / HIGHEST_BID)
        return features

    def turn(self, view: PreferansView) -> int:
        # Who moves follows from the history alone, so any deck will do, with its talon as the discard.
        deal = replayed(view, bytes(range(len(PACK.names))), 0b11 << 30, self.rules)
        if deal.phase != view.phase or deal.phase == "over":
            raise ValueError(f"under these rules nobody is to move in phase {view.phase} of this deal")
        return deal.turn

    def stepper(self, observation: Any, mask: Any) -> PreferansStepper:
        return PreferansStepper(self.rules, observation, mask)
