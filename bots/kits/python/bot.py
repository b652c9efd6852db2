"""A bot for Skopa and Preferans. Change `choose`; whatever you print goes to the run's log."""

from typing import Any

from arena.sdk import Ask, PreferansMove, PreferansView, SkopaMove, SkopaView, serve


def choose(ask: Ask[Any]) -> tuple[str, str]:
    """Return one of `ask.legal`, and a note to show beside it in replays.

    `ask.view` is all that this seat knows. For chance, use `Random(ask.seed)`.
    """
    return choose_skopa(ask) if ask.game == "skopa" else choose_preferans(ask)


def choose_skopa(ask: Ask[SkopaView]) -> tuple[str, str]:
    """Take as many cards as possible."""
    legal = [SkopaMove.parse(text) for text in ask.legal]
    best = max(legal, key=lambda move: len(move.taken))
    return str(best), f"takes {len(best.taken)} of {len(ask.view.table)}"


def choose_preferans(ask: Ask[PreferansView]) -> tuple[str, str]:
    """Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too."""
    legal = [PreferansMove.parse(text) for text in ask.legal]
    move = legal[-1] if ask.view.phase in ("defend", "play") else legal[0]
    return str(move), ""


if __name__ == "__main__":
    serve(choose, games=["skopa", "preferans"])
