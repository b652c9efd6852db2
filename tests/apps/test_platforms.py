"""The command on machines that lack something: room, UTF-8, shared memory, an extra or the means to compile."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import sysconfig

import pytest
from support import ARENA, FIXTURES, ROOT, linux_only, load_config, required_program

from arena.apps.display import ProgressDisplay
from arena.core.installation import why_not_compiled

BRIEF = {"matches": 2, "rules": {"max_deals": 1}}


def files_up_to(size):
    """A write that passes this size is cut short and the next one fails, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def after(arena, preamble, *words):
    """Run the command in a Python that has first run the preamble."""
    script = f"import os, signal, sys\n{preamble}\nfrom arena.apps.cli.main import main\nmain()"
    command = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(command, cwd=arena.folder, env=arena.environment, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("unbuffered", "words"),
    [("1", "report run --format html"), ("1", "report run"), ("1", "schema reply"), ("1", "-h"), ("", "report run")],
)
def test_output_that_does_not_fit_is_an_error(arena, unbuffered, words):
    shutil.copytree(FIXTURES / "store-1-skopa", arena.folder / "run")
    arena.environment["PYTHONUNBUFFERED"] = unbuffered
    disk = 64 << 20
    with (arena.folder / "out").open("ab") as out:
        out.truncate(disk - 100)
        error = arena(*words.split(), stdout=out, preexec_fn=files_up_to(disk), status=1).stderr
    assert error.endswith("Error: cannot write the output: File too large\n")


@pytest.mark.parametrize("words", ["init", "init new/folder/", "new new/bot --lang rust", "new . --lang cpp"])
def test_a_starter_that_cannot_be_written_leaves_nothing(arena, words):
    arena.environment["PYTHONDONTWRITEBYTECODE"] = "1"  # Python would leave its own files cut short.
    before = set(arena.folder.rglob("*"))
    assert "File too large" in arena(*words.split(), preexec_fn=files_up_to(200), status=1).stderr
    assert set(arena.folder.rglob("*")) == before
    arena(*words.split())


def test_a_latin_1_terminal_gets_the_nearest_letters(arena):
    arena.environment["PYTHONIOENCODING"] = "latin-1"
    config = arena.config({"name": "Žika é 山", "use": "mika"}, "random", game="preferans", **BRIEF)
    assert r"Zika é \u5c71" in arena("run", config, encoding="latin-1").stdout
    shown = arena("replay", "--match", 0, encoding="latin-1").stdout
    assert "7S" in shown and r"\u26" not in shown
    report = json.loads(arena("report", "--format", "json", encoding="utf-8").stdout)
    assert "Žika é 山" in [bot["name"] for bot in report["bots"]]


@linux_only
def test_a_path_that_the_locale_cannot_write_is_explained(arena):
    arena.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shutil.copy(arena.folder / "first.py", arena.folder / "Žika.py")
    assert "PYTHONUTF8=1" in arena("run", arena.config("Žika.py", "random", **BRIEF), status=2).stderr
    arena.environment["PYTHONUTF8"] = "1"
    arena("run", "config.yaml")


@linux_only
def test_names_that_the_locale_cannot_write_still_get_a_folder_and_a_log(arena):
    arena.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arena.write("talker.py", "import os\nos.write(2, 'žir'.encode())\nimport first")
    arena("run", arena.config({"name": "Žika", "use": "talker.py"}, "random", name="Đak 山", **BRIEF))
    (log,) = arena.folder.glob("results/Djak-u5c71-*/logs/Zika*.log")
    assert "žir" in log.read_text(encoding="utf-8")


@pytest.mark.parametrize("module", ["click", "arena.apps.cli.run", "msgspec", "yaml"])
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_signal_while_the_command_loads_is_an_interruption(arena, module, stop):
    preamble = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(name, *others):
        if name == {module!r}:
            signal.raise_signal(signal.{stop})
sys.meta_path.insert(0, Finder)"""
    done = after(arena, preamble, "run", arena.config("random", "random"))
    assert (done.returncode, done.stderr.strip()) == (130, "Interrupted.")


@linux_only
def test_a_run_needs_no_shared_memory(arena):
    confined = [required_program("bwrap"), "--dev-bind", "/", "/", "--tmpfs", "/dev/shm", "--remount-ro", "/dev/shm"]
    command = [*confined, *ARENA, "run", arena.config("random", "random", **BRIEF), "--out", "run"]
    subprocess.run(command, cwd=arena.folder, env=arena.environment, check=True, timeout=60)
    assert "played 1 blocks" in (arena.folder / "run" / "run.log").read_text()


@pytest.mark.parametrize(
    ("package", "words"), [("aiohttp", "serve"), ("distributed", "run config.yaml --cluster tcp://127.0.0.1:0")]
)
def test_a_missing_extra_is_named_by_its_own_package(arena, package, words):
    arena.config("random", "random")
    done = after(arena, f"sys.modules[{package!r}] = None", *words.split())
    assert done.returncode == 1 and done.stderr.endswith(f" -m pip install {package}\n")


def test_an_environment_names_its_own_package(monkeypatch):
    from arena.envs import env

    monkeypatch.setitem(sys.modules, "pettingzoo.utils", None)
    with pytest.raises(ImportError, match=r"-m pip install pettingzoo$"):
        env("skopa")


@pytest.mark.parametrize("others", [[], ["arena-0.2.0"], ["arena_tools-1"]])
def test_a_distribution_named_arena_beside_this_one_is_pointed_out(arena, others):
    for name in ["skopa_arena-1", *others]:
        arena.write(f"site-packages/{name}.dist-info/METADATA", "")
    arena.environment["PYTHONPATH"] = str(arena.folder / "site-packages")
    assert ("-m pip uninstall arena skopa-arena" in arena("--version").stderr) == (others == ["arena-0.2.0"])


def test_nothing_tells_people_to_install_the_arena_by_its_name():
    for path in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("arena/**/*.py")):
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"install ['\"]?(skopa-)?arena\b(?! again|\S* @ )", text), path


@linux_only
@pytest.mark.parametrize(
    ("compiler", "header", "words"),
    [
        ("sh", False, "is no Python.h. Run `apt install python3-dev`"),
        ("no-such-cc", True, "is no C compiler (no-such-cc). Run `apt install gcc`"),
        ("no-such-cc", False, "`apt install gcc python3-dev`"),
        ("sh", True, "are here now"),
    ],
)
def test_an_uncompiled_engine_names_what_is_missing(tmp_path, monkeypatch, capsys, compiler, header, words):
    monkeypatch.setitem(os.environ, "CC", compiler)
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    monkeypatch.setattr("arena.games.registry.COMPILED", False)
    if header:
        (tmp_path / "Python.h").touch()
    ProgressDisplay().begin(None, 1)
    assert words in why_not_compiled() and words in capsys.readouterr().err


def test_the_quick_start_needs_nothing_that_is_slow_uncompiled():
    settings = load_config(ROOT / "configs" / "quickstart.yaml", print)
    assert not settings.luck and set(settings.names) <= {"greedy", "random"}
