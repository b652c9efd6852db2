"""How the learning rates and the exploration fade during a training."""

from typing import NamedTuple

from arena.learning.shared import Rates

LAST_RATE = 0.005
MAX_REWIND = 0.25
FULL_REWIND_CORE_SECONDS = 36_000
"""A network that can already play goes back over the root of its training's share of this time, up to MAX_REWIND."""
SHARP_ACTOR_SCALE = 0.5
"""A trained actor has large logits. With steps any larger, its bids swing faster than the critic can follow."""


class Schedule(NamedTuple):
    """The last part of a whole training, in which the learning rates fall in a straight line."""

    share: float
    """At 1 it is the whole, for a network that starts from nothing."""
    actor_scale: float = 1.0

    @classmethod
    def from_weights(cls, core_seconds: float) -> "Schedule":
        """Large steps undo some of what a network knows, and only a long training has the time to gain by that."""
        return cls(min((core_seconds / FULL_REWIND_CORE_SECONDS) ** 0.5, MAX_REWIND), SHARP_ACTOR_SCALE)

    def at(self, done: float) -> tuple[float, Rates]:
        """Return the arguments of `Learner.step`, when this share of the training is done."""
        left = self.share * max(1 - done, 0)
        rate = left + self.share * LAST_RATE
        return 1 - left, Rates(actor=self.actor_scale * rate, critic=rate)


FROM_NOTHING = Schedule(1.0)
FROM_IMITATION = Schedule(0.5)
AGAINST_RIVAL = Schedule(0.3, SHARP_ACTOR_SCALE)
