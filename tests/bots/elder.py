"""A Preferans bot that knows only the phases of the simplified game. It likes the third move of an auction."""

from arena.sdk import serve

PLACES = {"bid": 2, "discard": 0, "contract": 0, "defend": 0, "play": 0}

serve(lambda ask: ask.legal[min(PLACES[ask.view.phase], len(ask.legal) - 1)], games=["preferans"])
