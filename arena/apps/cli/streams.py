"""Setting up the standard streams so that any text can be written to them, and no failed write goes unnoticed."""

import io
import os
import sys

from arena.core.text import NEAREST


def prepare_streams() -> None:
    for name, descriptor in (("stdin", 0), ("stdout", 1), ("stderr", 2)):
        if getattr(sys, name) is None:  # It was closed, and the next file opened would take its place.
            setattr(sys, name, open(os.open(os.devnull, os.O_RDWR), "w" if descriptor else "r"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED a write may take part of its bytes and raise nothing. A buffer writes all or raises.
        sys.stdout = open(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
    # Cards and tables must stay readable, but an error must say exactly which name it means.
    for stream, errors in ((sys.stdout, NEAREST), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def flush_or_drop_output() -> None:
    """Write what is left of the output, or else drop it, so that Python does not try again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
