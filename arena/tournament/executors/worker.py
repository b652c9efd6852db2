"""The worker process, which does one task after another and keeps its bots from task to task.

Nothing here depends on whether it runs beside the runner or on a cluster.
"""

import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from itertools import groupby
from multiprocessing.connection import Connection
from time import monotonic
from typing import TypeVar

import msgspec

from arena.core.errors import ArenaError, BotError, Unavailable
from arena.core.protocol import Act, DealEnd, JudgeRequest, MatchEnd
from arena.core.text import quoted
from arena.referee import usage
from arena.referee.batching import BatchOverrun
from arena.referee.botlog import BotLog
from arena.referee.branching import candidates, twins
from arena.referee.branching.alternatives import gains_of
from arena.referee.branching.differences import find_differences
from arena.referee.branching.findings import BranchPlan, Findings, Obstacles
from arena.referee.branching.gains import BranchResult, branch_out
from arena.referee.branching.lines import BranchContext
from arena.referee.branching.probe import Prober, ProbeResult
from arena.referee.check.advice import missing_package_advice
from arena.referee.failures import Cause, Failure
from arena.referee.isolation import Isolation, running
from arena.referee.launch.prepare import prepare
from arena.referee.live_match import LiveMatch
from arena.referee.pool import BotPool, Slot
from arena.referee.referee import Referee
from arena.referee.setup import TRUST_ADVICE, Bot
from arena.tournament.executors.cores import allow_open_files, pin_to_core
from arena.tournament.executors.tasks import (
    BUILT,
    Batch,
    BatchResult,
    Check,
    Outcome,
    PlayOut,
    PlayOutResult,
    Probe,
    Query,
    QueryResult,
    ScoreCandidates,
    StartupResult,
    StartupTask,
    Task,
    WorkerConfig,
)
from arena.tournament.executors.turns import Turns
from arena.tournament.schedule.pace import MAX_BLOCKS_AT_ONCE
from arena.tournament.store.rows import pack_block

# A process holds one seat in each block, so more blocks at once than `in_flight` would only crowd the cache.
MIN_BLOCKS_AT_ONCE = 16
OPEN_FILES = 1024

ResultT = TypeVar("ResultT")

_decode_request = msgspec.json.Decoder(
    Act[msgspec.Raw] | JudgeRequest[msgspec.Raw] | DealEnd[msgspec.Raw] | MatchEnd
).decode
_log = logging.getLogger(__name__)


class TaskRunner:
    def __init__(self, config: WorkerConfig, turns: Turns) -> None:
        self._turns = turns
        self._setup = config.setup
        self._secrets = config.secrets
        self._core = config.core
        self._launch_of = cache(lambda bot: prepare(self._setup.bots[bot], self._setup, self._secrets))
        self._pool = BotPool(self._setup, self._launch_of, forks=config.forks)

    def do(self, task: Task) -> Outcome:
        match task:
            case Batch():
                return Outcome(self._play(task), self._pool.collect_logs())
            case Query():
                return Outcome(self._query(task), self._pool.collect_logs())
            case StartupTask():
                return Outcome(self._try(task), self._pool.collect_logs())
            case Probe():
                return Outcome(self._retrying_overruns(partial(self._probe, task)), self._pool.collect_logs())
            case ScoreCandidates():
                return Outcome(
                    self._retrying_overruns(partial(self._score_candidates, task)), self._pool.collect_logs()
                )
            case PlayOut():
                play_out = partial(gains_of, self._setup, self._pool, task.seed, task.player, task.matches)
                gains = self._retrying_overruns(play_out)
                return Outcome(PlayOutResult(task.ticket, gains), self._pool.collect_logs())
            case Check():
                from arena.referee.check.run import check

                log = BotLog(self._setup.limits.log_mb)
                found = check(task.forms, self._secrets, log, lambda: _log.info(BUILT), self._turns.pause)
                return Outcome(found, {0: log.collect()})

    def close(self) -> Outcome:
        self._pool.close()
        return Outcome(None, self._pool.collect_logs())

    def _retrying_overruns(self, play: Callable[[], ResultT]) -> ResultT:
        """Play, and start over after a BatchOverrun, with processes that have not seen the cards."""
        while True:
            try:
                return play()
            except BatchOverrun:
                self._pool.end(self._pool.running())

    def _probe(self, task: Probe) -> ProbeResult:
        return Prober(self._setup, self._pool, task.seed, task.tables).probe(task.parting_below)

    def _play(self, batch: Batch) -> BatchResult:
        self._pin_to_core()
        self._turns.pause(at_once=True)  # Its last turn may have been given up while it had no task.
        played = BatchResult.empty_for(batch)
        if batch.isolated:
            wave = MAX_BLOCKS_AT_ONCE  # Each wave starts its processes anew, so it is as large as can be.
        else:
            wave = min(max(self._setup.limits.in_flight, MIN_BLOCKS_AT_ONCE), MAX_BLOCKS_AT_ONCE)
        for start in range(0, len(batch.blocks), wave):
            if not played.disqualified:
                self._retrying_overruns(partial(self._play_at_once, batch.blocks[start : start + wave], played))
        played.running = self._pool.running()
        _log.debug("played %d blocks from block %d in %.2f s", len(played.blocks), batch.blocks[0], played.seconds)
        return played

    def _play_at_once(self, blocks: Sequence[int], played: BatchResult) -> None:
        batch = played.batch
        referee = Referee(self._setup, self._pool, batch.seed, batch.discipline.after(played.conduct))
        tables = batch.table_of
        seatings = {block: batch.rota.seatings(block, tables[block]) for block in blocks}
        referee.seat(seatings, batch.deck_seed, twins.match_type if batch.shares_opponent else None)
        bots = self._setup.bots
        untrusted = {
            bot: bots[bot].fingerprint for bot in batch.table if batch.isolated and bots[bot].kind != "bundled"
        }
        if not untrusted:
            referee.start_processes()
        waits = {pid: usage.core_wait(pid) for pid in self._pool.pids_of(batch.table)}
        started = self._clock()
        if untrusted:
            with closing(Isolation(self._pool, untrusted, self._turns.pause, self._clock)) as isolation:
                matches = referee.play_isolated(isolation)
            played.starting += isolation.seconds
            started += isolation.seconds
        else:
            matches = referee.play()
        obstacles = {}
        if batch.shares_opponent and not referee.disqualified:
            obstacles = twins.play_twins(referee, self._aside(batch.seed), self._pool, matches, batch.table[-1])
            matches = referee.finished()
        if batch.branching:
            found = self._branch(matches, batch.seed, batch.branching, bool(referee.disqualified))
            played.blocks += [
                pack_block([match], False, batch.worst_deals, own.findings, own.obstacles)
                for match, own in zip(matches, found, strict=True)
            ]
            played.decisions += sum(sum(own.findings.asked) for own in found)
        else:
            blocks_played = groupby(matches, lambda each: each.dealer)
            played.blocks += [
                pack_block(list(group), batch.luck, batch.worst_deals, obstacles=obstacles.get(dealer.block))
                for dealer, group in blocks_played
            ]
        played.conduct = {bot: conduct.plus(referee.conduct(bot)) for bot, conduct in played.conduct.items()}
        played.disqualified = referee.disqualified
        for match in matches:
            for seat in match.seats:
                played.thinking[seat.bot] += seat.thinking
                played.decisions += seat.decisions
        played.seconds += self._clock() - started
        played.core_wait += sum(max(usage.core_wait(pid) - before, 0) for pid, before in waits.items())

    def _clock(self) -> float:
        """Return a time that stands still while the worker waits for its turn."""
        return monotonic() - self._turns.waited

    def _branch(self, matches: Sequence[LiveMatch], seed: int, plan: BranchPlan, cancelled: bool) -> list[BranchResult]:
        if cancelled:
            return [BranchResult(Findings.none(len(match.state.scores())), Obstacles()) for match in matches]
        context = self._aside(seed)
        if plan.every_move:
            return find_differences(context, self._pool, matches, plan)
        return branch_out(context, matches, plan)

    def _aside(self, seed: int) -> BranchContext:
        """Return a context for play outside the schedule, whose faults count against nobody."""
        return BranchContext(self._setup, seed, Referee(self._setup, self._pool, seed, None))

    def _score_candidates(self, task: ScoreCandidates) -> candidates.CandidateScores:
        self._pin_to_core()
        for bot, options in task.options.items():
            self._pool.give_options(bot, options)
        return candidates.score(self._setup, self._pool, task.seed, task.field, task.tables)

    def _pin_to_core(self) -> None:
        """Pin the worker and its bots to their core. This waits until play begins, so that builds have every core."""
        pin_to_core(self._core)
        self._core = None

    def _query(self, query: Query) -> QueryResult:
        """Send a query's requests to its bot. Notices that the bot does not want are left out, and have no reply."""
        slot = Slot(query.bot, query.seat)
        process = self._pool.process(slot)
        if isinstance(process, Failure):
            raise _cannot_start(self._setup.bots[query.bot], process)
        wants = self._pool.wants[query.bot]
        requests = [
            request
            for request in map(_decode_request, query.requests)
            if isinstance(request, Act) or request.__struct_config__.tag in wants
        ]
        process.skip_to(requests[0].id if requests else 0)
        bank_ms = max((request.bank_ms or 0 for request in requests if isinstance(request, Act)), default=0)
        answers = process.exchange(requests, self._setup.time_ms_of(query.bot), bank_ms)
        if answers.failure:
            self._pool.discard(slot)
        return QueryResult(query.ticket, answers)

    def _try(self, trial: StartupTask) -> StartupResult:
        bots = self._setup.bots
        errors = dict[int, BotError]()
        for bot in trial.bots:
            try:
                self._launch_of(bot)
            except ArenaError as error:
                if not bots[bot].optional or isinstance(error, Unavailable):
                    raise
                errors[bot] = error if isinstance(error, BotError) else BotError(str(error))
        # A league's entry may live only behind its gate.
        entries = [bot for bot in trial.bots if bots[bot].by_content]
        with running([bots[bot].fingerprint for bot in entries]):
            failures = self._pool.start([Slot(bot) for bot in trial.bots if bot not in errors])
            self._pool.end(entries)
        errors |= {slot.bot: _cannot_start(bots[slot.bot], failure) for slot, failure in failures.items()}
        if fatal := [error for bot, error in errors.items() if not bots[bot].optional]:
            first, *others = fatal
            raise BotError(first.problem, "\n".join(filter(None, [first.output, *map(str, others)])))
        return StartupResult(errors)


def _cannot_start(bot: Bot, failure: Failure) -> BotError:
    lines = []
    if failure.kind == "timeout":
        lines.append('It must answer `hello` with {"id": 0} and a newline, and flush its stdout, within `start_ms`.')
    if failure.reply and failure.cause is not Cause.REFUSED:
        lines.append(f"The last line on its stdout:\n    {failure.reply}")
    if failure.stderr:
        lines.append("The end of its stderr:\n    " + failure.stderr.replace("\n", "\n    "))
    if advice := missing_package_advice(failure.stderr):
        lines.append(advice)
    if bot.untrusted:
        lines.append(TRUST_ADVICE)
    return BotError(f"bot {quoted(bot.name)} cannot start: {failure.detail}", "\n".join(lines))


class _PipeHandler(logging.Handler):
    """A handler on the worker's own pipe, because a shared queue stays locked for ever if a worker is killed."""

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        record.msg = self.format(record)
        record.args = None
        record.exc_info = None
        with suppress(OSError):
            self._pipe.send(record)


def serve(tasks: Connection, log: Connection) -> None:
    """Do the tasks that come, until None comes or the supervisor has gone."""
    logging.basicConfig(level=logging.DEBUG, format="%(message)s", handlers=[_PipeHandler(log)])
    allow_open_files(OPEN_FILES)
    if sys.platform == "linux":
        with suppress(OSError):
            # Without this, a bot that flushes every line would lose its core to this process at every line.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    try:
        config: WorkerConfig = tasks.recv()
        runner = TaskRunner(config, Turns(tasks if config.takes_turns else None))
        # Matches in flight are many small objects that live for one batch; looking for cycles in them is wasted.
        gc.freeze()
        gc.disable()
        while (task := tasks.recv()) is not None:
            try:
                tasks.send(runner.do(task))
            except ArenaError as error:
                tasks.send(error)
            gc.collect()
        tasks.send(runner.close())
    except (EOFError, ConnectionError):
        pass
    except Exception:
        _log.exception("the worker failed")
