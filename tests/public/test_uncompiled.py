"""Without a C compiler the same files run as plain Python, and a checkout never runs a stale build."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT

from arena.engine import COMPILED

TESTS = [
    "public/test_arguments.py",
    "public/test_envs.py",
    "public/test_forward_model.py",
    "public/test_seat_env.py",
    "public/test_vector.py",
    "games/test_features.py",
    "releases/test_champion_inputs.py",
]
SLOW = "example_trains or pettingzoos_own or maskable_ppo or options_and_choices or (damaged_arguments and not rules0)"
SLOW += " or checker_has_no_complaint"


def in_copy(arena, *words):
    environment = {**arena.environment, "PYTHONPATH": str(arena.folder)}
    return subprocess.run([sys.executable, *words], cwd=arena.folder, env=environment, capture_output=True, text=True)


def test_the_public_apis_tests_pass_uncompiled(arena):
    for folder in ("arena", "bots", "tests"):
        shutil.copytree(ROOT / folder, arena.folder / folder, ignore=shutil.ignore_patterns("*.so", "*.checksums"))
    shutil.copy(ROOT / "pyproject.toml", arena.folder)
    assert in_copy(arena, "-c", "from arena.engine import COMPILED; print(COMPILED)").stdout == "False\n"
    done = in_copy(arena, "-m", "pytest", "-q", "-n", "0", "-k", f"not ({SLOW})", *(f"tests/{name}" for name in TESTS))
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.skipif(not COMPILED or not any(ROOT.glob("arena/*.checksums")), reason="needs a build in place")
@pytest.mark.parametrize("name", ["games/skopa/rules/kernel.py", "referee/process.pxd"])
def test_an_edit_under_a_compiled_copy_is_a_clear_error(arena, name):
    shutil.copytree(ROOT / "arena", arena.folder / "arena")
    assert in_copy(arena, "-c", "import arena.engine").returncode == 0
    with (arena.folder / "arena" / name).open("a") as source:
        source.write("# An edit.\n")
    refused = in_copy(arena, "-m", "arena", "compare", "greedy", "random", "--game", "skopa")
    assert f"arena/{name} has changed since it was compiled" in refused.stderr
    assert refused.returncode == 1 and "pip install -e ." in refused.stderr and "Traceback" not in refused.stderr
