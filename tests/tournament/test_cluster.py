"""Playing on a real Dask cluster."""

import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial

import pytest
from clusters import Cluster
from compiled_bots import C_BOT
from msgspec.structs import replace
from support import ROOT, linux_only, live_processes, load_config, moody, required_program, wait_until

from arena.referee.conduct import FaultLedger
from arena.tournament.executors.cluster.connection import connect, list_workers
from arena.tournament.executors.cluster.executor import ClusterExecutor
from arena.tournament.executors.start import outcomes_of
from arena.tournament.executors.tasks import Batch
from arena.tournament.schedule.seatings import Rota
from arena.tournament.watcher import Watcher

FIRST = (ROOT / "tests" / "bots" / "first.py").read_text()
HELD = """
import os, time
from arena.sdk import serve

def choose(ask):
    open({seen!r}, "a").close()
    for _ in range(1500):
        if not os.path.exists({hold!r}):
            break
        time.sleep(0.02)
    return ask.legal[0]

serve(choose)
"""
LOG = logging.getLogger(__name__)
BRIEF = {"rules": {"max_deals": 1}}


@pytest.fixture
def cluster(arena):
    with closing(Cluster(arena.folder.parent / f"{arena.folder.name}-cluster")) as started:
        yield started


def bots_of(cluster):
    """Live processes that run a bot shipped to one of its workers."""
    return [
        process
        for process, folder, _ in live_processes()
        if folder.startswith(str(cluster.folder)) and "shipped" in folder
    ]


def stored(arena, folder):
    return (arena.folder / folder / "run.db").exists() and arena.report(folder)["stored_matches"]


@contextmanager
def started(cluster, settings, warnings):
    setup = settings.setup
    with closing(ClusterExecutor(cluster.address, setup, range(len(setup.bots)), warnings.append, LOG)) as executor:
        executor.start(lambda: False)
        yield executor


def batch_of(settings, table, block=0, isolated=False):
    return Batch(table, [block], Rota(settings.shape), 7, False, FaultLedger({}), isolated)


def results(executor, *tasks):
    return [outcome.result for outcome in outcomes_of(executor, tasks, Watcher()) if outcome.result]


def test_every_kind_of_bot_is_shipped_once_and_plays_the_same_matches(arena, cluster):
    required_program("cc")
    required_program("bwrap")
    for name in "ab":
        cluster.worker(name)
    arena.write("runnable", f"#!{sys.executable}\n{FIRST}").chmod(0o755)
    arena.write("built/bot.yaml", "{build: cp source made.py, run: made.py}")
    arena.write("built/source", FIRST)
    arena.write("lib/inner.py", FIRST)
    # In the sandbox it cannot write; elsewhere its writing must not make it be shipped again.
    arena.write("diarist/bot.yaml", "run: bot.py")
    arena.write("diarist/bot.py", f"import os\nif '-cluster' in os.getcwd(): os.system('touch diary')\n{FIRST}")
    commanded = {"run": [str(arena.folder / "lib" / "inner.py")], "files": ["lib"]}
    arena.write("source.c", '#include "lib/all.h"')
    arena.write("lib/all.h", C_BOT)
    bots = "greedy", "runnable", "built", commanded, "diarist", "source.c"
    arena("run", arena.config(*bots, matches=24, **BRIEF), "--out", "here")
    cluster.joined("a", "b")
    for folder, sandbox in (("there", False), ("confined", True)):
        arena(
            "run",
            arena.config(*bots, matches=24, sandbox=sandbox, **BRIEF),
            "--out",
            folder,
            "--cluster",
            cluster.address,
        )
        assert arena.records(folder) == arena.records("here")
        assert (arena.folder / folder / "run.log").read_text().count("shipping") == (0 if sandbox else 10)
    assert list(cluster.folder.glob("a/arena/bots/*/*/0/made.py")) and not bots_of(cluster)

    words = "compare", "greedy", "first.py", "--game", "skopa", "--rule", "max_deals=1", "--seed", 1, "--format", "json"
    assert (
        json.loads(arena(*words, "--cluster", cluster.address).stdout)["test"]
        == json.loads(arena(*words).stdout)["test"]
    )
    arena(
        "league",
        "init",
        "ladder",
        "--game",
        "skopa",
        "--anchor",
        "greedy",
        "--anchor",
        "random",
        "--rule",
        "max_deals=1",
    )
    arena("league", "run", "ladder", "--matches", 10, "--cluster", cluster.address)
    assert stored(arena, "ladder") == 10


def test_a_tuning_and_a_diff_give_the_same_on_a_cluster(arena, cluster):
    cluster.worker("a")
    cluster.joined("a")
    common = "--game", "skopa", "--rule", "max_deals=1", "--seed", 1, "--matches", 40, "--format", "json"
    for key, words in (
        ("search", "tune greedy --param risk=0.0:4.0"),
        ("kinds", "diff greedy greedy --option-a risk=0"),
    ):
        there, here = (
            json.loads(arena(*words.split(), *common, *place).stdout)
            for place in (("--cluster", cluster.address), ("--workers", 1))
        )
        assert there[key] == here[key] and there["summary"] == here["summary"]


@linux_only
def test_workers_runner_and_scheduler_may_all_be_lost(arena, cluster):
    doomed = cluster.worker("doomed")
    pause = arena.folder / "pause"
    # It dawdles while that file exists, and leaves a child in a session of its own.
    child = (
        "import os, subprocess, time\nsubprocess.Popen(['sleep', '60'], start_new_session=True, stdout=-3, stderr=-3)\n"
    )
    dawdle = f'os.path.exists({str(pause)!r}) and time.sleep(0.004) or ask["legal"][0]'
    arena.write("slow.py", child + FIRST.replace('ask["legal"][0]', dawdle))
    config = arena.config("slow.py", "random", matches=800, **BRIEF)
    arena("run", config, "--out", "here")
    pause.touch()

    runner = arena.start("run", config, "--out", "there", "--cluster", cluster.address)
    wait_until(lambda: stored(arena, "there"))
    wait_until(lambda: bots_of(cluster))[0].parent().kill()
    wait_until(lambda: "died" in (arena.folder / "there" / "run.log").read_text())
    cluster.worker("late")
    doomed.kill()
    wait_until(lambda: "worker late" in (arena.folder / "there" / "run.log").read_text().partition("has left")[2])
    before = stored(arena, "there")
    wait_until(lambda: stored(arena, "there") > before)
    runner.kill()
    wait_until(lambda: not bots_of(cluster), 10)

    runner = arena.start("resume", "there", "--cluster", cluster.address)
    while "Playing" not in runner.stderr.readline():
        assert runner.poll() is None
    cluster.scheduler.kill()
    assert runner.wait(15) == 1 and "is lost" in (words := runner.stderr.read()) and "Traceback" not in words
    wait_until(lambda: not bots_of(cluster), 10)
    pause.unlink()
    arena("resume", "there")
    assert arena.records("there") == arena.records("here")


def test_an_unfit_worker_is_named_before_play(arena, cluster):
    required_program("node")
    other = shutil.copytree(ROOT / "arena", cluster.folder / "other" / "arena")
    shutil.copytree(ROOT / "bots", other.parent / "bots")
    (other / "__init__.py").write_text('__version__ = "9.9"')
    for name, environment, cause in [
        ("newer", {"PYTHONPATH": str(other.parent)}, "it has arena 9.9"),
        ("bare", {"PATH": "/nowhere"}, "needs 'node'"),
    ]:
        worker = cluster.worker(name, **environment)
        cluster.joined(name)
        error = arena("run", arena.config("first.js", "random"), "--cluster", cluster.address, status=1).stderr
        assert f"worker {name}" in error and cause in error and not (arena.folder / "results").exists()
        worker.kill()
        worker.wait()
    waiting = arena.start("run", "config.yaml", "--cluster", cluster.address)
    assert "Waiting for one" in waiting.stderr.readline()
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait(10) == 130


@linux_only
def test_paused_and_frozen_workers_hold_nothing_up_and_seen_cards_are_not_dealt_again(arena, cluster, monkeypatch):
    monkeypatch.setattr("arena.tournament.executors.cluster.executor.PATIENCE_SECONDS", 1)
    frozen = cluster.worker("frozen")
    cluster.worker("full", flags=["--memory-limit", "1MB"])
    cluster.worker("fit", flags=["--memory-limit", 0])
    cluster.joined("frozen", "full", "fit")
    frozen.send_signal(signal.SIGSTOP)
    seen = arena.folder / "seen"
    hold = arena.write("hold", "")
    arena.write("held.py", HELD.format(seen=str(seen), hold=str(hold)))
    settings = load_config(arena.config("held.py", "random", time_ms=60_000, **BRIEF), print)
    warnings = []

    with started(cluster, settings, warnings) as executor:
        assert any("worker full" in warning and "--memory-limit" in warning for warning in warnings)
        assert any("worker frozen" in warning and "until it answers" in warning for warning in warnings)
        frozen.kill()
        for isolated, blocks in ((True, 0), (False, 1)):
            hold.touch()
            seen.unlink(missing_ok=True)
            warnings.clear()
            next_task = partial(next, iter([batch_of(settings, (0, 1), isolated=isolated)]), None)
            outcomes = []
            while not seen.exists():
                executor.feed(next_task)
                outcomes += executor.collect(0.05)
            cluster.set_status("fit", "paused")
            while not any("worker fit" in warning for warning in warnings):
                outcomes += executor.collect(0.05)
            wait_until(lambda: not bots_of(cluster), 10)
            hold.unlink()
            cluster.set_status("fit", "running")
            played = [outcome.result for outcome in outcomes if outcome.result] + results(executor)
            assert [len(each.blocks) for each in played] == [blocks]


def test_an_optional_bot_plays_where_it_can_and_is_absent_where_none_can(arena, cluster):
    required_program("node")
    equipped = cluster.worker("equipped")
    cluster.worker("bare", PATH="/nowhere")
    arena.write("quitter.py", "pass")
    arena.write("unbuilt/bot.yaml", "{build: 'false', run: bot.py}")
    arena.write("leaky/bot.yaml", "run: bot.py")
    for name in ("unbuilt", "leaky"):
        arena.write(f"{name}/bot.py", FIRST)
    (arena.folder / "leaky" / "link").symlink_to(arena.folder / "first.py")
    settings = load_config(arena.config("random", "first.js", "quitter.py", "unbuilt", "leaky", **BRIEF), print)
    settings = replace(settings, bots=tuple(replace(bot, optional=True) for bot in settings.bots))
    cluster.joined("equipped", "bare")

    with started(cluster, settings, []) as executor:
        unsent, tried = results(executor)
        assert executor.size == 2 and tried.absent.keys() == {2, 3} and "leads out" in str(unsent.absent[4])
        played = results(executor, *(batch_of(settings, (0, 1), block) for block in range(4)))
        assert [(len(each.blocks), each.conduct[1].faults) for each in played] == [(1, 0)] * 4
        equipped.kill()
        tried, played = results(executor, batch_of(settings, (0, 1)))
        assert "needs 'node'" in str(tried.absent[1]) and not played.blocks


def test_the_list_of_workers_is_not_read_from_the_clients_cache(cluster, monkeypatch):
    cluster.worker("only")
    cluster.joined("only")
    with connect(cluster.address) as client:
        monkeypatch.setattr(client, "scheduler_info", lambda **_: {"workers": {}})
        assert [facts["name"] for facts in list_workers(client).values()] == ["only"]


def test_an_unreachable_scheduler_is_a_clear_error(arena):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert (
            f"cannot reach a Dask scheduler at {address}"
            in arena("run", arena.config("random", "random"), "--cluster", address, status=1).stderr
        )


@linux_only
def test_tls_across_two_network_namespaces(arena):
    required_program("openssl")
    required_program("ip")
    near, far = names = [f"arena-{side}-{os.getpid()}" for side in ("near", "far")]
    if subprocess.run(["ip", "netns", "add", near], capture_output=True).returncode:
        pytest.skip("this user may not make network namespaces")
    pem = str(arena.folder / "cluster.pem")
    request = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=arena",
        "-keyout",
        pem,
        "-out",
        pem + ".crt",
    ]
    subprocess.run(["openssl", *request], check=True, capture_output=True)
    tls = {"CA_FILE": pem + ".crt"}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls |= {f"{role}__CERT": pem + ".crt", f"{role}__KEY": pem}
    tls = {f"DASK_DISTRIBUTED__COMM__TLS__{key}": value for key, value in tls.items()}
    steps = [f"netns add {far}", f"-n {near} link add wire type veth peer name wire netns {far}"]
    for number, name in enumerate(names, 1):
        steps += [
            f"-n {name} {step}"
            for step in (f"addr add 10.77.0.{number}/24 dev wire", "link set wire up", "link set lo up")
        ]
    try:
        for step in steps:
            subprocess.run(["ip", *step.split()], check=True)
        inside = ["ip", "netns", "exec", near]
        with closing(
            Cluster(arena.folder.parent / f"{arena.folder.name}-cluster", "10.77.0.1", inside, "tls", **tls)
        ) as cluster:
            cluster.worker("far", "10.77.0.2", ["ip", "netns", "exec", far])
            config = arena.config(moody(), "random", **BRIEF)
            arena("run", config, "--out", "here")
            command = [
                *inside,
                sys.executable,
                "-m",
                "arena",
                "run",
                config,
                "--out",
                "there",
                "--cluster",
                cluster.address,
            ]
            refused = subprocess.run(
                command, cwd=arena.folder, env=arena.environment, capture_output=True, text=True, timeout=60
            )
            assert refused.returncode == 1 and "TLS" in refused.stderr and "Traceback" not in refused.stderr
            subprocess.run(command, cwd=arena.folder, env=arena.environment | tls, check=True, timeout=60)
            assert cluster.address.startswith("tls://") and arena.records("there") == arena.records("here")
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])
