"""Maestro's reasons for a learner: which points are likelier after his move than after another.

Each rests on rollouts of both moves on the same sampled deals.
"""

from maestro_notes import purpose_of, say

from arena.sdk import Ask, SkopaMove, SkopaView
from arena.search.learned import Outlook

GUESSES = 150
WHOLE_DEAL = 40
CLEAR_POINTS = 0.05
"""A difference is named only if it is worth at least this many points."""
MOST_REASONS = 2
CHANCES = {
    "cards": "you win the cards {} of the time",
    "dinari": "you win the dinari {} of the time",
    "lijepa": "you win the lijepa {} of the time",
    "setante": "you win the setante {} of the time",
    "re_bello": "you win the re bello {} of the time",
}
COUNTS = {
    "skope": "you end with about {:.1f} skope, against {:.1f}",
    "napole": "your napola brings about {:.1f} points, against {:.1f}",
}


def reason_for(ask: Ask[SkopaView], outlook: Outlook, best: str, other: str) -> str:
    """Say what `best` does, and the most that it gains over the `other` move, or else which point is most open."""
    own, rival = outlook.forecast([best, other], GUESSES, WHOLE_DEAL, ask.seed + 1).values()
    chances = {kind: say(ask, words, f"{own[kind]:.0%}") for kind, words in CHANCES.items() if kind in own}
    gains = [
        (own[kind] - rival[kind], say(ask, "{}, against {}", words, f"{rival[kind]:.0%}"))
        for kind, words in chances.items()
    ]
    gains += [
        (own[kind] - rival[kind], say(ask, words, own[kind], rival[kind]))
        for kind, words in COUNTS.items()
        if kind in own and own[kind] - rival[kind] >= 0.1  # Less would not show in one decimal.
    ]
    gains.append(_sweep_risk(ask, outlook, best, other))
    named = [words for gain, words in sorted(gains, reverse=True)[:MOST_REASONS] if gain >= CLEAR_POINTS]
    if named:
        named[0] = say(ask, "{} after {}", named[0], other)
    else:
        named = [chances[min(chances, key=lambda kind: abs(own[kind] - 0.5))]]
    purpose = purpose_of(ask, best) if SkopaMove.parse(best).taken else say(ask, "lays a card down")
    return f"{purpose}: {'; '.join(named)}"


def _sweep_risk(ask: Ask[SkopaView], outlook: Outlook, best: str, other: str) -> tuple[float, str]:
    sweeps = ask.view.sweeps
    so_far = sum(sweeps) - sweeps[ask.seat % len(sweeps)]
    replies = outlook.forecast([best, other], GUESSES, 1, ask.seed + 1).values()
    own, rival = (min(each["skope_against"] - so_far, 1) for each in replies)
    return rival - own, say(ask, "the risk of a skopa is {}, against {}", f"{own:.0%}", f"{rival:.0%}")
