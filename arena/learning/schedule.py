"""How the learning rates and the exploration fade during a training."""

from typing import NamedTuple

from arena.learning.shared import Rates

LAST_RATE = 0.005


class Schedule(NamedTuple):
    """The learning rates fall in a straight line. A network that can already play begins further on."""

    first_progress: float
    first_rates: Rates

    def at(self, done: float) -> tuple[float, Rates]:
        """Return the arguments of `Learner.step`, when this share of the training is done."""
        left = max(1 - done, 0)
        rates = Rates(*(rate * (left + LAST_RATE) for rate in self.first_rates))
        return 1 - (1 - self.first_progress) * left, rates


FROM_NOTHING = Schedule(0.0, Rates(actor=1.0, critic=1.0))
FROM_IMITATION = Schedule(0.5, Rates(actor=0.5, critic=0.5))
FROM_WEIGHTS = Schedule(0.9, Rates(actor=0.1, critic=0.1))
AGAINST_RIVAL = Schedule(0.8, Rates(actor=0.2, critic=0.3))
