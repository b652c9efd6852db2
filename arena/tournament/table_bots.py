"""Bots that play with a person or a learner, under the same processes, clocks and sandbox as in a tournament."""

from collections.abc import Sequence

from arena.core.errors import ArenaError, BotError
from arena.referee.failures import Cause, Failure
from arena.referee.launch.probe import require_sandbox_for
from arena.referee.replies import Answers
from arena.referee.setup import Setup
from arena.tournament.executors.supervisor import Supervisor
from arena.tournament.executors.tasks import Query, QueryResult, StartupTask, WorkerConfig


class TableBots:
    """One worker that asks one bot at a time. Confined bots may not see the `secrets`."""

    def __init__(self, setup: Setup, secrets: Sequence[str]) -> None:
        self._worker = Supervisor(WorkerConfig(setup, secrets, forks=False), max_deaths=2)

    def try_out(self, bots: Sequence[int]) -> None:
        """Start these bots. Raise BotError for one that cannot start."""
        setup = self._worker.worker_config.setup
        require_sandbox_for(setup.limits, (setup.bots[bot] for bot in bots))
        self._worker.do(StartupTask(bots))

    def ask(self, bot: int, seat: int, requests: Sequence[str]) -> tuple[Answers, bytes]:
        """Return the answers, and what the bot has written to its log meanwhile."""
        try:
            result, logs = self._worker.do(Query(bot, requests, seat=seat))
        except ArenaError as error:
            detail = error.problem if isinstance(error, BotError) else "its worker process died"
            return Answers(failure=Failure(Cause.DIED, detail)), str(error).encode()
        assert isinstance(result, QueryResult)
        return result.answers, logs.get(bot, b"")

    def close(self) -> None:
        self._worker.close()
