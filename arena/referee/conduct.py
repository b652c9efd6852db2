"""Disqualification: a bot is out once it has faulted often enough, and in too large a share of its matches."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

MIN_FAULTS = 10


class FaultCount(NamedTuple):
    """The numbers of a bot's faults and of its matches."""

    faults: int = 0
    matches: int = 0
    """A match counts once the bot has answered or faulted in it."""

    def plus(self, other: "FaultCount") -> "FaultCount":
        return FaultCount(self.faults + other.faults, self.matches + other.matches)


class FaultLedger(NamedTuple):
    """An immutable record of each bot's faults so far, and of the bots that are disqualified."""

    conduct: Mapping[int, FaultCount]
    disqualified: frozenset[int] = frozenset()
    tolerated: int = 10
    """The tolerated fault rate is one fault in `tolerated` matches."""

    def after(self, more: Mapping[int, FaultCount], disqualified: Collection[int] = ()) -> "FaultLedger":
        """Add the conduct of more matches, and the bots that were `disqualified` while those were played."""
        totals = {bot: self.conduct.get(bot, FaultCount()).plus(own) for bot, own in more.items()}
        too_faulty = [
            bot
            for bot, total in totals.items()
            if total.faults >= MIN_FAULTS and total.faults * self.tolerated > total.matches
        ]
        return FaultLedger(
            {**self.conduct, **totals}, self.disqualified.union(too_faulty, disqualified), self.tolerated
        )

    def of(self, bots: Iterable[int]) -> "FaultLedger":
        """Return the part that concerns these bots."""
        conduct = {bot: self.conduct.get(bot, FaultCount()) for bot in bots}
        return FaultLedger(conduct, self.disqualified.intersection(conduct), self.tolerated)
