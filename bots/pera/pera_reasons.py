"""Pera's reasons for a learner: what is at stake, and what is likely to happen after his move and after another.

Each rests on rollouts of both moves to the end of the same sampled deals.
"""

from pera_notes import SERBIAN, purpose_of_card, say

from arena.sdk import Ask, PreferansMove, PreferansView
from arena.search.learned import Outlook
from arena.search.preferans import CONTRACTS

GUESSES = 100
WHOLE_DEAL = 60
"""A rollout depth greater than the number of decisions in any deal."""
CLEAR_CHANCE = 0.04
CLEAR_TRICKS = 0.1
"""Two moves are told apart only by a chance, or a number of tricks, that differs by at least this much."""

Forecast = dict[str, float]


def reason_for(ask: Ask[PreferansView], outlook: Outlook, best: str, other: str) -> str:
    """Say why `best` is better than the `other` move."""
    own, rival = outlook.forecast([best, other], GUESSES, WHOLE_DEAL, ask.seed + 1).values()
    phase = ask.view.phase
    if phase in ("bid", "igra"):
        return _pass(ask, rival) if best == "pass" else _bid(ask, own)
    if phase in ("discard", "contract"):
        return _plan(ask, own, other, rival)
    if phase == "defend":
        return _defence(ask, own if best == "defend" else rival, comes=best == "defend")
    if phase == "kontra":
        doubled = rival if best == "pass" else own
        words = "the contract is made {} of the time, and {:.0f} on the bula would be at stake"
        return say(ask, words, _percent(doubled["made"]), doubled["stake"])
    return f"{purpose_of_card(ask, best)}: {_card(ask, own, other, rival)}"


def _pass(ask: Ask[PreferansView], bidding: Forecast) -> str:
    if not bidding["declares"]:
        return say(ask, "the others would outbid you anyway")
    words = "as declarer, most likely in {}, you would fail {} of the time, with about {:.0f} on the bula at stake"
    failing = 1 - bidding["declares_and_makes"] / bidding["declares"]
    return say(ask, words, _likeliest(bidding), _percent(failing), bidding["own_stake"] / bidding["declares"])


def _bid(ask: Ask[PreferansView], own: Forecast) -> str:
    if not own["declares"]:
        return say(ask, "you will hardly win the auction, but the others must go higher")
    words = "you win the auction {} of the time, most likely for {}, and then make it {} of the time"
    making = own["declares_and_makes"] / own["declares"]
    return say(ask, words, _percent(own["declares"]), _likeliest(own), _percent(making))


def _plan(ask: Ask[PreferansView], own: Forecast, other: str, rival: Forecast) -> str:
    words = "you make {} {} of the time, with {:.0f} on the bula at stake"
    told = say(ask, words, _likeliest(own), _percent(own["made"]), own["stake"])
    if own["made"] - rival["made"] >= CLEAR_CHANCE:
        return told + say(ask, ", against {} after {}", _percent(rival["made"]), other)
    if PreferansMove.parse(other).kind == "contract" and own["stake"] > rival["stake"]:
        return told + say(ask, ", against {} after {}", f"{rival['stake']:.0f}", other)
    return told


def _defence(ask: Ask[PreferansView], coming: Forecast, comes: bool) -> str:
    if comes:
        words = "you take about {:.1f} tricks and are safe {} of the time, and the declarer fails {} of the time"
        return say(ask, words, coming["tricks"], _percent(1 - coming["falls_short"]), _percent(1 - coming["made"]))
    words = (
        "in defence you would take about {:.1f} tricks, which is too few {} of the time and costs {:.0f} on the bula"
    )
    return say(ask, words, coming["tricks"], _percent(coming["falls_short"]), coming["stake"])


def _card(ask: Ask[PreferansView], own: Forecast, other: str, rival: Forecast) -> str:
    """Name the weightiest thing that the two cards differ in: the contract, the defender's duty, or the tricks."""
    contract = SERBIAN[ask.view.contract or ""]
    if ask.seat == ask.view.declarer:
        words = "you make {} {} of the time"
        chances = own["made"], rival["made"]
    else:
        words = "{} fails {} of the time"
        chances = 1 - own["made"], 1 - rival["made"]
    outcome = say(ask, words, contract, _percent(chances[0]))
    if chances[0] - chances[1] >= CLEAR_CHANCE:
        return outcome + say(ask, ", against {} after {}", _percent(chances[1]), other)
    if rival["falls_short"] - own["falls_short"] >= CLEAR_CHANCE:
        told = say(ask, "you take too few tricks {} of the time", _percent(own["falls_short"]))
        return told + say(ask, ", against {} after {}", _percent(rival["falls_short"]), other)
    if own["tricks"] - rival["tricks"] >= CLEAR_TRICKS and ask.view.contract != "betl":
        told = say(ask, "you end with about {:.1f} tricks", own["tricks"])
        return told + say(ask, ", against {:.1f} after {}", rival["tricks"], other)
    return outcome


def _likeliest(forecast: Forecast) -> str:
    """Name a contract as the table does in every language."""
    return SERBIAN[max(CONTRACTS.values(), key=forecast.__getitem__)]


def _percent(chance: float) -> str:
    return f"{chance:.0%}"
