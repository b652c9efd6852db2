"""Deal the positions that a network trains on: single deals, from the standings of its game's curriculum."""

from random import Random

from arena.games.driver import playable_deck
from arena.games.parts.position import Position
from arena.games.rules import Game, Rules, RulesError

RANDOM_FORMS = 2000
SWITCH_PROBABILITY = 0.4
"""In a random form, each switch is on with this probability."""


class DealSource:
    """Without `rules`, each deal has its own, drawn from the curriculum's mixture.

    With `for_match`, a deal that has a standing is played for the match.
    """

    def __init__(self, game: Game, rules: Rules | None, seed: int, for_match: bool = False) -> None:
        self.game = game
        self._for_match = for_match
        self._curriculum = game.curriculum()
        self._rng = Random(seed)
        self._forms = self._mixture() if rules is None else [rules]

    def _mixture(self) -> list[Rules]:
        named = [self.game.rules(given) for per_thousand, given in self._curriculum.forms for _ in range(per_thousand)]
        random_per_thousand = 1000 - len(named)
        copies = RANDOM_FORMS // random_per_thousand if random_per_thousand else 1
        return named * copies + [self._random_rules() for _ in range(copies * random_per_thousand)]

    def _random_rules(self) -> Rules:
        switches = [name for name, option in self.game.options.items() if isinstance(option.default, bool)]
        while True:
            given = {name: self._rng.random() < SWITCH_PROBABILITY for name in switches}
            try:
                return self.game.rules(given | self._curriculum.random_numbers(self._rng))
            except RulesError:  # Some switches do not go together.
                continue

    def deal(self) -> Position:
        """Return a new deal at its first decision."""
        rng = self._rng
        rules = rng.choice(self._forms)
        state = self.game.start(rules)
        state.next_dealer = rng.randrange(state.seats)
        if standing := self._curriculum.random_standing(rules, rng):
            state.set_standing(standing)
        state.deal(playable_deck(self.game, state, self.game.pack.shuffled(rng.randbytes(32))))
        position = self.game.position(rules)
        position.follow(state)
        if standing and self._for_match:
            position.play_for_match()
        position.refresh()
        return position
