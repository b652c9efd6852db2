"""A bot's process: send it requests, and read and time its replies. process.pxd gives the C types."""

import os
import select
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from os import read, write
from time import monotonic
from typing import IO, NamedTuple

from arena.core.protocol import HELLO_ID, MAX_LINE_BYTES, Message, Reply, encode_lines
from arena.referee import orphans, usage
from arena.referee.batching import BatchOverrun
from arena.referee.botlog import TAIL_BYTES, BotLog, as_text
from arena.referee.clock import Clock
from arena.referee.failures import Cause, Failure, describe_exit, excerpt
from arena.referee.launch.forks import Child
from arena.referee.replies import STRICT_ERRORS, Answers, DuplicateReply, parse_reply, parse_strictly

READ_BYTES = 1 << 16
NEARLY_FULL_PIPE = 1 << 14  # macOS pipes hold no more than this.
MEMORY_CHECK_SECONDS = 0.25
EXIT_SECONDS = 0.5
_OUT_OF_MEMORY = (b"MemoryError", b"bad_alloc", b"out of memory", b"memory allocation of", b"allocation failed")


class _Broken(Exception):
    """The process can serve no more requests."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class _Pipes(NamedTuple):
    stdin: IO[bytes]
    stdout: IO[bytes]
    stderr: IO[bytes]


class BotProcess:
    def __init__(self, child: Child, memory_mb: int, log: BotLog) -> None:
        self._child = child
        assert child.stdin and child.stdout and child.stderr
        self.pid = child.pid
        self._pipes = _Pipes(child.stdin, child.stdout, child.stderr)
        self._stdin = child.stdin.fileno()
        self._stdout = child.stdout.fileno()
        self._stderr = child.stderr.fileno()
        for descriptor in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(descriptor, False)
        self._poll = select.poll()
        self._poll.register(self._stdout, select.POLLIN)
        self._poll.register(self._stderr, select.POLLIN)
        self._wait = self._poll.poll
        self._clock = Clock()
        self._memory_mb = memory_mb
        self._memory_due = 0.0
        self.memory_kb = 0
        """The process's memory when it was last measured."""
        self._log = log
        self.next_id = HELLO_ID
        self._awaited = HELLO_ID
        """The id of the oldest unanswered request."""
        self._unsent = b""
        self._unfinished = b""
        """The start of a line of stdout whose newline has not come yet."""
        self._repeat: bytes | None = None
        """A line that repeated the last id, until the next reply shows what it meant."""
        self._last_logged_line = b""
        self._stderr_tail = b""

    def exchange(self, requests: Sequence[Message], limit_ms: int, bank_ms: int = 0) -> Answers:
        """Send the requests and wait for every reply. After a failure the process is dead."""
        for number, request in enumerate(requests, self.next_id):
            request.id = number
        return self.exchange_lines(encode_lines(requests), len(requests), limit_ms, bank_ms, False)

    def exchange_lines(self, lines: bytes, count: int, limit_ms: int, bank_ms: int, shared_deadline: bool) -> Answers:
        """Exchange `count` requests that are serialised already, with the ids from `next_id` on.

        A reply may take up to `bank_ms` longer than the limit. With `shared_deadline`, raise BatchOverrun once a reply
        comes later than the limit after all were sent.
        """
        self.next_id += count
        self._last_logged_line = b""
        answers = Answers([], [], [], [])
        try:
            self._write(self._unsent + lines)
            self._await(answers, limit_ms, bank_ms, shared_deadline)
        except _Broken as broken:
            self.kill()
            answers.seconds += [0.0] * (len(answers.replies) - len(answers.seconds))
            answers.failure = broken.failure._replace(stderr=self.stderr_tail())
        return answers

    def skip_to(self, request_id: int) -> None:
        """Give the next request this id."""
        self.next_id = max(request_id, self.next_id)
        self._awaited = self.next_id

    def stderr_tail(self) -> str:
        if not self._pipes.stderr.closed:
            self._read_stderr()
        return as_text(self._stderr_tail)

    def close_input(self) -> None:
        if self._unsent:
            self._poll.unregister(self._stdin)
            self._unsent = b""
        self._pipes.stdin.close()

    def wait_for_exit(self, deadline: float) -> bool:
        """Wait for the process to exit by the deadline, and log what it still writes. Return whether it has exited."""
        while self._child.poll() is None and monotonic() < deadline:
            self._read_stderr()
            with suppress(BlockingIOError):
                self._log.write(read(self._stdout, READ_BYTES))
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(0.002)
        return self._child.returncode is not None

    def kill(self) -> None:
        if self._pipes.stdout.closed:
            return
        if self._child.returncode is None:
            orphans.kill_tree(self.pid)
        else:
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self._child.wait()
        self._read_stderr()
        for pipe in self._pipes:
            pipe.close()

    def _await(self, answers: Answers, limit_ms: int, bank_ms: int, shared_deadline: bool) -> None:
        """Add replies to `answers` until all have come. Raise _Broken if the bot fails first."""
        now = monotonic()
        clock = self._clock
        clock.start(limit_ms, bank_ms, now)
        replies = answers.replies
        times = answers.seconds
        started = now
        since = now
        overrun_at = now + limit_ms / 1000.0
        over_time = False
        while self._awaited < self.next_id:
            wait_ms = 0 if over_time else max(clock.due - now, 0) * 1000
            for descriptor, _ in self._wait(wait_ms):
                if descriptor == self._stdout:
                    self._read_stdout(answers, clock, now)
                elif descriptor == self._stderr:
                    clock.held_up |= self._read_stderr() >= NEARLY_FULL_PIPE
                else:
                    self._write(self._unsent)
            now = monotonic()
            new_replies = len(replies) - len(times)
            if new_replies:
                if shared_deadline and now > overrun_at:
                    raise BatchOverrun
                seconds = clock.stop(usage.tree(self.pid), now - since) if clock.measuring else now - since
                share = seconds / new_replies
                for _ in range(new_replies):
                    times.append(share)
                clock.restart(now)
                since = now
                over_time = False
            elif over_time:  # One more poll after the time ran out has found no reply.
                raise _Broken(self._timeout(limit_ms, bank_ms))
            elif now >= clock.due:
                if self._child.poll() is not None and not select.select([self._stdout], [], [], 0)[0]:
                    raise _Broken(self._death())  # It has exited, but a child of its own holds its stdout open.
                pids = usage.tree(self.pid)
                self._check_memory(pids)
                over_time = clock.tick(pids)
        answers.wall_seconds = now - started

    def _write(self, data: bytes) -> None:
        """Write what the pipe takes without blocking, and keep the rest for when it has room."""
        try:
            rest = data[write(self._stdin, data) :]
        except BlockingIOError:
            rest = data
        except BrokenPipeError:
            rest = b""  # Its stdout or its clock will tell what happened.
        if rest and not self._unsent:
            self._poll.register(self._stdin, select.POLLOUT)
        elif self._unsent and not rest:
            self._poll.unregister(self._stdin)
        self._unsent = rest

    def _read_stderr(self) -> int:
        try:
            data = read(self._stderr, READ_BYTES)
        except BlockingIOError:
            return 0
        if data:
            self._log.write(data)
            self._stderr_tail = (self._stderr_tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        else:
            with suppress(KeyError):
                self._poll.unregister(self._stderr)
        return len(data)

    def _read_stdout(self, answers: Answers, clock: Clock, now: float) -> None:
        data = read(self._stdout, READ_BYTES)
        if not data:
            if not self._unfinished:
                raise _Broken(self._death())
            data = b"\n"
        clock.held_up |= len(data) >= NEARLY_FULL_PIPE
        if (clock.measuring and b'"id"' in data) or now > self._memory_due:
            self._check_memory(usage.tree(self.pid))  # This comes before the reply, so its request is charged.
        lines = (self._unfinished + data).split(b"\n")
        self._unfinished = lines.pop()
        longest = lines[0] if lines else self._unfinished  # Any other line is within one read.
        if len(longest) > MAX_LINE_BYTES:
            raise _Broken(Failure(Cause.LONG_LINE, "wrote a line of over 1 MiB", excerpt(longest)))
        replies = replies_in_turn(lines, self._awaited, self.next_id) if self._repeat is None else []
        taken = len(replies)
        self._awaited += taken
        answers.replies += replies
        answers.lines += lines[:taken]
        if taken == len(lines):
            return
        if b'"id"' not in data and b'"id"' not in lines[taken]:
            self._log_stdout(b"\n".join(lines[taken:]))  # Many short lines would be slow to log one by one.
            return
        for line in lines[taken:]:
            reply = parse_reply(line) if b'"id"' in line else None
            if reply is None:
                self._log_stdout(line)
            elif reply.id == self._awaited < self.next_id and self._repeat is None:
                self._awaited += 1
                answers.replies.append(reply)
                answers.lines.append(line)
            else:
                self._out_of_turn(answers, reply, line)

    def _out_of_turn(self, answers: Answers, reply: Reply, line: bytes) -> None:
        """Handle a reply that is not simply the next one awaited.

        A repeat of the last id is a second answer if the right id follows, and a wrong id if it does not.
        """
        if reply.id == self._awaited < self.next_id:
            if self._awaited - 1 != HELLO_ID:  # A second answer to `hello` has no match to be charged to.
                answers.repeats.append(DuplicateReply(len(answers.replies) - 1, self._repeat or b""))
            self._repeat = None
            self._awaited += 1
            answers.replies.append(reply)
            answers.lines.append(line)
        elif self._awaited == self.next_id:
            # Nothing waits, so whatever its id, this is one reply too many for the last request.
            if self._awaited - 1 != HELLO_ID:
                answers.repeats.append(DuplicateReply(len(answers.replies) - 1, line))
        elif self._repeats_last_id(reply):
            self._repeat = line
        else:
            raise _Broken(_wrong_id(line))

    def _repeats_last_id(self, reply: Reply) -> bool:
        """Say whether this is a second reply to the last request. A move under the hello's id is a wrong id instead."""
        last_id = self._awaited - 1
        if last_id < HELLO_ID or reply.id != last_id:
            return False
        return not (last_id == HELLO_ID and reply.move)

    def _log_stdout(self, lines: bytes) -> None:
        self._log.write(lines + b"\n")
        self._last_logged_line = lines.rstrip().rpartition(b"\n")[2] or self._last_logged_line

    def _check_memory(self, pids: list[int]) -> None:
        self._memory_due = monotonic() + MEMORY_CHECK_SECONDS
        self.memory_kb = usage.memory_kb(pids, self._memory_mb)
        if self.memory_kb > self._memory_mb << 10:
            raise _Broken(Failure(Cause.MEMORY, f"used more than {self._memory_mb:,} MB"))

    def _timeout(self, limit_ms: int, bank_ms: int) -> Failure:
        if self._repeat is not None:
            return _wrong_id(self._repeat)
        detail = f"no reply within {limit_ms:,} ms{' and the rest of its time bank' if bank_ms else ''}"
        if self._unfinished:
            return Failure(Cause.UNENDED_LINE, f"{detail}; its last line has no end", excerpt(self._unfinished))
        if b'{"id"' in self._last_logged_line:
            detail += "; a reply must be valid JSON on a line of its own"
        return Failure(Cause.NO_REPLY, detail, excerpt(self._last_logged_line))

    def _death(self) -> Failure:
        self.wait_for_exit(monotonic() + EXIT_SECONDS)
        self._read_stderr()
        status = self._child.returncode
        reply = excerpt(self._repeat or self._last_logged_line)
        if status is None:
            return Failure(Cause.DIED, "closed its stdout", reply)
        if status and any(sign in self._stderr_tail for sign in _OUT_OF_MEMORY):
            return Failure(Cause.MEMORY, "ran out of memory", reply, status)
        return Failure(Cause.DIED, describe_exit(status), reply, status)


def replies_in_turn(lines: list[bytes], first_id: int, end_id: int) -> list[Reply]:
    """Parse lines for as long as each is strict JSON with the next id below `end_id`, as is usual."""
    replies = []
    for line in lines:
        try:
            reply = parse_strictly(line)
        except STRICT_ERRORS:
            break
        if first_id == end_id or reply.id != first_id:
            break
        replies.append(reply)
        first_id += 1
    return replies


def _wrong_id(line: bytes) -> Failure:
    return Failure(Cause.WRONG_ID, "replied with the wrong id", excerpt(line))
