"""The arena's exceptions. Each has a message for the user and the status with which the command exits."""


class ArenaError(Exception):
    """The job failed, for example because the disk is full. This is the base class of the arena's other errors.

    A command exits with status 1 for it, unless the subclass says otherwise.
    """

    exit_status = 1


class InputError(ArenaError):
    """A config, an argument or a stored run is wrong. The message names the place. A command exits with status 2."""

    exit_status = 2


class Unavailable(ArenaError):
    """A service that the job needs is down. No bot is to blame, and the same job may succeed later."""


class BotError(ArenaError):
    """A bot cannot be built or started."""

    def __init__(self, problem: str, output: str = "") -> None:
        super().__init__(problem, output)
        self.problem = problem
        """Why the bot cannot be built or started."""
        self.output = output
        """What the bot or its build wrote, followed by any advice."""

    def __str__(self) -> str:
        return f"{self.problem}\n{self.output}".rstrip()
