"""A bot's log: all that it writes besides its replies."""

MAX_LOG_BYTES = 1 << 20
"""The size limit of a log where there is no `log_mb` to set one."""
TAIL_BYTES = 2000


class BotLog:
    """A buffer for one bot's output in one worker, until the runner collects it.

    When it overflows, the middle is dropped, but it stays over the limit. So the runner cuts it there too, and says so.
    """

    def __init__(self, log_mb: int) -> None:
        self._buffer = bytearray()
        self._limit = log_mb << 20

    def write(self, data: bytes) -> None:
        self._buffer += data
        if len(self._buffer) > 2 * self._limit:
            del self._buffer[self._limit // 2 : -self._limit]

    def collect(self) -> bytes:
        output = bytes(self._buffer)
        self._buffer.clear()
        return output


def as_text(output: bytes) -> str:
    return output.decode(errors="replace").strip()
