"""A Preferans bot that knows only the phases of the simplified game. It defends, and otherwise takes the last move."""

from arena.sdk import serve

PLACES = {"bid": 1, "discard": -1, "contract": 0, "defend": 0, "play": -1}

serve(lambda ask: ask.legal[PLACES[ask.view.phase]], games=["preferans"])
