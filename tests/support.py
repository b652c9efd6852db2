"""What the tests share: the real command, run in a folder of its own."""

import importlib.util
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir, suppress
from functools import cache
from itertools import cycle
from pathlib import Path

import psutil
import pytest
from warm_start import WarmPython

from arena import open_run
from arena.games.driver import Driver
from arena.games.registry import find_game
from arena.tournament.config.load import ConfigSource, settings_from

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
ARENA = [sys.executable, "-m", "arena"]
COMMAND_SECONDS = 120
RELEASED_FORMS = [
    ("skopa", {}),
    ("skopa", {"players": 3}),
    ("skopa", {"players": 4}),
    ("skopa", {"players": 4, "hand_size": 9, "table_cards": 4, "setante_needs_all_suits": False}),
    ("preferans", {"max_deals": 12}),
    ("preferans", {"max_deals": 12, "bula": 20, "clamp_bula": True, "refa_doubles_defenders": False}),
]
"""The engine's and the bundled bots' play in these forms is pinned."""
VARIANT_FORMS = [
    ("skopa", {"preset": "napoletana", "redeal_kings": True, "most_sevens": True, "last_card_sweeps": True}),
    ("skopa", {"preset": "asso", "players": 3}),
    ("skopa", {"preset": "escoba"}),
    ("preferans", {"preset": "traditional", "max_deals": 12}),
]
FORMS = RELEASED_FORMS + VARIANT_FORMS
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="promised on Linux only")


def required_program(*names):
    """The first of these on the PATH. Without one the test is skipped, except in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("ARENA_TEST_EVERYTHING") else pytest.skip)(f"{names[0]} is not installed")
    return found


def required_package(name):
    """Skip the test without this package, except in CI."""
    if not importlib.util.find_spec(name):
        (pytest.fail if os.environ.get("ARENA_TEST_EVERYTHING") else pytest.skip)(f"{name} is not installed")


def shared_cases(name):
    path = ROOT.parent / "shared" / "cases" / f"{name}.jsonl"
    if not path.exists():
        pytest.skip("the outside cases are not beside this checkout")
    return [json.loads(line) for line in path.read_text().splitlines()]


def load_config(path, warn, sandbox=None):
    source = ConfigSource.read(path)
    return settings_from(source, source.fields(sandbox), warn)


def moody(mood=None, name="moody", **options):
    return {"name": name, "use": "moody.py", "options": {"mood": mood, **options}}


def serve(arena, *words):
    """A web table on a free port, and its address."""
    server = arena.start("serve", "--port", 0, "--pace-ms", 0, *words)
    opening = server.stdout.readline()
    assert opening, server.stderr.read()
    return server, opening.split()[-1]


def by_name(report):
    return {bot["name"]: bot for bot in report["bots"]}


def assert_holds(now, then):
    """Fields may be added to a format; none may change."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(then, abs=0.011) if isinstance(then, float) else then)


def assert_same_table(now, then):
    """A seat is shown all that an earlier release showed it. Namesakes are numbered in another way."""
    assert [name.split()[0] for name in now["called"]] == [name.split()[0] for name in then["names"]]
    assert_holds(now, {key: value for key, value in then.items() if key not in ("names", "called")})


def assert_reports_as_it_did(now, then):
    """A report holds all that an earlier release's did, but for what CHANGELOG.md lists as corrected since."""
    corrected = {"summary", "real"}
    if any(bot["faults"] for bot in now["bots"]):
        corrected |= {"score_gap"}
    is_tested = "test" in now and (now["test"]["method"] == "branches" or "without the luck" in now["summary"])
    if is_tested or now.get("schedule", "even") != "even":  # Another estimate may give another order.
        corrected |= {"elo", "gaps", now["gaps_in"], *["gap"] * (now["blocks"] == 1)}
        now, then = map(in_no_order, (now, then))
    has_wider_intervals = "test" in now or "kinds" in now

    def kept(value):
        if not isinstance(value, dict):
            return list(map(kept, value)) if isinstance(value, list) else value
        figures = {key: re.sub("_(low|high)$", "", key) for key in value}
        return {
            key: kept(value[key])
            for key, figure in figures.items()
            if figure not in corrected and (key == figure or not has_wider_intervals)
        }

    assert_holds(now, kept(then))


def in_no_order(report):
    meetings = {}
    for each in report["head_to_head"]:
        meetings[f"{each['bot']} {each['opponent']}"] = [each["matches"], each["share"]]
        meetings[f"{each['opponent']} {each['bot']}"] = [each["matches"], 1 - each["share"]]
    return report | {"head_to_head": meetings} | ({"bots": by_name(report)} if "bots" in report else {})


def wait_until(condition, seconds=30, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def random_steps(name, rules, seed):
    """Yield one driver at every step of a random match, the ends of deals included."""
    game, chance = find_game(name), random.Random(seed)
    match = Driver(game, game.rules(rules), lambda deal: game.pack.shuffled(chance.randbytes(32)))
    while not match.state.over:
        if match.between_deals:
            match.next_deal()
        else:
            match.play(chance.randrange(len(match.state.legal)))
        yield match


def random_states(name, rules, seed):
    return (match.state for match in random_steps(name, rules, seed))


def live_processes():
    """Yield each live process with its folder and its command."""
    for process in psutil.process_iter():
        # For a process that is just ending, psutil 7.0 lets the system's own error through.
        with suppress(psutil.Error, FileNotFoundError):
            facts = process.as_dict(["cwd", "cmdline", "status"])
            if facts["status"] != psutil.STATUS_ZOMBIE:
                yield process, facts["cwd"] or "", facts["cmdline"] or []


def workers_of(process):
    """Return the worker processes of a command. Each is the only child of a guard."""
    return [worker for guard in psutil.Process(process.pid).children() for worker in guard.children()]


def shared_part(environment):
    """Leave out the variables that differ from test to test."""
    own = "XDG_CACHE_HOME", "MPLCONFIGDIR", "PYTEST_CURRENT_TEST"
    return {name: value for name, value in environment.items() if name not in own}


USUAL_ENVIRONMENT = shared_part(os.environ)


@cache
def warm_pythons():
    """Each has its own hash seed. They take turns, so that a result which depends on a set's order fails to repeat."""
    return cycle([WarmPython({"OPENBLAS_NUM_THREADS": "1"} | USUAL_ENVIRONMENT) for _ in range(3)])


class Arena:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(folder.parent / f"{folder.name}-cache")}
        self.environment["MPLCONFIGDIR"] = str(folder.parent / "matplotlib")  # Its list of fonts is slow to make.
        self.started = []
        shutil.copytree(ROOT / "tests" / "bots", folder, dirs_exist_ok=True)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def config(self, *bots, **keys):
        settings = {"game": "skopa", "bots": bots, "seed": 7, "matches": 20, "workers": 1, **keys}
        return self.write("config.yaml", json.dumps(settings))

    def start(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # The arena would respect the tests' own nohup.
            signal.signal(signal.SIGHUP, lambda *_: None)
        self.started.append(
            subprocess.Popen([*ARENA, *map(str, words)], cwd=self.folder, env=self.environment, **pipes)
        )
        return self.started[-1]

    def __call__(self, *words, status=0, **options):
        if options or sys.platform != "linux" or shared_part(self.environment) != USUAL_ENVIRONMENT:
            process = self.start(*words, **options)
            out, err = process.communicate(timeout=COMMAND_SECONDS)
            ended = process.returncode
        else:
            ended, out, err = next(warm_pythons()).run(
                list(map(str, words)), self.folder, self.environment, COMMAND_SECONDS
            )
        assert "Traceback" not in err or "cannot start" in err or "stderr  Traceback" in err, err  # A bot may have one.
        assert ended == status, err
        return subprocess.CompletedProcess(words, status, out, err)

    def run(self, *bots, **keys):
        return json.loads(self("run", self.config(*bots, **keys), "--format", "json").stdout)

    @property
    def _has_other_code(self):
        return self.environment.get("PYTHONPATH") != os.environ.get("PYTHONPATH")

    def report(self, *run):
        """What `arena report` prints. It is read in this process, as starting another takes ten times as long."""
        if self._has_other_code:
            return json.loads(self("report", *run, "--format", "json").stdout)
        with chdir(self.folder):
            return open_run(*run).report()

    def records(self, *words):
        if len(words) > 1 or self._has_other_code:
            return [json.loads(line) for line in self("export", *words).stdout.splitlines()]
        with chdir(self.folder):
            return list(open_run(*words).records())

    def leftovers(self):
        """Live processes that were started in this folder or name it."""
        return [
            process
            for process, folder, words in live_processes()
            if any(word == str(self.folder) or word.startswith(f"{self.folder}/") for word in (folder, *words))
        ]

    def close(self):
        for process in self.started:
            process.kill()
            process.communicate()
