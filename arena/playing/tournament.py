"""Playing a course to its end: batches out, results in."""

import logging
from typing import TYPE_CHECKING

from arena.executors.api import Executor
from arena.executors.cores import usable_cores
from arena.executors.local import LocalExecutor
from arena.executors.tasks import Batch, Outcome, Played
from arena.playing.crew import outcomes
from arena.playing.watcher import Watcher
from arena.schedule.pace import Pace
from arena.schedule.seatings import Layout
from arena.store.logs import append_bot_logs
from arena.text import counted, quoted

if TYPE_CHECKING:
    from arena.playing.course import Course

OVERLOAD_SHARE, OVERLOAD_SECONDS = 0.3, 4.0

_log = logging.getLogger(__name__)


class Tournament:
    def __init__(self, course: "Course", executor: Executor, watcher: Watcher) -> None:
        self._course, self._executor, self._watcher = course, executor, watcher
        self._pace = Pace()
        self._in_play = 0
        self._block_matches = Layout.of(course.settings).block_matches
        self._total = course.done + course.left * self._block_matches
        self._seconds = self._core_wait = 0.0
        self._may_warn_of_load = executor.size <= usable_cores() or not isinstance(executor, LocalExecutor)

    def play(self, trials: list[Outcome]) -> None:
        course = self._course
        _log.info("playing %s", counted(self._total - course.done, "match"))
        self._watcher.begin(course.store.folder, self._executor.size)
        self._watcher.progress(course.done, self._total, course.evidence)
        for outcome in trials:
            self._keep(outcome)
        for outcome in outcomes(self._executor, self._next_batch, self._watcher):
            self._keep(outcome)
            if course.decided:
                break
        if self._watcher.interrupted:
            _log.info("interrupted")
            return
        course.finish()
        if not self._executor.busy:
            for outcome in self._executor.finish():
                self._keep(outcome)
        _log.info("finished")

    def _next_batch(self) -> Batch | None:
        course = self._course
        taken = course.take(lambda table: self._pace.size(table, course.horizon, self._in_play, self._executor.size))
        if taken is None:
            return None
        table, blocks = taken
        self._in_play += len(blocks)
        return Batch(table, blocks, course.cycle, {bot: course.conduct[bot] for bot in table}, course.tolerated)

    def _keep(self, outcome: Outcome) -> None:
        course = self._course
        append_bot_logs(course.log_folder, course.settings, outcome.logs)
        played = outcome.result
        if not isinstance(played, Played):
            return
        table, blocks = played.batch.table, len(played.batch.blocks)
        self._in_play -= blocks
        for bot in table:
            course.conduct[bot] = course.conduct[bot].plus(played.conduct[bot])
            if bot not in course.disqualified and (
                bot == played.disqualified or course.conduct[bot].exceeds(course.tolerated)
            ):
                self._disqualify(bot)
        if played.disqualified is None:
            self._pace.learn(blocks, played.seconds, played.decisions, played.thinking)
        self._executor.feed(self._next_batch)  # So that no worker waits for the disk.
        course.keep(table, played.blocks)
        self._total -= blocks * self._block_matches - sum(rows.block[1] for rows in played.blocks)
        self._watcher.progress(course.done, self._total, course.evidence)
        self._watch_load(played)

    def _disqualify(self, bot: int) -> None:
        course = self._course
        course.disqualified.add(bot)
        self._total -= course.drop(bot) * self._block_matches
        faults, matches = course.conduct[bot]
        name = course.settings.bots[bot].name
        message = f"bot {quoted(name)} is disqualified: {faults} faults in {counted(matches, 'match')}."
        _log.warning("%s", message)
        self._watcher.warn(message)

    def _watch_load(self, played: Played) -> None:
        self._seconds += played.seconds
        self._core_wait += played.core_wait
        if self._seconds < OVERLOAD_SECONDS:
            return
        if self._may_warn_of_load and self._core_wait > OVERLOAD_SHARE * self._seconds:
            self._may_warn_of_load = False
            self._watcher.warn(
                "the machine is overloaded: the bots often wait for a core. "
                "The clocks stay fair, but thinking times will read high."
            )
        self._seconds = self._core_wait = 0.0
