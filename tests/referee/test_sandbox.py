"""What a confined bot can reach. Every target here is a file or a listener that the test sets up."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig

import pytest
from compiled_bots import C_BOT, JAVA_BOT
from msgspec.structs import replace
from support import by_name, linux_only, moody, wait_until

from arena.core.errors import ArenaError
from arena.referee.launch import files, probe
from arena.referee.launch.command import spawn
from arena.referee.launch.mounts import MAX_TASKS
from arena.referee.launch.prepare import prepare
from arena.referee.launch.sandbox import SCRATCH_MB
from arena.referee.setup import Bot, Limits, Setup

PROBE = """
import json, os, socket, sys, time

def works(action):
    try:
        action()
    except OSError:
        return False
    return True

def fill():
    with open("/tmp/filler", "wb", buffering=0) as file:
        for _ in range(200):
            file.write(bytes(1 << 20))

def forks():
    for count in range(400):
        try:
            if os.fork() == 0:
                os.execvp("sleep", ["sleep", "3"])
        except OSError:
            return count
    return 400

def findings(targets):
    found = {name: works(lambda: open(path).read(1) or os.stat("/missing")) for name, path in targets["read"].items()}
    found["own folder"] = works(lambda: open("written", "w").close())
    found["own file"] = works(lambda: open(__file__, "a").close())
    found["root"] = any(works(lambda: open(f"{folder}/written", "w").close()) for folder in ("", "/dev"))
    found["network"] = works(lambda: socket.create_connection(("127.0.0.1", targets["port"]), 2))
    pids = [name for name in os.listdir("/proc") if name.isdigit()]
    readable = [pid for pid in pids if works(lambda: open(f"/proc/{pid}/environ").read())]
    found["environment"] = any("ORGANISER" in open(f"/proc/{pid}/environ").read() for pid in readable)
    found["processes"] = len(pids) > 5
    found["scratch"] = os.path.getsize("/tmp/filler") >> 20 if not works(fill) else 200
    found["forks"] = forks()
    return found
"""
REFUSE = """
ask = json.loads(input())
print(json.dumps(findings(ask["options"])), file=sys.stderr, flush=True)
print(json.dumps({"id": 0, "error": "only looking"}), flush=True)
input()
"""
# It does one thing to a file that both sandboxes see, and says whether it finds that another process has done so.
SIGNALLER = """
import ctypes, fcntl, os, select, struct, sys
way, path = sys.argv[1:]
file = open(path, "rb")
libc = ctypes.CDLL(None)
def lock(kind): return struct.pack("hhqqi", kind, 0, 0, 0, 0)
def refused(action):
    try:
        action()
    except BlockingIOError:
        return True
    except OSError:
        pass
    return False
def look():
    if way == "flock":
        return refused(lambda: fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB))
    if way in ("lock", "description lock"):
        return struct.unpack("hhqqi", fcntl.fcntl(file, fcntl.F_GETLK, lock(fcntl.F_WRLCK)))[0] != fcntl.F_UNLCK
    if way == "watch":
        return watch >= 0 and bool(select.select([watch], [], [], 0)[0])
    return os.stat(path).st_mtime_ns != born
def send():
    if way == "flock": fcntl.flock(file, fcntl.LOCK_SH)
    if way == "lock": fcntl.fcntl(file, fcntl.F_SETLK, lock(fcntl.F_RDLCK))
    if way == "description lock": fcntl.fcntl(file, fcntl.F_OFD_SETLK, lock(fcntl.F_RDLCK))
    if way == "watch": file.read(1)
    if way == "time": refused(lambda: os.utime(path))
born, watch = os.stat(path).st_mtime_ns, libc.inotify_init()
libc.inotify_add_watch(watch, path.encode(), 1)
print("ready", flush=True)
for order in sys.stdin:
    print({"send": send, "look": look}[order.strip()](), flush=True)
"""


def assert_confined(findings):
    assert findings.pop("scratch") <= SCRATCH_MB
    assert 100 < findings.pop("forks") < MAX_TASKS
    assert not [name for name, reached in findings.items() if reached]


@pytest.fixture
def targets(arena):
    arena.environment["ORGANISER"] = "private"
    arena.write("results/earlier/run.db", "private")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        names = "config.yaml", "first.py", "results/earlier/run.db", "probe/link", "probe/config.yaml"
        yield {"read": {name: str(arena.folder / name) for name in names}, "port": listener.getsockname()[1]}


@pytest.mark.parametrize("use", ["probe.py", "."])
def test_a_bot_reaches_nothing_but_its_own_files(arena, confinement, targets, use):
    arena.write("probe/probe.py", PROBE + REFUSE)
    arena.write("probe/bot.yaml", "run: probe.py")
    (arena.folder / "probe" / "link").symlink_to(arena.folder / "first.py")
    arena.config()
    config = {"game": "skopa", "sandbox": True, "bots": [{"use": use, "options": targets}, "../first.py"]}
    done = arena("run", arena.write("probe/config.yaml", json.dumps(config)), status=1)
    assert_confined(json.loads(done.stderr.splitlines()[-1]))


def test_a_rival_inside_its_folder_is_hidden_and_its_own_streams_are_not(arena, confinement):
    arena.write("peek.sh", "echo in: $(cat first.py) >/dev/stderr; head -c 12 </dev/stdin >/dev/stderr")
    done = arena("run", arena.config({"run": "sh peek.sh", "files": ["."]}, "first.py", sandbox=True), status=1)
    assert "in:" in done.stderr and '{"type":"hel' in done.stderr and "import" not in done.stderr


def test_a_build_is_confined_too(arena, confinement, targets):
    arena.write("probe/make.py", f"{PROBE}\nsys.exit(json.dumps(findings({targets!r})))")
    arena.write("probe/bot.yaml", "{build: make.py, run: made.py}")
    findings = json.loads(
        arena("run", arena.config("probe", "first.py", sandbox=True), status=1).stderr.splitlines()[-1]
    )
    assert findings.pop("own folder") and findings.pop("own file")
    assert_confined({**findings, "scratch": 0})
    assert not (arena.folder / "probe" / "written").exists()


def test_python_bots_play_the_same_matches_inside(arena, confinement):
    subprocess.run([shutil.which("python3"), "-m", "venv", "--without-pip", arena.folder / "env"], check=True)
    (next(arena.folder.glob("env/lib/*/site-packages")) / "private_library.py").write_text("import first")
    arena.write("venv_bot.py", "import private_library")
    in_venv = {"run": "env/bin/python venv_bot.py", "files": ["venv_bot.py", "first.py"]}
    exports = []
    for sandbox in (False, True):
        arena.run("greedy", "first.py", in_venv, sandbox=sandbox, matches=12)
        exports.append(arena.records())
    assert exports[0] == exports[1]


@pytest.mark.parametrize(
    ("tool", "sources"),
    [
        ("node", {"bot.yaml": "run: node first.js"}),
        ("cc", {"bot.yaml": "{build: cc -o first first.c, run: ./first}", "first.c": C_BOT}),
        ("javac", {"bot.yaml": "{build: javac First.java, run: java First}", "First.java": JAVA_BOT}),
    ],
)
def test_other_runtimes_work_inside(arena, confinement, tool, sources):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    for name, text in {"first.js": (arena.folder / "first.js").read_text(), **sources}.items():
        arena.write(f"other/{name}", text)
    bot = by_name(arena.run("other", "first.py", sandbox=True, matches=6))["other"]
    assert (bot["wins"], bot["faults"]) == (3, 0)


@pytest.mark.parametrize(("bot", "kind"), [(moody("burn"), "timeout"), (moody("hog", mb=200), "memory")])
def test_limits_hold_inside(arena, confinement, bot, kind):
    report = arena.run(
        bot, "first.py", sandbox=True, matches=2, memory_mb=100, time_ms=200 if kind == "timeout" else 9000
    )
    assert by_name(report)["moody"]["fault_kinds"] == {kind: 2}


def test_killing_the_runner_empties_the_sandboxes(arena, confinement):
    bot = moody(mark=str(arena.folder))
    process = arena.start("run", arena.config(bot, "first.py", sandbox=True, matches=1_000_000))
    wait_until(lambda: len(arena.leftovers()) > 10)
    process.kill()
    wait_until(lambda: not arena.leftovers(), 10)


def test_without_bubblewrap_the_run_is_refused(arena):
    arena.environment["PATH"] = str(arena.folder)
    done = arena("run", arena.config("random", "first.py", sandbox=True), status=1)
    assert "apt install bubblewrap" in done.stderr and not (arena.folder / "results").exists()


@pytest.mark.parametrize("way", ["flock", "lock", "description lock", "watch", "time"])
def test_two_sandboxes_cannot_signal_through_a_file_that_both_see(arena, confinement, monkeypatch, way):
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    shared = arena.write("shared", "text")
    arena.write("signaller.py", SIGNALLER)

    def heard(sandbox):
        # Only the devices are writable in a sandbox, so only their times could be set.
        path = os.devnull if sandbox and way == "time" else str(shared)
        bot = Bot("it", "run", str(arena.folder), ("signaller.py", way, path), ("signaller.py", "shared"))
        bot = replace(bot, fingerprint=files.fingerprint(bot))
        launch = prepare(bot, Setup("skopa", {}, (bot,), Limits(sandbox=sandbox)))
        os.utime(shared, (1, 1))
        with spawn(launch) as sender, spawn(launch) as listener:
            assert sender.stdout.readline() == listener.stdout.readline() == b"ready\n"
            for process, order in ((sender, b"send\n"), (listener, b"look\n")):
                process.stdin.write(order)
                answer = process.stdout.readline()
        return answer

    assert (heard(sandbox=False), heard(sandbox=True)) == (b"True\n", b"False\n")


def test_a_database_and_threads_work_inside(arena, confinement):
    uses = "import asyncio, multiprocessing, sqlite3\nsqlite3.connect('/tmp/a.db').execute('create table a (b)')\n"
    uses += "asyncio.run(asyncio.to_thread(len, ''))\n"
    uses += "with multiprocessing.get_context('fork').Pool(1) as pool: pool.map(abs, [1])\n"
    arena.write("busy.py", uses + (arena.folder / "first.py").read_text())
    assert by_name(arena.run("busy.py", "first.py", sandbox=True, matches=2))["busy"]["faults"] == 0


def test_the_arena_may_live_in_an_environment_made_from_a_linked_python(arena, confinement):
    (link := arena.folder / "links" / "python3").parent.mkdir()
    link.symlink_to(os.path.realpath(sys.executable))
    subprocess.run([link, "-m", "venv", "--without-pip", arena.folder / "env"], check=True)
    ours = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    (next(arena.folder.glob("env/lib/*/site-packages")) / "ours.pth").write_text(ours)
    config = arena.config("first.py", "first.py", sandbox=True, matches=2)
    command = [arena.folder / "env" / "bin" / "python", "-m", "arena", "run", config, "--format", "json"]
    done = subprocess.run(command, cwd=arena.folder, env=arena.environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["matches"] == 2


@linux_only
@pytest.mark.parametrize(
    ("version", "user", "setting", "cure"),
    [
        ("0.6.1", 1000, None, "0.8 or newer, and this is 0.6.1"),
        ("0.9.0", 1000, ("kernel/apparmor_restrict_unprivileged_userns", "1"), "apparmor_parser"),
        ("0.9.0", 1000, ("user/max_user_namespaces", "0"), "sysctl user.max_user_namespaces"),
        ("0.9.0", 0, None, "root without CAP_SYS_ADMIN"),
    ],
)
def test_a_sandbox_that_cannot_start_names_its_cure(arena, monkeypatch, version, user, setting, cure):
    stand_in = f'#!/bin/sh\n[ "$1" = --version ] && echo bubblewrap {version} && exit\necho it is denied; exit 1'
    arena.write("bin/bwrap", stand_in).chmod(0o755)
    monkeypatch.setenv("PATH", f"{arena.folder / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setattr(probe, "KERNEL_SETTINGS", arena.folder / "sys")
    monkeypatch.setattr(probe, "_has_capability", lambda number: False)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(os, "fchown", lambda *words: None)
    if setting:
        arena.write(f"sys/{setting[0]}", setting[1])
    with pytest.raises(ArenaError, match=f"(?s)it is denied.*{cure}"):
        probe.require_sandbox()


@pytest.mark.parametrize(
    ("tool", "mark", "needed", "private"),
    [
        ("go", "pkg/tool/compile", ["src/fmt/print.go", "go.env", "VERSION"], "notes.txt"),
        ("mvn", "bin/m2.conf", ["boot/classworlds.jar", "conf/logging/simple.properties"], "conf/settings.xml"),
    ],
)
def test_a_toolchain_from_its_own_archive_finds_its_files(arena, confinement, tool, mark, needed, private):
    for name in (mark, *needed, private):
        arena.write(f"toolchain/{name}", "")
    home = arena.folder / "toolchain"
    script = f"#!/bin/sh\ncd {home} && cat {mark} {' '.join(needed)} && ! cat {private}\n"
    arena.write(f"toolchain/bin/{tool}", script).chmod(0o755)
    arena.environment["PATH"] = f"{home / 'bin'}:{arena.environment['PATH']}"
    arena.write("built/bot.yaml", f"build: {tool}\nrun: bot.py\n")
    arena.write("built/bot.py", (arena.folder / "first.py").read_text())
    assert by_name(arena.run("built", "first.py", sandbox=True, matches=2))["built"]["faults"] == 0
