"""The scripts in training/, which make the bundled bots' weights."""

import json
import subprocess
import sys

import pytest
from support import ROOT, required_package


def script(arena, name, *words):
    command = [sys.executable, ROOT / "training" / name, *map(str, words)]
    return subprocess.check_output(command, cwd=arena.folder, env=arena.environment, text=True)


def test_a_champion_is_trained_further_and_tested_in_its_main_forms(arena):
    required_package("torch")
    lines = script(arena, "train_champion.py", "preferans", "next", "--minutes", 0.005, "--deals", 6).splitlines()
    assert [line.split(":")[0] for line in lines if "network leads by" in line] == [
        "Preferans",
        "Preferans (traditional)",
    ]


def test_a_familys_network_for_expert_moves_a_little_from_the_usual_one(arena):
    script(arena, "train_expert.py", 2, "--family", "asso", "--steps", 3, "--out", ".")
    trained = json.loads((arena.folder / "weights-2-asso.json").read_text())
    usual, bundled = (
        json.loads((ROOT / "bots" / "expert" / f"weights-2{end}.json").read_text()) for end in ("", "-asso")
    )
    assert len(trained) == len(bundled)
    assert trained[: len(usual)] != usual and trained[: len(usual)] == pytest.approx(usual, abs=0.05)


def test_zikas_calibration_is_measured_anew_where_the_runs_have_contracts(arena):
    run = arena.run("mika", "mika", game="preferans", rules={"max_deals": 20}, matches=6, duplicate=False)["folder"]
    script(arena, "calibrate_zika.py", run, "--out", "table.json")
    table = json.loads((arena.folder / "table.json").read_text())
    bundled = json.loads((ROOT / "bots" / "zika" / "calibration.json").read_text())
    assert table["alone"] == bundled["alone"] and table["trumps"] != bundled["trumps"]
    assert sum(table["trumps"]) == pytest.approx(1, abs=0.01) and max(table["trumps"]) == table["trumps"][2]
