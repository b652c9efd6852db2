"""The bots' log files in a run's folder. A log that reaches its size limit keeps its start and its end."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from arena.tournament.store.folders import safe_names

RUN_LOG = "run.log"
_CUT = b"\n[The middle is left out here: the log has reached its limit, `log_mb`.]\n"
_NOT_ASCII = bytes(range(0x80, 0x100))


class BotLogs:
    def __init__(self, folder: Path, names: Sequence[str], log_mb: int) -> None:
        self.paths = [log_path(folder / "logs", name) for name in safe_names(names)]
        self._limit = log_mb << 20
        self._cut: set[int] = set()

    def append(self, outputs: Mapping[int, bytes]) -> list[int]:
        """Add to the logs of these bots. Return the bots whose logs this object has now cut for the first time."""
        cut = {bot for bot, output in outputs.items() if not append_log(self.paths[bot], output, self._limit)}
        newly_cut = cut - self._cut
        self._cut |= cut
        return sorted(newly_cut)


def log_path(folder: Path, name: str) -> Path:
    """Return the path of a log. Its name is in UTF-8, so it is the same file under every locale."""
    return folder / os.fsdecode(f"{name}.log".encode())


def append_log(path: Path, output: bytes, limit: int) -> bool:
    """Add to a log, and return whether all of it fits in `limit` bytes."""
    if not output:
        return True
    with suppress(OSError):  # A log is not worth the run; the store itself reports a full disk.
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as log:
            if log.tell() + len(output) <= limit:
                log.write(output)
                return True
            log.seek(0)
            whole = log.read() + output
            # No character is cut in two, and a quarter stays free so that the next cut is not at once.
            start = whole[: limit // 2].partition(_CUT)[0][: limit // 2 - len(_CUT)].rstrip(_NOT_ASCII)
            log.truncate(0)
            log.write(start + _CUT + whole[-limit // 4 :].lstrip(_NOT_ASCII))
            return False
    return True
