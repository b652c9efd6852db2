"""The worker processes in which the bots of all the rooms play. They are started as they are needed."""

import asyncio
from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from arena.apps.play.match import InteractiveMatch
from arena.apps.table.options import OfferedGame, ServerOptions
from arena.games.rules import Rules
from arena.referee.replies import Answers
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.executors.cores import usable_cores
from arena.tournament.table_bots import TableBots

MAX_WORKERS = 64
WAIT_FOR_WORKER_SECONDS = 0.25
"""How long a request waits for a busy worker, which is usually free before a new one would be ready."""
IDLE_SECONDS = 600
ADVICE_TIME_MS = 4000
"""An adviser has its own clock, so that a host's short --time-ms does not spoil the hints."""


@dataclass(eq=False)
class _Worker:
    key: Hashable
    """What the worker's bots are set up for. Only requests with an equal key may use it."""
    bots: TableBots
    busy: bool = True
    last_used: float = 0.0


class WorkerPool:
    """The workers of a server. Bundled bots are stateless, so rooms share them. Any other gets processes per room."""

    def __init__(self, options: ServerOptions) -> None:
        self._options = options
        self._workers: list[_Worker] = []
        self._threads = ThreadPoolExecutor(2 * MAX_WORKERS)
        self._freed = asyncio.Event()
        self._max_workers_per_key = max(usable_cores(), 2)
        """Bundled bots only compute, so starting more workers than cores would slow a busy server further."""

    async def ask(
        self, room: str, offer: OfferedGame, rules: Rules, name: str, seat: int, requests: Sequence[str]
    ) -> Answers:
        shared = offer.bots[name].kind == "bundled"
        setup = Setup(offer.game.name, rules, tuple(offer.bots.values()), self._options.limits)
        key = setup.game, tuple(rules.items()), None if shared else room
        return await self._ask(key, setup, shared, list(offer.bots).index(name), seat, requests)

    async def advise(self, room: str, advisers: tuple[Bot, Bot], match: InteractiveMatch, translated: bool) -> Answers:
        """Ask one of two advisers for the move of the seat whose turn it is."""
        shared = advisers[0].kind == "bundled"
        game = match.game.name
        rules = match.state.rules
        setup = Setup(
            game, rules, advisers, Limits(ADVICE_TIME_MS, sandbox=self._options.limits.sandbox and not shared)
        )
        key = game, tuple(rules.items()), ("advice", advisers[0].name if shared else room)
        seat = 0 if shared else match.state.turn
        return await self._ask(key, setup, shared, int(translated), seat, [match.request(ADVICE_TIME_MS)])

    def stop_idle(self) -> None:
        for worker in [each for each in self._workers if not each.busy and monotonic() - each.last_used > IDLE_SECONDS]:
            self._stop(worker)

    def close(self) -> None:
        for worker in self._workers.copy():
            self._stop(worker)
        self._threads.shutdown()

    async def _ask(
        self, key: Hashable, setup: Setup, shared: bool, bot: int, seat: int, requests: Sequence[str]
    ) -> Answers:
        worker = await self._acquire(key, setup, shared)
        asked = asyncio.get_running_loop().run_in_executor(self._threads, worker.bots.ask, bot, seat, requests)
        asked.add_done_callback(lambda _: self._release(worker))
        answers, log = await asyncio.shield(asked)  # A room that closes must not free a worker that still thinks.
        if answers.failure:
            detail = f"{answers.failure.detail}\n{log[-2000:].decode(errors='replace')}".rstrip()
            self._options.tell(f"{setup.bots[bot].name} faults: {detail}")
        return answers

    async def _acquire(self, key: Hashable, setup: Setup, shared: bool) -> _Worker:
        wait_until = monotonic() + WAIT_FOR_WORKER_SECONDS
        while True:
            suitable = [worker for worker in self._workers if worker.key == key]
            if free := next((worker for worker in suitable if not worker.busy), None):
                free.busy = True
                return free
            overdue = shared and monotonic() > wait_until and len(suitable) < self._max_workers_per_key
            if (overdue or not suitable) and self._free_a_slot():
                self._workers.append(_Worker(key, TableBots(setup, [str(self._options.data.resolve())])))
                return self._workers[-1]
            self._freed.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._freed.wait(), WAIT_FOR_WORKER_SECONDS)

    def _free_a_slot(self) -> bool:
        idle = [worker for worker in self._workers if not worker.busy]
        if len(self._workers) >= MAX_WORKERS and idle:
            self._stop(min(idle, key=lambda worker: worker.last_used))
        return len(self._workers) < MAX_WORKERS

    def _release(self, worker: _Worker) -> None:
        worker.busy = False
        worker.last_used = monotonic()
        self._freed.set()

    def _stop(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        self._threads.submit(worker.bots.close)
