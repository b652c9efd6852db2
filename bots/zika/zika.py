"""Žika, a Preferans bot that plays for the best expected score over sampled deals, each solved double-dummy.

The method is perfect-information Monte Carlo (PIMC), as in Ginsberg, "GIB: Imperfect Information in a Computationally
Challenging Game" (2001). See docs/bots.md.
"""

from zika_decision import DEFAULT_EFFORT, Decision
from zika_judge import judge
from zika_outlook import solver

from arena.sdk import Ask, Hello, PreferansView, Refuse, serve


def check_options(hello: Hello) -> None:
    effort = hello.options.get("effort", DEFAULT_EFFORT)
    if type(effort) is not int or effort < 1:
        raise Refuse("`effort` must be a whole number of deals, 1 or more")
    if type(hello.options.get("calls", True)) is not bool:
        raise Refuse("`calls` must be true or false")
    solver()


def choose(ask: Ask[PreferansView]) -> tuple[str, str]:
    return Decision(ask).choose()


if __name__ == "__main__":
    serve(choose, games=["preferans"], on_hello=check_options, on_judge=judge)
