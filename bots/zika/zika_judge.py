"""Žika as a judge for `arena review`: his own choice, found by a race, and what another move loses against it.

The loss comes from the deals of the race, which favour its winner. It serves to rank positions, as a review of
Preferans measures each loss by playing both moves out.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import sub
from statistics import fmean
from typing import Any, NamedTuple

from zika_decision import DEFAULT_EFFORT, Decision
from zika_hands import contracts_by_worth

from arena.sdk import Judge, PreferansMove, PreferansView
from arena.search import race
from arena.search.preferans import BETL, CONTRACTS, LOWEST_BID, PACK

ROUND_SIZE = 4
"""The deals after which options may drop out of the race."""
ERRORS = 1.0
INDIFFERENCE = 6
"""The points by which an option must be able to win, to stay in the race."""


class Choice(NamedTuple):
    """The options in a decision. Several may begin with the same move, such as a discard for different contracts."""

    moves: Mapping[Any, str]
    """The move of each option that he would consider. He prefers the first of equal ones."""
    played: Any
    """The option that the move played stands for, unless it is among those."""
    gains: Callable[[list[int], Sequence[Any]], Sequence[float]]
    """The gains of some options in one deal."""


def judge(ask: Judge[PreferansView]) -> tuple[str, float, str]:
    decision = Decision(ask, judging=True)
    choice = _choice(decision, ask.played)
    hearing = _Hearing(decision, choice)
    best = race(list(choice.moves), hearing.sample, errors=ERRORS, indifference=INDIFFERENCE / hearing.thoroughness)
    better = choice.moves[best]
    loss = 0.0 if better == ask.played else hearing.loss(best, ask.played)
    return better, loss, _reason(ask, PreferansMove.parse(better))


class _Hearing:
    """The deals that a race has drawn, and each option's gains in the first so many of them."""

    def __init__(self, decision: Decision, choice: Choice) -> None:
        self._decision = decision
        self._choice = choice
        self.thoroughness = max(decision.effort / DEFAULT_EFFORT, 1)
        """More than the default effort also makes the race slower to drop an option."""
        self._round_size = round(ROUND_SIZE * self.thoroughness)
        self._most_deals = decision.effort * (1 if decision.view.phase == "play" else 2)
        self._deals: list[tuple[list[int], int]] = []
        self._drawn = 0
        self._gains: defaultdict[Any, list[float]] = defaultdict(list)

    def sample(self, options: Sequence[Any]) -> list[Sequence[float]]:
        is_decided = len({self._choice.moves[option] for option in options}) == 1
        return [] if is_decided or (self._drawn and self._decision.is_late) else self._draw(options)

    def loss(self, best: Any, played: str) -> float:
        """Return the least that an option with the move played has lost against the best."""
        rivals = [option for option, move in self._choice.moves.items() if move == played]
        if not self._drawn:
            self._draw([best, *rivals])
        if not rivals:
            rivals = [self._choice.played]
            for hands, copies in self._deals[: self._round_size]:
                self._gains[rivals[0]] += [*self._choice.gains(hands, rivals)] * copies
        return min(fmean(map(sub, self._gains[best], self._gains[rival])) for rival in rivals)

    def _draw(self, options: Sequence[Any]) -> list[Sequence[float]]:
        count = min(self._round_size, self._most_deals - self._drawn)
        self._drawn += count
        rows = []
        for hands, weight in self._decision.deals(count) if count else ():
            self._deals.append((hands, round(weight)))
            rows += [self._choice.gains(hands, options)] * round(weight)
        for row in rows:
            for option, gain in zip(options, row, strict=True):
                self._gains[option].append(gain)
        return rows


def _choice(decision: Decision, played: str) -> Choice:
    phase = decision.view.phase
    if phase == "play":
        cards = sorted(map(PACK.numbers.__getitem__, decision.legal), key=lambda card: -decision.preference(card))
        return Choice({card: PACK.names[card] for card in cards}, None, partial(_card_gains, decision))
    if phase in ("discard", "contract"):
        return _plan_choice(decision, PreferansMove.parse(played))
    if phase == "defend":
        answers = {answer: "stay" if answer == "stay" else "defend" for answer in decision.defence_answers()}
        return Choice(answers, played, _each(decision.defence_gain))
    if phase == "kontra":
        calls = {call: call for call in decision.legal if decision.makes_calls or call == "pass"}
        return Choice(calls, played, _each(lambda hands, call: decision.call_gain(hands, decision.terms, call)))
    return Choice({bid: bid for bid in filter(decision.is_candidate, decision.legal)}, played, _each(decision.bid_gain))


def _plan_choice(decision: Decision, played: PreferansMove) -> Choice:
    """Return the choice among plans. A discard that he would not consider is taken with its likeliest contract."""
    kept = decision.hand ^ PACK.mask(played.cards)
    if played.kind == "contract":
        moves = {plan: str(PreferansMove("contract", plan[0])) for plan in decision.contract_plans()}
        contract = played.number
    else:
        moves = {plan: decision.discard_for(plan[1]) for plan in decision.discard_plans()}
        _, contract = contracts_by_worth(kept, decision.view.bid)[0]
    return Choice(moves, (contract, kept), _each(lambda hands, plan: decision.evaluator.declaring(hands, *plan[::-1])))


def _card_gains(decision: Decision, hands: list[int], cards: Sequence[int]) -> list[float]:
    gains = {card: gain for card, gain, _ in decision.card_outcomes(hands)}
    return [gains[card] for card in cards]


def _each(gain: Callable[[list[int], Any], float]) -> Callable[[list[int], Sequence[Any]], list[float]]:
    return lambda hands, options: [gain(hands, option) for option in options]


def _reason(ask: Judge[PreferansView], move: PreferansMove) -> str:
    """Say what the hand is good for, or nothing if it is a defender's or the play has begun."""
    view = ask.view
    if view.phase in ("defend", "kontra", "play"):
        return ""
    kept = PACK.mask(view.hand) ^ PACK.mask(move.cards)
    ranked = contracts_by_worth(kept, max(view.bid, move.number, LOWEST_BID))
    tricks, contract = next(each for each in ranked if move.kind != "contract" or each[1] == move.number)
    if contract == BETL:
        return "the hand is low enough to think of betl"
    return f"about {tricks:.1f} tricks in {CONTRACTS[contract]}"
