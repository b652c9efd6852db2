"""A champion learns every form of its game at once, from single deals under a mixture of rules."""

from collections.abc import Mapping
from random import Random

from arena.games.parts.playout import Playout
from arena.games.preferans.ai.playout import PreferansPlayout, switches_of
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.sheet import Sheet
from arena.games.registry import find_game
from arena.games.rules import Rules, RulesError
from arena.games.skopa.ai.playout import SkopaPlayout
from arena.games.skopa.rules.kernel import Deal as SkopaDeal
from arena.games.skopa.rules.variants import variant_of

FORMS: dict[str, list[tuple[int, Mapping[str, object]]]] = {
    "skopa": [
        (320, {}),
        (200, {"players": 3}),
        (200, {"players": 4}),
        (30, {"preset": "scopone"}),
        (30, {"preset": "napoletana"}),
        (30, {"preset": "asso"}),
        (30, {"preset": "escoba"}),
    ],
    "preferans": [(450, {}), (450, {"preset": "traditional"})],
}
"""Each form has so many of a thousand deals, and the default comes first. The others have random options."""
RANDOM_FORMS = 2000
SKOPA_DEALS = (2, 3, 4), (2, 3, 4), (2, 6, 4), (2, 18, 4), (3, 3, 4), (3, 12, 4), (4, 3, 4), (4, 9, 4), (4, 10, 0)
"""Random options come with one of these numbers of players, cards in a hand, and cards on the table."""


class Tables:
    """The share `focus` of the deals has the default rules, and the rest come from the mixture."""

    def __init__(self, game: str, seed: int, focus: float = 0.0) -> None:
        self._game = find_game(game)
        self._chance = Random(seed)
        self._focus = focus
        named = [self._game.rules(given) for share, given in FORMS[game] for _ in range(share)]
        copies = RANDOM_FORMS // (1000 - len(named))
        forms = named * copies + [self._random_rules() for _ in range(copies * (1000 - len(named)))]
        self._forms = [(rules, variant_of(rules) if game == "skopa" else switches_of(rules)) for rules in forms]

    def _random_rules(self) -> Rules:
        chance = self._chance
        options = self._game.options
        while True:
            given: dict[str, object] = {
                name: chance.random() < 0.4 for name, option in options.items() if isinstance(option.default, bool)
            }
            if self._game.name == "skopa":
                given |= zip(("players", "hand_size", "table_cards"), chance.choice(SKOPA_DEALS), strict=True)
            else:
                given["kontra"] = chance.randrange(5)
            try:
                return self._game.rules(given)
            except RulesError:
                continue

    def deal(self) -> Playout:
        """Return a new deal at its first decision."""
        rules, code = self._forms[0] if self._chance.random() < self._focus else self._chance.choice(self._forms)
        deck = self._game.pack.shuffled(self._chance.randbytes(32))
        playout: Playout
        if self._game.name == "skopa":
            playout = SkopaPlayout(SkopaDeal(deck, rules["players"], rules["hand_size"], rules["table_cards"], 0, code))
        else:
            sheet = self._sheet(rules)
            deal = PreferansDeal(deck, self._chance.randrange(3), rules)
            playout = PreferansPlayout(deal, sheet, Ledger(*sheet), code)
        playout.look()
        return playout

    def _sheet(self, rules: Rules) -> Sheet:
        """Make up a standing. Supe do not bear on the next deal's points."""
        draw = self._chance.random
        lowest, spread = (-20, 70) if rules["sum_to_zero"] else (1, 50)
        while sum(bula := [lowest + int(spread * draw()) for _ in range(3)]) <= 0:
            pass
        refas = [int(3 * draw() ** 3) for _ in range(3)]
        left = int((3 - max(refas)) * draw()) if rules["limited_refe"] else None
        return Sheet(bula, refas, [[0] * 3] * 3, left)
