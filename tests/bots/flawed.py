"""A sound bot with one planted weakness, given as the option `flaw`."""

import sys

from arena.core.resources import bundled
from arena.games.registry import find_game
from arena.sdk import PreferansMove, SkopaMove, serve
from arena.search.preferans import PACK

sys.path += [str(bundled("bots") / name) for name in ("expert", "zika")]
import expert
import zika


def skopa(ask, flaw):
    sound = expert.choose(ask)[0]
    kind = find_game("skopa").judging(ask.rules).kind_of
    worse = [
        move for move in ask.legal if move != sound and kind(ask.view, *map(SkopaMove.parse, (move, sound))) == flaw
    ]
    if flaw == "trail":
        return max(worse, key=lambda card: (card[0] == "7") * 2 + (card[-1] == "D"), default=sound)
    return worse[0] if worse else sound


def preferans(ask, flaw):
    view, legal = ask.view, ask.legal
    if flaw != find_game("preferans").judging(ask.rules).kind_of(view, *[PreferansMove.parse(legal[0])] * 2):
        return zika.choose(ask)
    if flaw == "discard":
        return max(legal, key=lambda move: sum("789TJQKA".index(card[0]) for card in PreferansMove.parse(move).cards))
    if flaw in ("lead", "follow"):
        gains = zika.Decision(ask).card_gains()[0]
        return PACK.names[min(gains, key=gains.get)]
    if flaw == "defend":
        return "stay" if zika.choose(ask)[0] == "defend" else "defend"
    return legal[-1] if flaw == "bid" else legal[0]


serve(lambda ask: (skopa if "players" in ask.rules else preferans)(ask, ask.options["flaw"]))
