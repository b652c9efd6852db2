"""Positions of every kind that a game knows are found by playing it at random."""

from random import Random

from arena.games.dealer import Dealer
from arena.games.rules import Game, Rules
from arena.referee.match import ProtocolMatch

EXAMPLES = 3
MOST_MOVES = 40_000
"""The search ends after this many moves, because under some rules a situation cannot arise."""


def new_match(game: Game, rules: Rules, chance: Random) -> ProtocolMatch:
    return ProtocolMatch(game, rules, Dealer(game.pack, chance.getrandbits(128)), chance.getrandbits(53))


def situations(game: Game, rules: Rules, chance: Random) -> dict[str, list[ProtocolMatch]]:
    """Return for each situation a few matches in which the seat to move faces it."""
    scenarios = game.scenarios()
    found: dict[str, list[ProtocolMatch]] = {name: [] for name in scenarios.situations(rules)}
    match = new_match(game, rules, chance)
    habit = 0
    taken = set[str]()
    for _ in range(MOST_MOVES):
        if match.between_deals:
            if all(len(matches) == EXAMPLES for matches in found.values()):
                break
            match = new_match(game, rules, chance) if match.state.over else match
            match.next_deal()
            habit = chance.randrange(3)
            taken = set()
        turn = match.state.turn
        legal = match.state.legal
        if len(legal) > 1:
            for name in sorted(
                (found.keys() - taken).intersection(scenarios.situations_of(match.state.view(turn), turn, legal))
            ):
                if len(found[name]) < EXAMPLES:
                    found[name].append(example := match.copy())
                    example.key = chance.getrandbits(53)  # To the bot, each example is a match of its own.
                    taken.add(name)
        # Mostly playing the last or the shortest move reaches what random play seldom does: long auctions, full tables.
        shortest = min(range(len(legal)), key=lambda at: len(legal[at].text))
        by_habit = chance.randrange(len(legal)), len(legal) - 1, shortest
        match.play(by_habit[habit if chance.random() < 0.9 else 0])
    return {name: matches for name, matches in found.items() if matches}
