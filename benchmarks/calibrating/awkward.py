"""This bot is `greedy` or `mika` with some ordinary flaws, which its options choose.

`slip` is the share of its moves that are random, and `set_order` the share that it picks from a set. Bots that differ
only in `salt` slip at different moves, and so are equally strong. `crash` and `illegal` fault in one decision of so
many. `think_ms` is spent on one decision in ten. From the second deal that it sees of a match, a bot with `memory`
blunders if it holds that many certain cards. A bot with a `clan` shows that by the first suit that it lays or leads,
and plays at random against the clan before its own, so that three clans beat one another in a circle.
"""

import os
import sys
import time
from collections.abc import Mapping
from hashlib import blake2b
from importlib import import_module
from typing import Any

from msgspec.structs import replace

from arena.core.resources import bundled
from arena.sdk import Ask, Hello, serve

SUITS = {"skopa": "BKS", "preferans": "SDH"}
REMEMBERED = {"skopa": ("7S", "1B", "4K"), "preferans": ("7S", "8D", "9H", "TC")}


class Awkward:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = dict(options)
        self._first_deals: dict[int, int] = {}

    def greet(self, hello: Hello) -> None:
        name = {"skopa": "greedy", "preferans": "mika"}[hello.game]
        sys.path.append(str(bundled("bots") / name))
        self._sound = import_module(name)
        self._options |= hello.options
        self._sound.greet(replace(hello, options=self._options))

    def choose(self, ask: Ask[Any]) -> str:
        options = self._options
        draw = _scrambled(ask.seed, options.get("salt", 0))
        if "crash" in options and draw % options["crash"] == 0:
            os._exit(1)
        if "illegal" in options and draw % options["illegal"] == 0:
            return "nothing"
        if "think_ms" in options and draw % 10 == 0:
            time.sleep(options["think_ms"] / 1000)
        if "memory" in options and self._blunders(ask):
            return ask.legal[-1]
        share = draw % 10_007 / 10_007
        slip = options.get("slip", 0.0)
        if "clan" in options:
            suits = SUITS[ask.game]
            shown = _suits_shown(ask)
            own = [move for move in _free_cards(ask) if move[-1] == suits[options["clan"]]]
            if own and ask.seat not in shown:
                return own[0]
            if any(suit == suits[options["clan"] - 1] for seat, suit in shown.items() if seat != ask.seat):
                slip = 1.0
        if share < slip:
            return ask.legal[draw // 10_007 % len(ask.legal)]
        if share < options.get("set_order", 0.0):
            return next(iter(set(ask.legal)))
        return move_in(self._sound.choose(ask))

    def _blunders(self, ask: Ask[Any]) -> bool:
        is_later = ask.deal > self._first_deals.setdefault(ask.match, ask.deal)
        is_due = ask.game == "skopa" or ask.view.phase == "contract"
        return is_later and is_due and set(REMEMBERED[ask.game][: self._options["memory"]]) <= set(ask.view.hand)


def move_in(reply: str | tuple[str, str]) -> str:
    return reply if isinstance(reply, str) else reply[0]


def _scrambled(seed: int, salt: object) -> int:
    """Return a number below 2^48. Those of different salts have nothing to do with each other."""
    return int.from_bytes(blake2b(f"{seed}/{salt}".encode(), digest_size=6).digest())


def _free_cards(ask: Ask[Any]) -> list[str]:
    """Return the cards that the bot may lay down or lead."""
    is_free = ask.game == "skopa" or (ask.view.phase == "play" and not ask.view.trick)
    return [move for move in ask.legal if is_free and ":" not in move]


def _suits_shown(ask: Ask[Any]) -> dict[int, str]:
    """Return the suit of the first card that each seat has laid down or led in this deal."""
    cards = ask.view.history if ask.game == "skopa" else ask.view.cards_played()[::3]
    return {seat: move[-1] for seat, move in reversed(cards) if ":" not in move}


def main(options: Mapping[str, Any]) -> None:
    bot = Awkward(options)
    serve(bot.choose, on_hello=bot.greet)


if __name__ == "__main__":
    main({})
