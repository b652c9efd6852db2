"""A bot that plays by the network which `arena train` has saved beside it. The option `effort` makes it search."""

from pathlib import Path
from typing import Any

from arena.sdk import Ask, Hello, Judge, Refuse, serve
from arena.search.learned import Network, Outlook

ROLLOUT_DEPTH = 4
"""The decisions that a rollout plays before the critic takes over."""
CLOCK_SHARE = 0.3
"""The fraction of a move's time limit that the search may use."""
JUDGE_GUESSES = 100

network = Network(Path(__file__).with_name("weights.npz"))


def check_options(hello: Hello) -> None:
    effort = hello.options.get("effort", 0)
    if type(effort) is not int or effort < 0:
        raise Refuse("`effort` must be a whole number of playouts, 0 or more")


def choose(ask: Ask[Any]) -> tuple[str, str]:
    outlook = Outlook(network, ask.view, ask.seat, ask.rules, ask.legal)
    values = outlook.searched(ask.options.get("effort", 0), ROLLOUT_DEPTH, ask.seed, CLOCK_SHARE * ask.time_ms / 1000)
    best, *others = values
    return best, f"about {-values[others[0]]:.2f} points better than {others[0]}" if others else ""


def judge(ask: Judge[Any]) -> tuple[str, float, str]:
    better, _ = choose(ask)
    if better == ask.played:
        return better, 0.0, ""
    outlook = Outlook(network, ask.view, ask.seat, ask.rules, ask.legal)
    best, own = outlook.outcomes([better, ask.played], JUDGE_GUESSES, 2 * ROLLOUT_DEPTH, -1 - ask.seed).mean(1)
    return better, float(best - own), ""


if __name__ == "__main__":
    serve(choose, on_hello=check_options, on_judge=judge)
