"""Find positions of every kind that a game declares, by playing it at random."""

from collections.abc import Sequence
from random import Random

from arena.games.dealer import Dealer
from arena.games.moves import Move
from arena.games.rules import Game, Rules
from arena.referee.match import ProtocolMatch

EXAMPLES = 3
POLICIES = 3
MOST_MOVES = 40_000
"""The limit on the moves of the search, because under some rules a situation cannot arise."""


def new_match(game: Game, rules: Rules, rng: Random) -> ProtocolMatch:
    return ProtocolMatch(game, rules, Dealer(game.pack, rng.getrandbits(128)), rng.getrandbits(53))


def exploring_move(legal: Sequence[Move], policy: int, rng: Random) -> int:
    """Return an index in `legal`, mostly by the one of the three policies that a deal follows.

    Playing the last or the shortest move reaches what random play seldom does: long auctions and full tables.
    """
    shortest = min(range(len(legal)), key=lambda at: len(legal[at].text))
    at_random = rng.randrange(len(legal))
    choices = (at_random, len(legal) - 1, shortest)
    return choices[policy] if rng.random() < 0.9 else at_random


def situations(game: Game, rules: Rules, rng: Random) -> dict[str, list[ProtocolMatch]]:
    """Return for each situation a few matches in which the seat to move faces it."""
    scenarios = game.scenarios()
    found: dict[str, list[ProtocolMatch]] = {name: [] for name in scenarios.situations(rules)}
    match = new_match(game, rules, rng)
    policy = 0
    taken = set[str]()
    for _ in range(MOST_MOVES):
        if match.between_deals:
            if all(len(matches) == EXAMPLES for matches in found.values()):
                break
            if match.state.over:
                match = new_match(game, rules, rng)
            match.next_deal()
            policy = rng.randrange(POLICIES)
            taken = set()
        turn = match.state.turn
        legal = match.state.legal
        if len(legal) > 1:
            faced = scenarios.situations_of(match.state.view(turn), turn, legal)
            for name in sorted((found.keys() - taken).intersection(faced)):
                if len(found[name]) < EXAMPLES:
                    example = match.copy()
                    example.key = rng.getrandbits(53)  # To the bot, each example is a match of its own.
                    found[name].append(example)
                    taken.add(name)
        match.play(exploring_move(legal, policy, rng))
    return {name: matches for name, matches in found.items() if matches}
