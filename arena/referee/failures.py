"""Failures: what went wrong with a bot, with the evidence. The referee charges each to a match as a fault."""

import signal
from enum import Enum, auto
from typing import NamedTuple

from arena.core.records import FaultKind
from arena.core.text import shorten
from arena.referee.botlog import TAIL_BYTES, as_text


class Cause(Enum):
    NO_REPLY = auto()
    UNENDED_LINE = auto()
    LATE_REPLY = auto()
    DIED = auto()
    MEMORY = auto()
    ILLEGAL_MOVE = auto()
    NO_MOVE = auto()
    WRONG_ID = auto()
    ANSWERED_TWICE = auto()
    LONG_LINE = auto()
    REFUSED = auto()


_KINDS: dict[Cause, FaultKind] = {
    Cause.NO_REPLY: "timeout",
    Cause.UNENDED_LINE: "timeout",
    Cause.LATE_REPLY: "timeout",
    Cause.DIED: "crash",
    Cause.MEMORY: "memory",
    Cause.ILLEGAL_MOVE: "illegal",
}


class Failure(NamedTuple):
    cause: Cause
    detail: str
    """The text that goes into the record, so it must be the same for the same misbehaviour."""
    reply: str = ""
    exit_status: int | None = None
    stderr: str = ""

    @property
    def kind(self) -> FaultKind:
        return _KINDS.get(self.cause, "protocol")


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {int(number): number.name for number in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"


def excerpt(line: bytes) -> str:
    return shorten(as_text(line[: 4 * TAIL_BYTES]), TAIL_BYTES)
