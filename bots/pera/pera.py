"""Pera plays Preferans by a network that learned from self-play, and checks it by playouts. See docs/bots.md."""

from functools import cache
from pathlib import Path

from pera_notes import LANGUAGES, note, purpose_of

from arena.sdk import Ask, Hello, Judge, PreferansView, Refuse, serve
from arena.search.learned import Network, Outlook

DEFAULT_EFFORT = 600
DEPTH = 4
CLOCK_SHARE = 0.3
WHOLE_DEAL = 60
"""No deal has so many decisions."""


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


def think(ask: Ask[PreferansView]) -> tuple[Outlook, dict[str, float]]:
    outlook = Outlook(network(), ask.view, ask.seat, ask.rules, ask.legal)
    effort = ask.options.get("effort", DEFAULT_EFFORT)
    return outlook, outlook.searched(effort, DEPTH, ask.seed, CLOCK_SHARE * ask.time_ms / 1000)


def choose(ask: Ask[PreferansView]) -> tuple[str, str]:
    _, values = think(ask)
    return next(iter(values)), note(ask, values)


def judge(ask: Judge[PreferansView]) -> tuple[str, float, str]:
    """Measure the loss on deals that had no part in the choice, so that they do not favour it."""
    outlook, values = think(ask)
    better = next(iter(values))
    loss = 0.0
    if better != ask.played:
        guesses = max(ask.options.get("effort", DEFAULT_EFFORT) // 6, 8)
        best, own = outlook.outcomes([better, ask.played], guesses, WHOLE_DEAL, -1 - ask.seed).mean(1)
        loss = float(best - own)
    return better, loss, purpose_of(ask, better)  # A figure in the note would contradict the loss.


if __name__ == "__main__":
    serve(choose, games=["preferans"], on_hello=check_options, on_judge=judge)
