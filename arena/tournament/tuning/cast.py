"""The bots of a search. The tuned bot takes part once for each set of values that is in play."""

from msgspec.structs import replace

from arena.tournament.settings import Settings
from arena.tournament.tuning.state import CANDIDATES

CENTRE = 0
"""The place of the bot with the best values so far."""
SPARRING = 1
"""The place of its opponent in self-play."""


class Cast:
    """The bots in order: the centre, its sparring partner, any fixed opponents, and the candidates."""

    def __init__(self, settings: Settings) -> None:
        assert settings.tuning
        start = settings.bots[1]
        against = settings.tuning.against
        self.bots = (start, start, *against, *[start] * CANDIDATES)
        matches = settings.matches + settings.tuning.matches_in(1)
        self.settings = replace(settings, bots=self.bots, against=0, matches=matches)
        self.opponents = range(2, 2 + len(against)) or range(SPARRING, SPARRING + 1)
        self.candidates = range(2 + len(against), len(self.bots))
        self.log_names = [*settings.names[:2], *(bot.name for bot in against)]
        self._sides = settings.shape.sides

    def table(self, block: int, opponent: int) -> list[int]:
        """Return the bot on each side. The centre takes the sides in turn."""
        return [CENTRE if side == block % self._sides else opponent for side in range(self._sides)]

    def log_of(self, bot: int) -> int:
        return CENTRE if bot in self.candidates else bot
