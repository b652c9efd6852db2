"""One session of `arena train`: the training loop, with periodic checkpoints and evaluations."""

from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from arena.apps.library import Interrupted, Run
from arena.apps.train import folder as files
from arena.apps.train.bot_files import keep_format_1, write_bot
from arena.apps.train.plan import DEFAULT_MINUTES, Plan
from arena.apps.train.rating import plot, rating_line, rating_of
from arena.apps.train.teachers import MIN_EXAMPLES, played_examples
from arena.apps.train.trials import Trials, require_few_faults
from arena.core.errors import ArenaError
from arena.core.files import write_atomically
from arena.core.text import counted, printable, quoted
from arena.games.registry import find_game
from arena.learning.examples import Examples
from arena.learning.learner import Learner
from arena.learning.schedule import FROM_IMITATION, FROM_NOTHING, Schedule
from arena.learning.shared import Rates
from arena.learning.weights import Arrays
from arena.tournament.store.reader import RunReader
from arena.tournament.watcher import Watcher

SAVE_SECONDS = 30
RATINGS_PER_SESSION = 8
"""A short session has fewer, since ratings are at least SAVE_SECONDS apart."""
RATING_SHARE = 0.007
LAST_RATING_SHARE = 0.025
IMITATION_SHARE = 0.2
"""These are the shares of a session's time for each rating, for the last, and for imitation at most."""
MIGRATION_SHARE = 0.1
MIGRATION_SECONDS = 1, 90
"""A bot of format 1 is watched, and then imitated, for this share of the time that it trained, within these bounds."""
IMITATION_EPOCHS = 8
IMITATION_BATCH = 512
MIN_IMITATION_STEPS = 100
MAX_HELD_OUT = 5000
CRITIC_STEPS = 300
"""After an imitation, the critic learns alone for at most this number of steps, lest it mislead the actor."""


class Session:
    """A session of self-play. Its methods raise Interrupted once the watcher says so."""

    def __init__(self, folder: Path, plan: Plan, learner: Learner, workers: int, watcher: Watcher) -> None:
        self.folder = folder
        self.plan = plan
        self.training = plan.training
        self.game = find_game(self.training.game)
        self.learner = learner
        self.watcher = watcher
        self.trials = Trials(self.training, workers, watcher)
        self.length = max(self.training.planned_seconds - self.training.seconds, 0)
        """This is 0 if only the last measurement is missing."""
        self.measured_length = self.length or min(self.training.planned_seconds, 60 * DEFAULT_MINUTES)
        self._started = monotonic() - self.training.seconds

    def train(self) -> None:
        """Train until the planned time is spent. The last rating comes after that."""
        training = self.training
        arrays = self.plan.arrays
        if training.format == 1:
            arrays = self._migrated()
        elif self.plan.examples:
            arrays = self._imitation_with_critic(self.plan.examples, IMITATION_SHARE * self.length)
        self.learner.play(arrays, None if training.all_rules else training.rules)
        self.save()
        schedule = self._schedule()
        parts = max(min(int(self.length / SAVE_SECONDS), RATINGS_PER_SESSION), 1)
        for parts_left in reversed(range(parts)):
            if self.length:
                self.learn(schedule, training.planned_seconds - self.length * parts_left / parts)
            seconds = RATING_SHARE * self.length if parts_left else LAST_RATING_SHARE * self.measured_length
            with self.trials.against_opponent(self.folder, seconds) as run:
                self.note_rating(run.report())

    def clock(self) -> float:
        """Return the seconds of all the sessions so far. A slow opponent's trials cannot use up the time to learn."""
        return monotonic() - self._started - self.trials.overrun

    def learn(self, schedule: Schedule, until: float) -> None:
        """Take at least one step of the learner's present task, and go on until this second. Save now and then."""
        training = self.training
        training.exploitation = None
        saved_at = self.clock()
        while True:
            span = max(training.planned_seconds - training.schedule_start, 1)
            training.steps += self.learner.step(*schedule.at((self.clock() - training.schedule_start) / span))
            is_done = self.clock() >= until or self.watcher.interrupted
            if is_done or self.clock() > saved_at + SAVE_SECONDS:
                self.save()
                saved_at = self.clock()
            if is_done:
                self._stop_if_asked()
                return

    def imitate(self, arrays: Arrays, examples: Examples, seconds: float, rate: float) -> Arrays:
        """Return these weights fitted to some examples, within some seconds."""
        held_out = min(examples.size // 10, MAX_HELD_OUT)
        self.learner.imitate(arrays, examples.picked(np.arange(held_out, examples.size)), IMITATION_BATCH)
        steps = max(IMITATION_EPOCHS * examples.size // IMITATION_BATCH, MIN_IMITATION_STEPS)
        started = self.clock()
        for step in range(steps):
            done = max(step / steps, (self.clock() - started) / seconds)
            if done >= 1:
                break
            self._stop_if_asked()
            self.learner.step(done, Rates(actor=rate * (1 - done), critic=0))
        self.training.agreement = self.learner.agreement(examples.picked(np.arange(held_out)))
        self.watcher.tell(
            f"Imitated {counted(examples.size - held_out, 'choice')}. "
            f"In {held_out:,} others, the imitation agrees {self.training.agreement:.1%} of the time."
        )
        return self.learner.arrays()

    def examples_in(self, run: Run, bot: int, seconds: float) -> Examples:
        """Return the choices of a trial's first or second bot."""
        with RunReader(run.folder) as stored:
            examples = played_examples(stored.records(), stored.settings.names[bot], self.game, seconds)
        if not examples.size:
            raise ArenaError("the bot to imitate made no choice of its own. `arena check` may show why.")
        return examples

    def note_rating(self, report: dict[str, Any]) -> None:
        ratings = self.training.ratings
        ratings.append(rating_of(report, self.training))
        self.watcher.tell(rating_line(ratings[-1]))
        for fault in report["first_faults"][:1]:
            self.watcher.warn(f"that rating has forfeits. {quoted(fault['bot'])} faulted: {fault['detail']}")
        write_atomically(self.folder / files.PLOT, plot(ratings).encode())
        self.save()

    def save(self) -> None:
        arrays = self.learner.arrays()
        self.training.seconds = self.clock()
        files.save(self.folder, self.training, arrays)
        write_bot(self.folder, self.training, arrays)

    def _schedule(self) -> Schedule:
        training = self.training
        if training.imitated:
            return FROM_IMITATION
        if training.started_from:
            return Schedule.from_weights(training.planned_seconds * self.learner.workers)
        return FROM_NOTHING

    def _migrated(self) -> Arrays:
        """Return a network that imitates the folder's bot of format 1. This does not count towards the session."""
        training = self.training
        kept = keep_format_1(self.folder)
        self.watcher.tell(printable(f"This bot is from an older release, and is kept as it was in {kept}."))
        self.watcher.tell(
            "A new network will imitate it, and a new bot.py and bot.yaml will take the place of its own."
        )
        seconds = float(np.clip(MIGRATION_SHARE * training.seconds, *MIGRATION_SECONDS))
        seen: list[Examples] = []
        while sum(each.size for each in seen) < MIN_EXAMPLES:
            with self.trials.against_itself(kept, seconds) as run:
                require_few_faults(run.report())
                seen.append(self.examples_in(run, 0, seconds))
        arrays = self._imitation_with_critic(Examples.joined(seen), seconds)
        training.format = files.FORMAT
        training.imitated = f"its own bot of format 1 in {kept.resolve()}"
        training.planned_seconds = self.clock() + self.length
        return arrays

    def _imitation_with_critic(self, examples: Examples, seconds: float) -> Arrays:
        self.learner.play(self.imitate(self.plan.arrays, examples, seconds, 1.0), self.training.rules)
        deadline = self.clock() + seconds / 2
        for _ in range(CRITIC_STEPS):
            if self.clock() > deadline or self.watcher.interrupted:
                break
            self.training.steps += self.learner.step(1, Rates(actor=0, critic=1))
        self.training.schedule_start = self.clock()
        return self.learner.arrays()

    def _stop_if_asked(self) -> None:
        if self.watcher.interrupted:
            raise Interrupted(None)
