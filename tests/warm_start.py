"""Run the `arena` command in a fork of a Python that has already imported it.

The tests give over a thousand short commands, and imports take half the time of each. A fork runs the same entry point
in a process of its own, with real workers and bots. The guides' tests and `Arena.start` still start from nothing.
"""

import json
import os
import select
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

MAX_REQUEST_BYTES = 1 << 17


class WarmPython:
    def __init__(self, environment):
        self._line, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with far:
            # Python sets up its streams by what they are at its start, and those of a command are pipes.
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "pass_fds": [far.fileno()]}
            words = [sys.executable, __file__, str(far.fileno())]
            self._process = subprocess.Popen(words, cwd="/", env=environment, stdin=subprocess.DEVNULL, **pipes)

    def run(self, words, folder, environment, seconds):
        """Return a command's status, output and errors. It is killed if it takes longer than `seconds`."""
        (out, out_end), (err, err_end) = os.pipe(), os.pipe()
        socket.send_fds(self._line, [json.dumps([words, str(folder), environment]).encode()], [out_end, err_end])
        os.close(out_end)
        os.close(err_end)
        with open(out) as output, open(err) as errors, ThreadPoolExecutor() as readers:
            texts = [readers.submit(stream.read) for stream in (output, errors)]
            pid = int(self._line.recv(20))
            if not select.select([self._line], [], [], seconds)[0]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return int(self._line.recv(20)), *(text.result() for text in texts)


def next_command(line):
    """Fork for each request, and return in the fork. The parent ends when the tests do."""
    while True:
        request, streams, *_ = socket.recv_fds(line, MAX_REQUEST_BYTES, 2)
        if not request:
            sys.exit()
        pid = os.fork()
        for number, stream in enumerate(streams, 1):
            if not pid:
                os.dup2(stream, number)
            os.close(stream)
        if not pid:
            return json.loads(request)
        line.send(b"%d" % pid)
        line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def serve():
    import gc

    import numpy.random  # noqa: F401

    import arena.analysis.reports.formats
    import arena.apps.cli.endings
    import arena.apps.library  # noqa: F401
    from arena.apps.cli.main import main

    gc.freeze()
    with socket.socket(fileno=int(sys.argv[1])) as line:
        words, folder, environment = next_command(line)
    os.chdir(folder)
    os.environ.update(environment)
    sys.path[0] = folder
    sys.argv[1:] = words
    main()


if __name__ == "__main__":
    serve()
