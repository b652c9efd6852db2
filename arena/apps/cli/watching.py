"""The commands' handling of Ctrl-C and the other signals to stop, which a library must not take over."""

import shlex
import signal
import sys
from collections.abc import Callable
from typing import Any, Self

import arena
from arena.apps.cli import console
from arena.apps.display import ProgressDisplay


class TerminalWatcher(ProgressDisplay):
    """A watcher that shows progress, and turns a signal to stop into a request to interrupt the play."""

    _signalled = False

    @property
    def interrupted(self) -> bool:
        return self._signalled

    def __enter__(self) -> Self:
        # The handlers stay in place afterwards, so that a second Ctrl-C does not cut off the tables.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # This respects nohup.
                signal.signal(number, self._interrupt)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _interrupt(self, *signal_and_frame: object) -> None:
        first = not self._signalled
        self._signalled = True
        if first and self.raises_on_signal:
            raise KeyboardInterrupt


def play_and_print(
    play: Callable[..., "arena.Run"], form: str, *arguments: object, required: str | None = None, **options: Any
) -> int:
    """Call one of the library's functions that play, print the run's tables, and return the exit status.

    That is 1 if a verdict is `required`, and the run has another.
    """
    try:
        with TerminalWatcher() as watcher:
            run = play(*arguments, **options, progress=watcher)
    except arena.Interrupted as interrupted:
        if interrupted.run is None:
            console.tell("Interrupted before any match was played.")
        else:
            console.print_result(interrupted.run.render(form), form)
            sys.stdout.flush()
            console.tell(f"Interrupted. To finish the run: arena resume {shlex.quote(str(interrupted.run.folder))}")
        return interrupted.exit_status
    console.print_result(run.render(form), form)
    if required and (verdict := run.report()["verdict"]) != required:
        sys.stdout.flush()
        console.tell(f"The verdict is '{verdict}', and --require asks for '{required}'.")
        return 1
    return 0
