"""A plan says how matches are branched, and the findings say what came of it for one match."""

import msgspec


class BranchPlan(msgspec.Struct, frozen=True):
    scouts: int = 0
    """Each deal's standing is also played with this many other decks, as far as `last_phase`."""
    last_phase: int = 0
    every_move: bool = False
    """The other bot is asked for every move, and not only until it first differs."""
    with_history: bool = False
    """A branch's processes are first asked for the whole match up to it, so that they remember what they would."""


class Obstacles(msgspec.Struct, frozen=True):
    """These bots have shown that branches would not give the answer of whole matches."""

    faulty: frozenset[int] = frozenset()
    remembering: frozenset[int] = frozenset()
    """These bots ask for notices, or have answered a request differently out of its match."""

    def __bool__(self) -> bool:
        return bool(self.faulty or self.remembering)

    def __or__(self, other: "Obstacles") -> "Obstacles":
        return Obstacles(self.faulty | other.faulty, self.remembering | other.remembering)


class Difference(msgspec.Struct, array_like=True, gc=False):
    """The bot that did not hold this seat would have made another move, and the deal was played out from there."""

    deal: int
    move: int
    seat: int
    kind: str
    choices: list[int]
    """These are the moves from there on, the other bot's own first."""
    note: str
    worth: float
    """The first bot's way led to this many points more than the second's, up to the side's next such difference."""
    is_last: bool
    weight: int = 1
    """It was drawn to stand for this many deals with a difference."""


class KindCount(msgspec.Struct, array_like=True, gc=False):
    decisions: int = 0
    different: int = 0


class Findings(msgspec.Struct, array_like=True, gc=False):
    """The findings of a match between bots 0 and 1. Each list of numbers is by side."""

    gains: list[float]
    """Bot 0 in this side's place does better than bot 1 by this much, in the game's `prospects`."""
    tried: list[int]
    """The other bot was put in the side's place in this many deals."""
    parted: list[int]
    asked: list[int]
    """This many decisions were made besides the match's own."""
    kinds: dict[str, KindCount] = {}
    differences: list[Difference] = []
    faulty: list[int] = []
    """In a diff, a bot is listed for each fault outside the match itself, which cost only what was being measured."""

    @classmethod
    def none(cls, sides: int) -> "Findings":
        return cls([0.0] * sides, [0] * sides, [0] * sides, [0] * sides)
