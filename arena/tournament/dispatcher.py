"""The loop that plays a job to its end, handing batches to the workers and their results to the job."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from arena.core.text import counted, quoted
from arena.tournament.edits import EditWatch
from arena.tournament.executors.executor import Executor
from arena.tournament.executors.start import outcomes
from arena.tournament.executors.tasks import Batch, BatchResult, Outcome
from arena.tournament.labels import run_labels
from arena.tournament.schedule.pace import Pace
from arena.tournament.watcher import Watcher

if TYPE_CHECKING:
    from arena.tournament.jobs import Job

OVERLOAD_SHARE = 0.3
"""The share of playing time spent waiting for a core above which the machine counts as overloaded."""
OVERLOAD_SECONDS = 4.0
"""The seconds of play over which that share is measured."""


class Dispatcher:
    def __init__(self, job: "Job", executor: Executor, watcher: Watcher, log: logging.Logger) -> None:
        self._job = job
        self._executor = executor
        self._watcher = watcher
        self._log = log
        self._pace = Pace(executor.batch_seconds)
        self._edits = EditWatch(job.settings, watcher, job.note_edit)
        self._in_play = 0
        self._block_matches = job.rota.shape.block_matches
        self._total = job.done + job.left * self._block_matches
        self._seconds = 0.0
        self._core_wait = 0.0
        self._may_warn_of_load = not executor.oversubscribed

    def play(self, trials: Iterable[Outcome]) -> None:
        """Play the job until it is done or interrupted. The outcomes of the `trials` begin the bots' logs."""
        job = self._job
        self._log.info("playing %s", counted(self._total - job.done, "match"))
        self._watcher.total_is_budget |= job.settings.until_enough
        self._watcher.begin(job.folder, self._executor.size)
        self._watcher.progress(job.done, self._total, job.test)
        for outcome in trials:
            self._keep(outcome)
        for outcome in outcomes(self._executor, self._next_batch, self._watcher, job.is_abandoned):
            self._keep(outcome)
            if job.decided:
                break
        self._edits.look()
        if self._watcher.interrupted:
            self._log.info("interrupted")
            return
        job.finish()
        if not self._executor.busy:
            for outcome in self._executor.finish():
                self._keep(outcome)
        self._log.info("finished")

    def _next_batch(self) -> Batch | None:
        job = self._job
        taken = job.take(lambda table: self._pace.size(table, job.horizon, self._in_play, self._executor.size))
        if taken is None:
            return None
        self._in_play += len(taken.numbers)
        settings = job.settings
        discipline = job.discipline.of(taken.table)
        return Batch(
            taken.table,
            taken.numbers,
            job.rota,
            settings.seed,
            settings.luck,
            discipline,
            job.isolated,
            settings.branching,
            settings.worst_deals,
            job.deck_seed,
            settings.shares_opponents,
            taken.tables,
        )

    def _keep(self, outcome: Outcome) -> None:
        job = self._job
        played = outcome.result
        for bot in job.logs.append(outcome.logs):
            self._watcher.warn(
                f"the log of bot {quoted(run_labels(job.settings)[bot])} has reached its limit of "
                f"{job.settings.limits.log_mb:,} MiB, so it keeps only its start and its end. {job.more_log}"
            )
        if not isinstance(played, BatchResult):
            return
        blocks = len(played.batch.blocks)
        before = job.discipline
        self._in_play -= blocks
        job.discipline = before.after(played.conduct, played.disqualified)
        for bot in sorted(job.discipline.disqualified - before.disqualified):
            self._drop(bot)
        if played.blocks and not played.disqualified:
            blocks_of = Counter(bot for table in played.batch.tables for bot in table)
            self._pace.learn(blocks, played.seconds, played.decisions, played.thinking, played.starting, blocks_of)
        job.note(played)
        self._executor.feed(self._next_batch)  # This comes first, so that no worker waits for the disk.
        self._edits.look_if_due()
        job.keep(played.batch, played.blocks)
        if played.blocks or not job.isolated:  # An isolated batch that was lost is played again on other cards.
            self._total -= blocks * self._block_matches - sum(rows.matches for rows in played.blocks)
        self._watcher.progress(job.done, self._total, job.test)
        self._watch_load(played)

    def _drop(self, bot: int) -> None:
        job = self._job
        self._total -= job.drop(bot) * self._block_matches
        conduct = job.discipline.conduct[bot]
        name = quoted(run_labels(job.settings)[bot])
        message = f"bot {name} is disqualified: {conduct.faults} faults in {counted(conduct.matches, 'match')}."
        self._log.warning("%s", message)
        self._watcher.warn(message)

    def _watch_load(self, played: BatchResult) -> None:
        self._seconds += played.seconds
        self._core_wait += played.core_wait
        if self._seconds < OVERLOAD_SECONDS:
            return
        if self._may_warn_of_load and self._core_wait > OVERLOAD_SHARE * self._seconds:
            self._may_warn_of_load = False
            self._watcher.warn(
                "the machine is overloaded: the bots often wait for a core. "
                "The clocks stay fair, but thinking times below 10 ms will read high."
            )
        self._seconds = 0.0
        self._core_wait = 0.0
