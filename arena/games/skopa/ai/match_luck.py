"""The luck of a two-player match is the sum of the luck of its hands.

It is a control variate in the manner of White and Bowling, "Learning a Value Analysis Tool for Agent Evaluation"
(IJCAI 2009): each deal of cards adds its value less the value expected of it, which averages zero.
"""

import json
import math
from array import array
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from arena.games.dealer import Dealer
from arena.games.driver import Driver
from arena.games.parts.scoring import Luck
from arena.games.replayer import replay_choices
from arena.games.rules import Rules
from arena.games.skopa.ai.luck import Appraiser
from arena.games.skopa.ai.policy import Policy
from arena.games.skopa.game import GAME
from arena.games.skopa.rules.codes import code_of
from arena.games.skopa.rules.state import SkopaState

POINTS_A_DEAL = 2.7
LEAD_VARIANCE_A_DEAL = 7.0
WEIGHTS = Path(__file__).with_name("luck_weights.json")
"""The measure has a network of its own, so that no bot's training changes the luck of a run that resumes."""


@cache
def _policy() -> Policy:
    return Policy(array("d", json.loads(WEIGHTS.read_bytes())))


def match_luck(rules: Rules, dealer: Dealer, choices: Sequence[int]) -> Luck:
    """Return the luck of seat 0."""
    match = Driver(GAME, rules, dealer.deck)
    state = match.state
    hands = 2 * rules["hand_size"]
    assert isinstance(state, SkopaState)
    points = result = 0.0
    for choice in replay_choices(match, choices):
        if len(state.history) % hands:
            continue
        deal = state.position
        score = state.scores()
        is_new_deal = not state.history
        assert deal
        if is_new_deal:
            appraiser = Appraiser(deal, _policy())
            seed = dealer.luck_seed(state.deals - 1)
            whole = deal.moves_left
            outlook = 0.0
            to_come = min(
                max((rules["target"] - max(score)) / POINTS_A_DEAL - 0.7, 0), rules["max_deals"] - state.deals
            )
        # A table that may have been dealt again is not an even draw, so it is taken as given.
        new_table = is_new_deal and not rules["redeal_kings"]
        luck = appraiser.luck(deal, code_of(state.legal[choice]), new_table, seed + 2 * deal.moves_left)
        points += luck
        # The weight rests only on what came before these cards, so the product still averages zero.
        result += luck * _win_chance_per_point(score[0] - score[1] + outlook, to_come + deal.moves_left / whole)
        outlook = appraiser.value(deal)
    return Luck(points, result)


def _win_chance_per_point(lead: float, deals_left: float) -> float:
    """Return what one more point adds to the chance of winning, between equal players.

    The estimate is our own: it takes the final lead to be normally distributed, and gives its density at zero.
    """
    variance = LEAD_VARIANCE_A_DEAL * deals_left + 0.5
    return math.exp(-lead * lead / (2 * variance)) / math.sqrt(math.tau * variance)
