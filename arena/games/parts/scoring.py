"""A game's scoring says how the results of its matches are rated and summed up in a report."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from arena.games.dealer import Dealer
from arena.games.parts.style import Style
from arena.games.rules import Rules
from arena.games.state import State


class Figure(NamedTuple):
    """A report shows each of a game's own figures as a column of a table."""

    table: str
    key: str
    title: str
    value: float | None
    decimals: int = 2


class Breakdown(NamedTuple):
    """A breakdown splits a bot's points into named parts that add up to them."""

    title: str
    parts: dict[str, float]


class Luck(NamedTuple):
    """Luck is what the cards gave the first of two sides, beyond the average. Its mean is zero for any bots."""

    points: float = 0.0
    """These are the points that the cards added to the first side's lead in the final score."""
    result: float = 0.0
    """This is what the cards added to the first side's probability of winning."""


class Scoring:
    """By default bots are ranked by Elo, and a report has no figures of the game's own."""

    ranked_by: Literal["elo", "score"] = "elo"
    """Only a game whose scores sum to zero can be ranked by score."""
    counters: tuple[str, ...] = ()
    """The counters are stored by index for each side of each match, so a new one may come only with a new rule."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @property
    def swing(self) -> float:
        """The swing is a large but plausible gap between two bots' mean scores in one block."""
        return 10.0

    @property
    def deal_swing(self) -> float:
        """This is a large but plausible change that one other move makes to a side's lead in a deal."""
        return 3.0

    @property
    def measures_luck(self) -> bool:
        """Luck is measured only under rules where it narrows the intervals by enough to be worth its time."""
        return False

    @property
    def branches_below(self) -> float | None:
        """Branching pays while two bots differ in less than this share of a side's deals. None means that it cannot."""
        return None

    def leads(self, state: State) -> list[float]:
        """Return by how many points each side is ahead, between deals."""
        scores = state.scores()
        return [own - (sum(scores) - own) / (len(scores) - 1) for own in scores]

    def prospects(self, state: State) -> list[float]:
        """Return what each side can expect from the match among equal players, between deals.

        That is its final score in a game ranked by score, and else its share of the results against the other sides.
        A game that branches must look ahead here; otherwise only a finished match is asked about.
        """
        if self.ranked_by == "score":
            return list(map(float, state.scores()))
        return shares(state.ranking_scores(), lambda lead: (lead > 0) + (lead == 0) / 2)

    def variance_to_come(self, state: State) -> float:
        """Return by what variance the rest of the match will change one side's lead over another, between deals."""
        return 0.0 if state.over else self.swing**2

    def deal_facts(self, state: State) -> dict[str, object]:
        """Return what an export says of the deal that has just been scored, besides its points. Lists are by seat."""
        return {}

    def forfeit_score(self, played: int) -> int:
        """Return what a forfeited match counts in the mean score."""
        return 0

    def figures(self, totals: Mapping[str, int], matches: int, deals: int) -> list[Figure]:
        """Return one bot's figures, from its counters summed over its matches."""
        return []

    def breakdown(self, figures: Mapping[str, float | None]) -> Breakdown | None:
        """Say where a bot's points came from, given its figures by key."""
        return None

    def style(self) -> Style:
        return Style()

    def luck(self, dealer: Dealer, choices: Sequence[int]) -> Luck:
        """Measure the luck of the match in which these indices in `legal` were chosen."""
        return Luck()


def ratio(total: float, count: float) -> float | None:
    return total / count if count else None


def shares(scores: Sequence[float], win_probability: Callable[[float], float]) -> list[float]:
    """Return each side's mean probability of ending above another, given that probability as a function of the lead."""
    # The half is what each side gets against itself.
    return [(sum(win_probability(own - other) for other in scores) - 0.5) / (len(scores) - 1) for own in scores]
