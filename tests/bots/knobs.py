"""A bot whose options make it worse in known ways. It lives 90 s at most.

It plays `greedy`'s or `mika`'s move, except in a share of decisions that is 0 at slip=0.3, level=4 and style=calm.
`flaw` limits that to one kind of decision. Past `crash_above`, `slip` makes it exit. `memory` counts its requests.
With `grudge`, it names the highest contract when it holds those cards, but only from the second deal that it sees.
"""

import json
import os
import signal
import sys
import time
from collections import Counter
from random import Random

from arena.core.resources import bundled
from arena.games.registry import find_game
from arena.sdk import serve

signal.alarm(90)
asked = Counter()
first_deals = {}


def greet(hello):
    global sound
    name = {"skopa": "greedy", "preferans": "mika"}[hello.game]
    sys.path.append(str(bundled("bots") / name))
    sound = __import__(name)
    sound.greet(hello)
    assert type(hello.options.get("level", 4)) is int
    while os.path.exists(hello.options.get("gate", "")):
        time.sleep(0.02)


def choose(ask):
    options, chance = ask.options, Random(ask.seed)
    slip = options.get("slip", 0.3)
    low, high = options.get("crash_between", (9, 9))
    if slip > options.get("crash_above", 9) or low < slip < high:
        sys.exit("too slippery")
    if "diary" in options:
        with open(f"{options['diary']}/{os.getpid()}", "a") as diary:
            print(json.dumps([ask.match, ask.deal, ask.seat, ask.seed, len(ask.view.history)]), file=diary)
    asked[ask.match] += 1
    if options.get("memory") and asked[ask.match] % 5 == 0:
        return ask.legal[0]
    is_later = ask.deal > first_deals.setdefault(ask.match, ask.deal)
    if (
        "grudge" in options
        and is_later
        and ask.view.phase == "contract"
        and {*options["grudge"].split()} <= {*ask.view.hand}
    ):
        return ask.legal[-1]
    if ask.seed % options.get("illegal_one_in", 2**32) == 1:
        return "nothing"
    share = abs(slip - 0.3) + abs(options.get("level", 4) - 4) / 8 + (options.get("style", "calm") != "calm") / 3
    game = find_game(ask.game)
    first = game.move_type.parse(ask.legal[0])
    if "flaw" in options and options["flaw"] != game.judging(ask.rules).kind_of(ask.view, first, first):
        share = 0
    return (chance.choice(ask.legal), "a slip") if chance.random() < share else sound.choose(ask)


serve(choose, on_hello=greet)
