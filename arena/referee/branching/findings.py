"""The plan for how matches are branched, and the findings for one match."""

import msgspec


class BranchPlan(msgspec.Struct, frozen=True):
    scouts: int = 0
    """The number of other decks with which each deal's standing is also played, as far as `last_phase`."""
    last_phase: int = 0
    every_move: bool = False
    """Whether the other bot is asked for every move, and not only until it first differs."""
    with_history: bool = False
    """Whether a branch's processes first follow the whole match up to it, so that they remember what they would."""


class Obstacles(msgspec.Struct, frozen=True):
    """The bots that have shown that branches would not give the same answer as whole matches."""

    faulty: frozenset[int] = frozenset()
    remembering: frozenset[int] = frozenset()
    """The bots that ask for notices, or have answered a request differently outside its match."""

    def __bool__(self) -> bool:
        return bool(self.faulty or self.remembering)

    def __or__(self, other: "Obstacles") -> "Obstacles":
        return Obstacles(self.faulty | other.faulty, self.remembering | other.remembering)


class Difference(msgspec.Struct, array_like=True, gc=False):
    """A move at which the bot that did not hold this seat would have played otherwise, and the playout from there."""

    deal: int
    move: int
    seat: int
    kind: str
    choices: list[int]
    """The moves from there on, beginning with the other bot's."""
    note: str
    worth: float
    """The points that bot 0's move gained over bot 1's, up to the side's next difference."""
    is_last: bool
    weight: int = 1
    """The number of deals with a difference that this one was sampled to represent."""


class KindCount(msgspec.Struct, array_like=True, gc=False):
    """How many decisions of one kind there were, and in how many the bots differed."""

    decisions: int = 0
    different: int = 0


class Findings(msgspec.Struct, array_like=True, gc=False):
    """The findings of a match between bots 0 and 1. Each list of numbers is by side."""

    gains: list[float]
    """What bot 0 gains over bot 1 in this side's place, in the game's `prospects`."""
    tried: list[int]
    """The number of deals in which the other bot was put in the side's place."""
    parted: list[int]
    """The number of those deals in which the bots diverged."""
    asked: list[int]
    """The number of decisions made besides the match's own."""
    kinds: dict[str, KindCount] = {}
    differences: list[Difference] = []
    faulty: list[int] = []
    """In a diff, the bot of each fault outside the match itself. Such a fault loses only the measurement."""

    @classmethod
    def none(cls, sides: int) -> "Findings":
        return cls([0.0] * sides, [0] * sides, [0] * sides, [0] * sides)
