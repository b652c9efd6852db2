"""`arena train`, and the bot that it leaves."""

import json
import shutil
import signal

import numpy as np
import pytest
from support import FIXTURES, by_name, required_package

from arena.apps.train import folder as files

BRIEFLY = "--minutes", 0.02, "--workers", 1


@pytest.fixture(autouse=True)
def _torch():
    required_package("torch")


def trained(arena, *words):
    return json.loads(arena("train", *words, "--format", "json").stdout)


def test_a_short_training_leaves_a_bot_that_needs_no_torch_and_goes_on_when_asked(arena):
    first = trained(
        arena, "learner", "--game", "preferans", "--rule", "preset=traditional", "--rule", "max_deals=2", *BRIEFLY
    )
    assert first["rules"]["igra"] and first["steps"] and [each["opponent"] for each in first["ratings"]] == ["mika"]
    assert "Elo over mika" in (arena.folder / "learner" / "progress.svg").read_text()
    with arena.write(
        "learner/bot.py",
        "import sys; sys.modules['torch'] = None\n" + (arena.folder / "learner" / "bot.py").read_text(),
    ).open():
        done = arena("train", "learner", *BRIEFLY, "--against", "random")
    assert (
        "against random: Elo" in done.stderr
        and "--game preferans --rule preset=traditional --rule max_deals=2" in done.stdout
    )
    assert "sys.modules" in (arena.folder / "learner" / "bot.py").read_text()
    later, _ = files.load(arena.folder / "learner")
    assert later.steps > first["steps"] and later.seconds > first["seconds"] and later.ratings[-1].elo[0] is not None
    assert "trained under rules" in arena("run", arena.config("learner", "mika", game="preferans"), status=1).stderr


def test_it_learns_to_beat_random(arena):
    import torch
    from arena.apps.train.learner import Learner
    from arena.apps.train.network import CardNetwork

    from arena.envs import vector

    torch.manual_seed(1)
    torch.set_num_threads(1)
    matches = vector("skopa", count=256)
    learner = Learner(matches, CardNetwork(matches, 64), 1.5, 1)
    for done in range(30):
        learner.improve(done / 30)
    training = files.Training(game="skopa", rules_version=1, rules={}, against="", seed="1", planned_seconds=0)
    files.save(
        arena.folder / "learner",
        training,
        {},
        {name: each.detach().numpy() for name, each in learner.network.layers().items()},
    )
    assert by_name(arena.run("learner", "random", matches=600))["learner"]["elo_low"] > 1510


def test_no_masked_action_is_played_however_low_the_legal_ones_are_rated():
    import torch
    from arena.apps.train.learner import Learner
    from arena.apps.train.network import CardNetwork

    from arena.envs import vector

    network = CardNetwork(matches := vector("preferans", count=8))
    torch.nn.init.constant_(network.ratings.weight, -100)
    seen = Learner(matches, network, 1, 1).collect_rollout()
    assert seen.masks.gather(1, seen.actions[:, None]).all() and (seen.log_probs > -4).all()


def test_a_step_is_judged_by_the_later_steps_of_its_own_seat_and_deal():
    from arena.apps.train.learner import GAE_LAMBDA, StepOutcome, gae_advantages

    steps = [
        (0, 1.0, [0, 0], False),
        (1, 0.5, [0, 0], False),
        (0, 2.0, [3, -3], True),
        (1, 7.0, [0, 0], False),
        (1, 5.0, [0, 0], False),
    ]
    outcomes = [
        StepOutcome(np.array([seat]), np.array([value]), np.array([rewards], float), np.array([scored]))
        for seat, value, rewards, scored in steps
    ]
    assert list(gae_advantages(outcomes)[:, 0]) == pytest.approx([1 + GAE_LAMBDA, -3.5, 1, -2, np.nan], nan_ok=True)


def test_an_interrupted_training_is_saved_and_only_one_runs_in_a_folder(arena):
    training = arena.start("train", "learner", "--game", "skopa", "--minutes", 3, "--workers", 1)
    assert "Training for Skopa, 3 minutes on" in training.stderr.readline()
    assert "another arena" in arena("train", "learner", "--game", "skopa", status=1).stderr
    training.send_signal(signal.SIGINT)
    assert "To go on: arena train learner" in training.communicate(timeout=60)[1] and training.returncode == 130
    stored, parameters = files.load(arena.folder / "learner")
    assert 0 < stored.seconds < stored.planned_seconds == 180 and stored.steps and parameters


def test_a_checkpoint_of_format_1_goes_on(arena):
    shutil.copytree(FIXTURES / "training-1", arena.folder / "learner")
    before, _ = files.load(arena.folder / "learner")
    assert not any(bot["faults"] for bot in arena.run("learner", "random", matches=2)["bots"])
    after = trained(arena, "learner", *BRIEFLY)
    assert after["steps"] > before.steps > 0 and len(after["ratings"]) == len(before.ratings) + 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["new"], "--game is missing"),
        ([".", "--game", "skopa"], "holds no training"),
        (["new", "--game", "skopa", "--minutes", "nan"], "above 0"),
        (["new", "--game", "skopa", "--rule", "igra=true"], "igra"),
        (["new", "--game", "skopa", "--against", "mika"], "mika"),
        (["old", "--game", "preferans"], "is being trained for Skopa"),
        (["old", "--rule", "players=3"], "use a new folder"),
        (["broken"], "checkpoint.npz is damaged"),
    ],
)
def test_what_cannot_be_trained_is_refused_before_anything_is_written(arena, words, cause):
    shutil.copytree(FIXTURES / "training-1", arena.folder / "old")
    arena.write("broken/checkpoint.npz", (FIXTURES / "training-1" / "checkpoint.npz").read_bytes()[:999])
    assert cause in arena("train", *words, status=2).stderr and not (arena.folder / "new").exists()
