"""Running a command, and turning each way in which it can end into a message and an exit status."""

import os
import signal
import sys
from collections.abc import Iterable

import click

from arena.apps.cli.commands import cli
from arena.apps.cli.console import INTERRUPTED, tell
from arena.apps.cli.streams import flush_or_drop_output, prepare_streams
from arena.apps.display import reading_shown
from arena.core.errors import ArenaError, InputError
from arena.core.text import shorten


def run_command(blocked_signals: Iterable[int]) -> int:
    """Run the command and return its exit status. `blocked_signals` are unblocked once they can be handled."""
    prepare_streams()
    try:
        try:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, blocked_signals)
            with reading_shown():
                status: int | None = cli.main(prog_name="arena", standalone_mode=False)
            sys.stdout.flush()
        finally:
            # From here on nothing would catch an interrupt, so one ends the process at once.
            for number in blocked_signals:
                if signal.getsignal(number) is signal.default_int_handler:
                    signal.signal(number, signal.SIG_DFL)
    except (Exception, KeyboardInterrupt) as error:
        status = _explain(error)
    flush_or_drop_output()
    return status or 0


def _explain(error: BaseException) -> int:
    """Tell the user why the command ended, and return its status. Raise the error again if it is a bug."""
    match error:
        case click.ClickException():
            error.show()
            return error.exit_code
        case ArenaError():
            tell(f"Error: {error}")
            if isinstance(error, InputError):
                _advise_on_locale(str(error))
            return error.exit_status
        case _ if isinstance(error, click.Abort) or _caused_by_interrupt(error):
            tell("Interrupted.")
            return INTERRUPTED
        case BrokenPipeError():
            return 1
        case OSError():
            tell(f"Error: {error.filename or 'cannot write the output'}: {error.strerror}")
            return 1
        case UnicodeEncodeError() if sys.getfilesystemencoding() != "utf-8":
            return _explain(InputError(f"'{shorten(error.object, 200)}' cannot be written in {error.encoding}"))
    raise error


def _advise_on_locale(message: str) -> None:
    """Suggest a UTF-8 locale if a message has letters that this locale's file names cannot have."""
    try:
        os.fsencode("".join(filter(str.isalpha, message)))
    except UnicodeEncodeError:
        tell("In this locale a path or a command cannot have those letters. Use a UTF-8 one, or set PYTHONUTF8=1.")


def _caused_by_interrupt(error: BaseException | None) -> bool:
    """Say whether Ctrl-C caused an error. A module that is interrupted as it loads may raise one of its own."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _caused_by_interrupt(error.__context__))
