"""A bot for Skopa and Preferans. Change `choose`; whatever you print goes to the run's log."""

from typing import Any

from arena.sdk import Ask, serve


def choose(ask: Ask[Any]) -> str:
    """Return one of `ask.legal`. `ask.view` is all that this seat knows; for chance, use `Random(ask.seed)`."""
    if ask.game == "skopa":
        # "7D:3B+4K" takes two cards, and "7D" none.
        return max(ask.legal, key=lambda move: move.count(":") + move.count("+"))
    # Pass, stay, and play the last card that is allowed. The first move is a pass in "igra" and "kontra" too.
    return ask.legal[-1] if ask.view.phase in ("defend", "play") else ask.legal[0]


if __name__ == "__main__":
    serve(choose)
