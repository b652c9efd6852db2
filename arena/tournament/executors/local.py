"""The executor whose workers are processes on this machine."""

import logging
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait

from arena.referee.setup import Setup
from arena.tournament.executors.cores import allow_open_files, cores_for, usable_cores
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.supervisor import Supervisor
from arena.tournament.executors.tasks import Outcome, StartupTask, Task, WorkerConfig, trials
from arena.tournament.schedule import pace

FILES_PER_WORKER = 4
OTHER_FILES = 128


class LocalExecutor:
    batch_seconds = pace.SECONDS

    def __init__(
        self,
        setup: Setup,
        workers: int,
        secrets: Sequence[str],
        log: logging.Logger | None,
        account: Account | None = None,
    ) -> None:
        self.size = workers
        self.oversubscribed = workers > usable_cores()
        self._workers = [
            Supervisor(WorkerConfig(setup, secrets, core), log, account=account) for core in cores_for(workers)
        ]
        allow_open_files(FILES_PER_WORKER * workers + OTHER_FILES)

    @property
    def busy(self) -> bool:
        return any(worker.task is not None for worker in self._workers)

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    def trials(self, bots: Sequence[int]) -> list[StartupTask]:
        return trials(bots, self.size)

    def feed(self, next_task: Callable[[], Task | None]) -> None:
        for worker in self._workers:
            if worker.task is None:
                if (task := next_task()) is None:
                    break
                worker.submit(task)
        for worker in self._workers:
            if worker.task is None:
                worker.give_up_turn()

    def collect(self, seconds: float) -> list[Outcome]:
        by_descriptor = {worker.fileno(): worker for worker in self._workers}
        ready = wait(by_descriptor, seconds)
        received = [worker.receive() for descriptor, worker in by_descriptor.items() if descriptor in ready]
        return [outcome for outcome in received if outcome]

    def finish(self) -> list[Outcome]:
        return Supervisor.finish_all(self._workers)

    def close(self) -> None:
        Supervisor.close_all(self._workers)
