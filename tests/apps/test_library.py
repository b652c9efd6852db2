"""The arena is called from Python, and leaves its caller as it found it."""

import copy
import json
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import FIXTURES, ROOT, linux_only, moody, wait_until

import arena as library

CONFIG = {"game": "skopa", "bots": ["greedy", "first.py"], "rules": {"max_deals": 2}, "matches": 20, "seed": 7}

HOST = """
import ctypes, json, logging, multiprocessing, os, resource, signal, subprocess, sys, threading, warnings
import numpy, psutil
import arena

def host():
    subreaper = ctypes.c_int()
    ctypes.CDLL(None).prctl(37, ctypes.byref(subreaper))
    return {
        "subreaper": subreaper.value,
        "children": sorted(child.pid for child in psutil.Process().children(recursive=True)),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "loggers": [(each.level, each.handlers[:]) for each in (logging.getLogger(), logging.getLogger("arena"))],
        "start method": multiprocessing.get_start_method(allow_none=True),
        "threads": threading.enumerate(),
        "descriptors": sorted(os.listdir("/proc/self/fd")),
        "limits": resource.getrlimit(resource.RLIMIT_NOFILE),
        "others": (dict(os.environ), os.getcwd(), os.sched_getaffinity(0), warnings.filters[:], sys.path[:]),
    }

def start_child(*progress):
    if len(children) < 4:
        children.append(subprocess.Popen(["sleep", "60"], start_new_session=len(children) % 2))

logging.basicConfig(level=logging.DEBUG)
children = []
start_child(), start_child()
before = host()
try:
    run = arena.run("config.yaml", workers=2, progress=start_child)
    assert sum(bot["faults"] for bot in run.report()["bots"]) and len(list(run.records())) == 40
    assert arena.check("first.py", game="skopa", rules={"max_deals": 1})["passed"]
    assert [child.poll() for child in children] == [None] * 4
    assert host() == before | {"children": sorted(child.pid for child in children)}, (before, host())
finally:
    for child in children:
        child.kill()
"""


@pytest.fixture
def here(arena, monkeypatch):
    """The library works in the same folder as the commands of `arena`."""
    monkeypatch.chdir(arena.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    return arena


def script(arena, source):
    path = arena.write("script.py", source)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    arena.started.append(subprocess.Popen([sys.executable, path], cwd=arena.folder, env=arena.environment, **pipes))
    return arena.started[-1]


def test_a_dictionary_plays_what_the_command_plays_and_nothing_is_printed(here, capfd, monkeypatch):
    run = library.run(CONFIG, workers=2, matches=30)
    assert capfd.readouterr() == ("", "") and run.warnings == []
    assert run.report() == here.report(run.folder) and run.render("csv") == here("report", "--format", "csv").stdout
    assert library.open_run().folder == library.open_run(run.folder.name).folder == run.folder
    here("run", here.write("config.yaml", json.dumps(CONFIG)), "--matches", 30, "--out", "command")
    assert list(run.records()) == here.records("command") == list(library.run("config.yaml", matches=30).records())
    monkeypatch.chdir(ROOT)
    assert pickle.loads(pickle.dumps(run)).report()["matches"] == 30


def test_a_comparison_takes_the_commands_options(here):
    options = {"rules": {"max_deals": 1}, "options_a": {"effort": 0}, "bounds": (0, 100), "alpha": 0.01, "seed": 3}
    test = library.compare("expert", here.folder / "first.py", game="skopa", out="compared", **options)
    words = "--rule", "max_deals=1", "--option-a", "effort=0", "--bounds", 0, 100, "--alpha", 0.01, "--seed", 3
    same = json.loads(here("compare", "expert", "first.py", "--game", "skopa", *words, "--format", "json").stdout)
    assert (test.folder.name, test.report()["verdict"], test.report()["test"]) == ("compared", "better", same["test"])


def test_options_reach_a_bot_with_their_python_types(here):
    options = {"text": "3", "no": "no", "rate": 1e-05, "whole": 2.0, "on": True, "none": None, "list": [1, {"a": -2}]}
    bot = moody(diary=".", **options)
    library.run(CONFIG | {"bots": [bot, "random"], "matches": 2})
    hello = json.loads(next(here.folder.glob("*.jsonl")).read_text().splitlines()[0])
    assert json.dumps(hello["options"]) == json.dumps(bot["options"])


@linux_only
def test_a_script_without_a_guard_keeps_its_children_and_all_else(arena):
    arena.config(moody("exit", one_in=13, mark=str(arena.folder)), "random", matches=40, rules={"max_deals": 1})
    host = script(arena, HOST)
    assert (*host.communicate(timeout=100), host.returncode) == ("", "", 0)
    wait_until(lambda: not arena.leftovers())


def test_two_threads_play_at_once_and_keep_their_logs_apart(here):
    def play(name):
        bot = moody("illegal", name, one_in=7)
        return library.run(CONFIG | {"name": name, "bots": [bot, "random"]}, workers=1)

    with ThreadPoolExecutor() as threads:
        runs = dict(zip(("one", "two"), threads.map(play, ("one", "two")), strict=True))
    for name, run in runs.items():
        assert set(re.findall(r"(\w+) forfeits", (run.folder / "run.log").read_text())) == {name}
        assert run.report()["matches"] == 20


def test_progress_and_warnings_are_shown_only_when_asked_for(here, capfd):
    config = CONFIG | {"bots": ["random"] * 3, "matches": 4}
    calls = []
    run = library.run(config, progress=lambda done, total: calls.append((done, total)))
    assert (calls[0], calls[-1], capfd.readouterr()) == ((0, 4), (4, 4), ("", ""))
    assert ["will never meet" in warning for warning in run.warnings] == [True]
    library.run(config, progress=True)
    out, err = capfd.readouterr()
    assert not out and "Playing 4 matches" in err and f"Warning: {run.warnings[0]}" in err


def test_an_event_stops_a_run_and_resume_finishes_it(here):
    stop = threading.Event()
    with pytest.raises(library.Interrupted) as interrupted:
        library.run(CONFIG, workers=1, stop=stop, progress=lambda done, total: done and stop.set())
    assert 0 < interrupted.value.run.report()["matches"] < 20
    assert list(library.resume(interrupted.value.run).records()) == list(library.run(CONFIG).records())
    with pytest.raises(library.Interrupted) as interrupted:
        library.run(CONFIG, stop=stop)
    assert interrupted.value.run is None


def test_ctrl_c_reaches_the_caller_with_nothing_left_running(arena):
    source = f"""
import arena, time
try:
    arena.run({CONFIG}, out="out", progress=lambda done, total: done and (print(flush=True), time.sleep(60)))
except KeyboardInterrupt as interrupt:
    print(*interrupt.__notes__, flush=True)
    time.sleep(60)
"""
    host = script(arena, source)
    host.stdout.readline()
    host.send_signal(signal.SIGINT)
    assert host.stdout.readline() == "To finish the run: arena.resume('out')\n"
    assert [process.pid for process in arena.leftovers()] == [host.pid]
    assert "20 matches" in arena("resume", "out").stdout


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: library.run("missing.yaml"), "InputError", "cannot read missing.yaml"),
        (lambda: library.run(7), "InputError", "must be a mapping"),
        (lambda: library.run(CONFIG | {"matchs": 1}), "InputError", "Did you mean 'matches'"),
        (
            lambda: library.run(CONFIG | {"bots": ["random", "gredy"]}),
            "InputError",
            "config['bots'][1]: there is no bot",
        ),
        (lambda: library.run(CONFIG | {"seed": {1}}), "InputError", "config['seed']: '{1}' is not text"),
        (lambda: library.run(CONFIG, workers=0), "InputError", "workers must be auto or a whole number"),
        (lambda: library.run(CONFIG, out=""), "InputError", "out must be a path"),
        (lambda: library.run(CONFIG, out="first.py/run"), "ArenaError", "cannot write"),
        (lambda: library.run(CONFIG | {"bots": ["random", "broken.py"]}), "BotError", "No module named 'missing'"),
        (lambda: library.compare("greedy", "random", game="chess"), "InputError", "unknown game 'chess'"),
        (lambda: library.compare("greedy", "random", game="skopa", alpha=2), "InputError", "alpha is an error rate"),
        (lambda: library.check("greedy", rules={"players": 3}), "InputError", "rules need a game"),
        (lambda: library.open_run("nowhere"), "InputError", "nowhere does not exist"),
        (lambda: library.resume(), "InputError", "there is no run"),
        (lambda: library.open_run(FIXTURES / "store-1-skopa").frame("deal"), "InputError", "Did you mean 'deals'"),
        (lambda: library.open_run(FIXTURES / "store-1-skopa").render("pdf"), "InputError", "unknown format"),
    ],
)
def test_errors_are_typed_and_name_their_cause(here, call, error, words):
    here.write("broken.py", "import missing")
    with pytest.raises(library.ArenaError, match=re.escape(words)) as raised:
        call()
    assert type(raised.value) is getattr(library, error) and not (here.folder / "results").exists()


@pytest.mark.parametrize(("game", "rules"), [("skopa", {"players": 4}), ("preferans", {})])
def test_frames_agree_with_the_report_and_the_records(here, game, rules):
    bots = ["random", moody("note", "noting", note="why"), moody("illegal", one_in=6)]
    run = library.run({"game": game, "bots": bots, "rules": rules | {"max_deals": 3}, "matches": 18, "seed": 7})
    report = run.report()
    records = list(run.records())
    matches = run.frame()
    deals = run.frame("deals")
    decisions = run.frame("decisions")
    sides = range(2 if game == "skopa" else 3)
    assert matches[["match", "block", "side", "bot", "score", "rank"]].values.tolist() == [
        [each["match"], each["block"], side, each["seats"][side], each["scores"][side], each["ranks"][side]]
        for each in records
        for side in sides
    ]
    totals = matches.groupby("bot")[["won", "decisions"]].sum()
    assert totals.T.to_dict("list") == {bot["name"]: [bot["wins"], bot["decisions"]] for bot in report["bots"]}
    assert set(matches[matches.forfeited].bot) == {"moody"}
    assert deals.groupby(["match", "side"]).points.sum().tolist() == matches.score.tolist()
    assert len(deals) == matches.deals.sum()
    assert len(decisions) == report["decisions"] - sum(len(each["faults"]) for each in records)
    assert set(decisions[decisions.note == "why"].bot) == {"noting"}
    for row in decisions.itertuples():
        assert records[row.match]["deals"][row.deal]["moves"][row.move] == [row.seat, row.played]
        assert row.played in row.legal and len(row.view["history"]) == row.move


def test_a_frame_keeps_the_matches_of_a_disqualified_bot_and_marks_them(here):
    run = library.run(CONFIG | {"bots": ["random", "greedy", moody("illegal")], "matches": 120})
    matches = run.frame()
    assert matches.match.unique().tolist() == [record["match"] for record in run.records()]
    assert matches.rated.sum() == 2 * run.report()["matches"] < len(matches) and "disqualified" in run.warnings[0]


def test_the_manuals_example_works_as_written(arena):
    for name in ("new.py", "old.py"):
        arena.write(name, (arena.folder / "first.py").read_text())
    arena.config("greedy", "random")
    host = script(arena, re.search(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.S)[1])
    out, err = host.communicate(timeout=100)
    assert (host.returncode, err) == (0, "") and "not better" in out and "greedy" in out


@pytest.mark.parametrize(("game", "rules"), [("skopa", {}), ("preferans", {"preset": "traditional"})])
def test_a_frames_views_are_those_of_the_export_and_changing_one_never_changes_another(arena, game, rules):
    arena("run", arena.config("random", "first.py", game=game, rules=rules | {"max_deals": 2}, matches=6), "--out", "r")
    frame = library.open_run(arena.folder / "r").frame("decisions")
    exported = arena.records("r", "--level", "decision")
    assert list(zip(frame["view"], frame.legal, strict=True)) == [(row["view"], row["legal"]) for row in exported]
    view = frame["view"][0]
    with pytest.raises(TypeError, match="deepcopy"):
        view["hand"].pop()
    own = copy.deepcopy(view)
    own["history"].append([0, "pass"])
    own["piles" if game == "skopa" else "supe"][0].append(1)
    assert own["piles" if game == "skopa" else "supe"][1] in ([], [0, 0, 0])
    assert view == exported[0]["view"] == json.loads(frame.to_json(orient="records"))[0]["view"]
    assert pickle.loads(pickle.dumps(frame)).equals(frame)
