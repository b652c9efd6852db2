"""What a worker is asked to do, and the doing of it. Nothing here depends on where the worker runs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from time import monotonic
from typing import NamedTuple

import msgspec

from arena.errors import ArenaError
from arena.match import usage
from arena.match.conduct import Conduct
from arena.match.launch import Launch
from arena.match.pool import Pool
from arena.match.prepare import prepare
from arena.match.process import Answers, Failure
from arena.match.referee import Referee
from arena.protocol import Act, DealEnd, MatchEnd
from arena.schedule.seatings import Layout, Table
from arena.settings import Settings
from arena.store.rows import BlockRows, pack_block
from arena.text import quoted


class Trial(NamedTuple):
    """Build these bots, and start each once."""

    bots: Sequence[int]


class Batch(NamedTuple):
    table: Table
    blocks: Sequence[int]
    cycle: int
    """The number of tables in the schedule."""
    conduct: Mapping[int, Conduct]
    """Of the table's bots, in the run so far."""


class Played(NamedTuple):
    batch: Batch
    blocks: list[BlockRows]
    conduct: dict[int, Conduct]
    """In this batch."""
    disqualified: int | None
    decisions: int
    thinking: dict[int, float]
    seconds: float
    """Not counting the start of processes."""
    core_wait: float
    """How long the bots waited for a core."""


class Retry(NamedTuple):
    """Put one stored request to a fresh process."""

    bot: int
    request: str


Task = Trial | Batch | Retry


class Outcome(NamedTuple):
    result: Played | Answers | None
    logs: dict[int, bytes]


class Workshop:
    """One worker's bots, kept from task to task."""

    def __init__(self, settings: Settings, secrets: Sequence[str]) -> None:
        @cache
        def launch_of(bot: int) -> Launch:
            return prepare(settings.bots[bot], settings, secrets)

        self._settings = settings
        self._layout = Layout.of(settings)
        self._pool = Pool(settings, launch_of)

    def do(self, task: Task) -> Outcome:
        if isinstance(task, Batch):
            return Outcome(self._play(task), self._pool.collect_logs())
        failures = self._pool.start([(bot, 0) for bot in (task.bots if isinstance(task, Trial) else [task.bot])])
        if failures:
            bots = self._settings.bots
            raise ArenaError("\n".join(_cannot_start(bots[slot[0]].name, why) for slot, why in failures.items()))
        return Outcome(self._retry(task) if isinstance(task, Retry) else None, self._pool.collect_logs())

    def close(self) -> Outcome:
        self._pool.close()
        return Outcome(None, self._pool.collect_logs())

    def _retry(self, retry: Retry) -> Answers:
        process = self._pool.process((retry.bot, 0))
        assert not isinstance(process, Failure)
        request = msgspec.json.decode(retry.request, type=Act[msgspec.Raw] | DealEnd[msgspec.Raw] | MatchEnd)
        process.skip_to(request.id)
        return process.exchange([request], self._settings.limits.time_ms)

    def _play(self, batch: Batch) -> Played:
        referee = Referee(self._settings, self._pool, batch.conduct)
        referee.seat((block, self._layout.matches(block, batch.table, batch.cycle)) for block in batch.blocks)
        waits, started = {pid: usage.core_wait(pid) for pid in self._pool.pids()}, monotonic()
        matches = referee.play()
        blocks = [pack_block(list(group)) for _, group in groupby(matches, key=lambda match: match.block)]
        thinking: defaultdict[int, float] = defaultdict(float)
        for match in matches:
            for seat in match.seats:
                thinking[seat.bot] += seat.thinking
        return Played(
            batch,
            blocks,
            {bot: referee.conduct(bot) for bot in batch.table},
            referee.disqualified,
            sum(seat.decisions for match in matches for seat in match.seats),
            dict(thinking),
            monotonic() - started,
            sum(max(usage.core_wait(pid) - before, 0) for pid, before in waits.items()),
        )


def _cannot_start(name: str, failure: Failure) -> str:
    lines = [f"bot {quoted(name)} cannot start: {failure.detail}"]
    if failure.kind == "timeout":
        lines.append('It must answer `hello` with {"id": 0} and a newline, and flush its stdout, within `start_ms`.')
    if failure.reply and not failure.detail.startswith("refused"):
        lines.append(f"The last line on its stdout:\n    {failure.reply}")
    if failure.stderr:
        lines.append("The end of its stderr:\n    " + failure.stderr.replace("\n", "\n    "))
    return "\n".join(lines)
