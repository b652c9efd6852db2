"""Rule test vectors: single moves with every card shown, against which an author tests a model of the rules.

They are found by playing at random, so the rules are not written a second time here. docs/formats.md has the format.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import msgspec

from arena.games.driver import Driver
from arena.games.rules import Game, Rules
from arena.games.state import State
from arena.referee.check.scenarios import POLICIES, exploring_move, new_match

FORMAT = 1
EXAMPLES = 5
"""Each situation is taken from this number of deals."""
MOST_ALTERNATIVES = 8
"""A position can have thousands of legal moves, and each vector repeats the list of them."""
MOST_LISTED = 400_000
"""Under some rules a situation cannot arise, so the search ends once it has listed this number of legal moves."""
LONGEST_MATCH = 6
"""Random play seldom ends a match, and only drifts to scores that real play never sees."""
MATCH_END = "the end of the match"

Vector = dict[str, Any]


def vectors(game: Game, rules: Rules, deals: int, seed: int, warn: Callable[[str], None]) -> Iterator[Vector]:
    """Yield every move of some deals, and then moves in each situation that those have too few of."""
    search = _Search(game, rules, Random(seed))
    for _ in range(deals):
        yield from search.next_deal(is_whole=True)
    limit = search.listed + MOST_LISTED
    while search.listed < limit and search.wanted():
        yield from search.next_deal(is_whole=False)
    if missing := [name for name in search.names if not search.examples[name]]:
        warn(f"these situations did not arise, and may be impossible under these rules: {'; '.join(missing)}")


class _Search:
    """Plays deal after deal, and counts the deals that gave an example of each situation."""

    def __init__(self, game: Game, rules: Rules, rng: Random) -> None:
        self._game = game
        self._rules = rules
        self._rng = rng
        self._scenarios = game.scenarios()
        self._match = new_match(game, rules, rng)
        self.names = (*self._scenarios.situations(rules), *self._scenarios.events(rules), MATCH_END)
        self.examples = Counter[str]()
        self.listed = 0

    def wanted(self) -> set[str]:
        return {name for name in self.names if self.examples[name] < EXAMPLES}

    def next_deal(self, is_whole: bool) -> Iterator[Vector]:
        match = self._dealt()
        policy = self._rng.randrange(POLICIES)
        wanted = self.wanted()
        while not match.between_deals:
            before = match.state.copy()
            choice = exploring_move(before.legal, policy, self._rng)
            match.play(choice)
            self.listed += len(before.legal)
            faced = self._faced(before)
            found = wanted.intersection([*faced, *self._events(before, choice, match.state)])
            # What marks a situation is often a move that random play did not choose.
            others = self._alternatives(before, choice) if found.intersection(faced) else []
            if is_whole or found:
                yield from (self._vector(before, each) for each in (*others, choice))
            self.examples.update(found)
            wanted -= found

    def _dealt(self) -> Driver:
        """Return a match at the start of a deal. Half of the matches begin close to their end."""
        if self._match.state.over or self._match.state.deals >= LONGEST_MATCH:
            self._match = new_match(self._game, self._rules, self._rng)
            state = self._match.state
            if self._rng.random() < 0.5:
                state.set_standing(self._scenarios.late_standing(self._rules, state.standing(), self._rng))
        self._match.next_deal()
        return self._match

    def _alternatives(self, state: State, choice: int) -> list[int]:
        others = [index for index in range(len(state.legal)) if index != choice]
        return sorted(self._rng.sample(others, min(len(others), MOST_ALTERNATIVES)))

    def _faced(self, state: State) -> list[str]:
        return list(self._scenarios.situations_of(state.view(state.turn), state.turn, state.legal))

    def _events(self, before: State, choice: int, after: State) -> list[str]:
        views = before.view(before.turn), after.view(before.turn)
        events = list(self._scenarios.events_of(self._rules, before.legal[choice], *views))
        return [*events, MATCH_END] if after.over else events

    def _vector(self, before: State, choice: int) -> Vector:
        after = before.copy()
        after.play(choice)
        holding = {*self._faced(before), *self._events(before, choice, after)}
        gains = [new - old for old, new in zip(before.scores(), after.scores(), strict=True)]
        return {
            "format": FORMAT,
            "game": self._game.name,
            "rules_version": self._game.rules_version,
            "rules": dict(self._rules),
            "situations": [name for name in self.names if name in holding],
            "deal": before.deals - 1,
            "position": self._open(before, before.turn),
            "legal": [move.text for move in before.legal],
            "move": before.legal[choice].text,
            "next": self._open(after, before.turn),
            "points": gains if after.turn < 0 else None,
            "match_over": after.over,
        }

    def _open(self, state: State, mover: int) -> dict[str, Any]:
        """Return a view with all that it hides, so that a bot's reader of views also reads a position."""
        turn = None if state.turn < 0 else state.turn
        view = msgspec.to_builtins(state.view(mover if turn is None else turn))
        fields = {"turn": turn, **view, **self._scenarios.hidden(state)}
        # The round trip makes lists of tuples, and shares nothing with the state.
        position: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(fields))
        return position
