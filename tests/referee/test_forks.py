"""A bot that is started as a copy of a template cannot tell that from a start of its own."""

import json
import os
import signal
import subprocess
import sys

import pytest
from support import linux_only

pytestmark = linux_only

# The pool's own process is the subreaper here, as a worker is.
STARTER = """
import json, os, signal, sys
from contextlib import suppress
from arena.referee import orphans
from arena.referee.launch.command import Launch, spawn
from arena.referee.launch.forks import ForkedProcess, Forks
orphans.adopt_orphans()
forks, launch = Forks(), Launch([sys.executable, *sys.argv[2:]], sys.argv[1], 200, {"GIVEN": "yes"})
for start in (spawn, forks.start, forks.start, forks.start):
    child = start(launch)
    with suppress(BrokenPipeError):
        child.stdin.write(b"a line\\n")
    child.stdin.close()
    written = [pipe.read().decode() for pipe in (child.stdout, child.stderr)]
    print(json.dumps([type(child) is ForkedProcess, child.wait(), *written]))
    if os.environ.get("KILLS_THE_TEMPLATE"):
        for pid in forks.pids():
            os.kill(pid, signal.SIGKILL)
forks.close()
"""
SURROUNDINGS = """
import atexit, ctypes, os, pickle, resource, signal, sys, threading, time
class Own: pass
def setting(number):
    ctypes.CDLL(None).prctl(number, ctypes.byref(answer := ctypes.c_int()), 0, 0, 0)
    return answer.value
print(sorted(globals()), __name__, __file__, sys.argv, sys.orig_argv, sys.path, sys.flags, os.getcwd(), input())
print(os.getppid(), os.getpgid(0) == os.getpid(), os.listdir("/proc/self/fd"), setting(2), setting(37), os.environ)
print(resource.getrlimit(resource.RLIMIT_DATA), signal.getsignal(signal.SIGINT), len(pickle.dumps(Own())))
atexit.register(print, "at exit")
threading.Thread(target=lambda: time.sleep(0.05) or print("a thread")).start()
unclosed = open("/dev/stderr", "w")
unclosed.write("never flushed")
import typing
class Kept:
    def method(self): pass
typing.Optional[Kept]  # Its cache now holds these globals.
"""


def starts(folder, *words, **environment):
    command = [sys.executable, "-c", STARTER, str(folder), *words]
    output = subprocess.check_output(command, env=os.environ | environment, timeout=120)
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize(
    ("source", "flags", "status"),
    [
        (SURROUNDINGS, [], 0),
        (SURROUNDINGS, ["-S", "-u"], 0),
        ("input()\ndef choose():\n    1 / 0\nchoose()", [], 1),
        ("print('no end", [], 1),
        ("input(); raise SystemExit(3)", [], 3),
        ("input(); import os; os.kill(os.getpid(), 15)", [], -signal.SIGTERM),
        ("\ufeffprint(input(), 'saved on Windows')\r\n", [], 0),
    ],
    ids=["surroundings", "flags", "exception", "syntax", "exit", "signal", "windows"],
)
def test_a_copy_behaves_as_a_new_process_does(tmp_path, source, flags, status):
    (tmp_path / "bot.py").write_text(source)
    (is_copy, *fresh), *copies = starts(tmp_path, *flags, "./bot.py", "an argument")
    assert not is_copy and fresh[0] == status
    assert copies == [[True, *fresh]] * 3


def test_a_module_beside_the_bot_wins_over_one_that_the_template_has_loaded(tmp_path):
    (tmp_path / "bot.py").write_text("input(); import random; print(random.OWN)")
    (tmp_path / "random.py").write_text("OWN = 4")
    assert [output for _, _, output, _ in starts(tmp_path, "bot.py")] == ["4\n"] * 4


def test_copies_draw_other_random_numbers(tmp_path):
    (tmp_path / "bot.py").write_text("input(); import random; print(random.random())")
    assert len({output for _, _, output, _ in starts(tmp_path, "bot.py")}) == 4


def test_bots_still_start_when_the_template_dies(tmp_path):
    (tmp_path / "bot.py").write_text("print(input())")
    started = starts(tmp_path, "bot.py", KILLS_THE_TEMPLATE="yes")
    assert started == [[is_copy, 0, "a line\n", ""] for is_copy in (False, True, False, True)]


def test_a_file_that_a_bot_of_the_sdk_never_closes_is_written(arena):
    log = f"log = open({str(arena.folder / 'moves')!r}, 'a')"
    arena.write("writer.py", f"from arena.sdk import serve\n{log}\nserve(lambda ask: log.write('.') and ask.legal[0])")
    report = arena.run("writer.py", "writer.py", rules={"max_deals": 1}, matches=2)
    assert len((arena.folder / "moves").read_text()) == report["decisions"]
