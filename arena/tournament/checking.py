"""Check a bot in a worker process, so that the check leaves its caller's processes alone."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from arena.referee.check.checklist import Checklist
from arena.referee.launch.probe import require_sandbox_for
from arena.referee.setup import Setup
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.supervisor import Cancelled, Supervisor, private_logger
from arena.tournament.executors.tasks import BUILT, Check, WorkerConfig
from arena.tournament.watcher import Watcher


class _BuildListener(logging.Handler):
    def __init__(self, on_built: Callable[[], None]) -> None:
        super().__init__()
        self._on_built = on_built

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == BUILT:
            self._on_built()


def check_bot(
    setups: Sequence[Setup],
    hidden_folder: Path,
    watcher: Watcher,
    on_built: Callable[[], None] = lambda: None,
    account: Account | None = None,
) -> tuple[Checklist, bytes]:
    """Check the one bot that all `setups` hold, under the rules of each. Return its log too.

    A confined bot cannot see `hidden_folder`.
    """
    setup = setups[0]
    (bot,) = setup.bots
    require_sandbox_for(setup.limits, setup.bots)
    watcher.tell(f"{'Building and checking' if bot.build else 'Checking'} {bot.name}")
    worker_config = WorkerConfig(setup, [str(hidden_folder.resolve())])
    log = private_logger(_BuildListener(on_built))
    with closing(Supervisor(worker_config, log, max_deaths=2, account=account)) as worker:
        try:
            found, logs = worker.do(Check(setups), lambda: not watcher.interrupted)
        except Cancelled:
            raise KeyboardInterrupt from None
    assert isinstance(found, Checklist)
    return found, logs[0]
