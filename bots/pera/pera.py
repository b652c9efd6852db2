"""Pera, a Preferans bot: a network trained by self-play, with rollouts to check its choice. See docs/bots.md."""

from functools import cache
from pathlib import Path

from pera_notes import LANGUAGES, note, purpose_of, say
from pera_reasons import WHOLE_DEAL, reason_for

from arena.sdk import Ask, Hello, Judge, PreferansView, Refuse, serve
from arena.search.learned import Network, Outlook

DEFAULT_EFFORT = 500
"""The rollouts for one decision."""
ROLLOUT_DEPTH = 4
"""The decisions that a rollout plays before the value network takes over."""
CLOCK_SHARE = 0.3
"""The fraction of a move's time limit that the search may use."""


@cache
def network() -> Network:
    return Network(Path(__file__).with_name("weights.npz"))


def check_options(hello: Hello) -> None:
    effort = hello.options.get("effort", 0)
    if type(effort) is not int or effort < 0:
        raise Refuse("`effort` must be a whole number of playouts, 0 or more")
    if hello.options.get("language", "en") not in LANGUAGES:
        raise Refuse(f"`language` must be {' or '.join(LANGUAGES)}")
    network()


def search_moves(ask: Ask[PreferansView]) -> tuple[Outlook, dict[str, float]]:
    """Return the position, and the candidate moves, best first, each with its value relative to the best."""
    outlook = Outlook(network(), ask.view, ask.seat, ask.rules, ask.legal)
    effort = ask.options.get("effort", DEFAULT_EFFORT)
    return outlook, outlook.searched(effort, ROLLOUT_DEPTH, ask.seed, CLOCK_SHARE * ask.time_ms / 1000)


def choose(ask: Ask[PreferansView]) -> tuple[str, str]:
    if len(ask.legal) == 1:  # Only a person asks about a forced move.
        return ask.legal[0], say(ask, "the only legal move")
    outlook, values = search_moves(ask)
    best = next(iter(values))
    if not ask.options.get("explain"):
        return best, note(ask, values)
    other = next(move for move in (*values, *outlook.on_sight(), *ask.legal) if move != best)
    return best, note(ask, values, reason_for(ask, outlook, best, other))


def judge(ask: Judge[PreferansView]) -> tuple[str, float, str]:
    """Measure the loss on fresh determinizations, since those that chose the better move would favour it."""
    outlook, values = search_moves(ask)
    better = next(iter(values))
    loss = 0.0
    if better != ask.played:
        determinizations = max(ask.options.get("effort", DEFAULT_EFFORT) // 5, 8)
        best, own = outlook.outcomes([better, ask.played], determinizations, WHOLE_DEAL, -1 - ask.seed).mean(1)
        loss = float(best - own)
        if ask.options.get("explain"):
            return better, loss, reason_for(ask, outlook, better, ask.played)
    return better, loss, purpose_of(ask, better)  # A figure in the note would contradict the loss.


if __name__ == "__main__":
    serve(choose, games=["preferans"], on_hello=check_options, on_judge=judge)
