"""A bot that plays a random legal move in any game: the baseline that every other should beat."""

from arena.sdk import Ask, serve


def choose(ask: Ask[object]) -> str:
    # The request's seed is already a uniform random number, and using it makes runs repeat.
    return ask.legal[ask.seed % len(ask.legal)]


if __name__ == "__main__":
    serve(choose, views=False)
