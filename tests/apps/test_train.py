"""`arena train`, and the bot that it leaves."""

import json
import re
import shutil
import signal

import numpy as np
import pytest
from support import FIXTURES, ROOT, required_package, wait_until

from arena.apps.train import folder as files
from arena.apps.train.teachers import stored_examples
from arena.core.errors import InputError
from arena.games.registry import find_game
from arena.learning.layouts import network_layout
from arena.learning.weights import read_weights

BRIEFLY = "--minutes", 0.01, "--workers", 1


@pytest.fixture(autouse=True)
def _torch():
    required_package("torch")


def trained(arena, *words):
    return json.loads(arena("train", *words, "--format", "json").stdout)


def test_a_short_training_leaves_a_bot_that_needs_no_torch_and_goes_on_when_asked(arena):
    rules = "--rule", "preset=traditional", "--rule", "max_deals=2"
    first = trained(arena, "learner", "--game", "preferans", *rules, *BRIEFLY)
    assert first["rules"]["igra"] and first["steps"] and [each["opponent"] for each in first["ratings"]] == ["mika"]
    assert "Elo over mika" in (arena.folder / "learner" / "progress.svg").read_text()
    program = arena.folder / "learner" / "bot.py"
    program.write_text("import sys; sys.modules['torch'] = None\n" + program.read_text())
    done = arena("train", "learner", *BRIEFLY, "--against", "random")
    assert "against random: Elo" in done.stderr
    assert "--game preferans --rule preset=traditional --rule max_deals=2" in done.stdout
    assert "sys.modules" in program.read_text()
    later, _ = files.load(arena.folder / "learner")
    assert later.steps > first["steps"] and later.seconds > first["seconds"] and later.ratings[-1].elo[0] is not None


def test_a_bot_started_from_a_champion_searches_judges_and_gives_hints(arena):
    words = "learner", "--start", "maestro", "--rule", "max_deals=1", *BRIEFLY
    assert trained(arena, *words)["game"] == "skopa"
    own, champions = (
        read_weights(home / "weights.npz").arrays for home in (arena.folder / "learner", ROOT / "bots/maestro")
    )
    assert 0 < np.abs(own["actor.second.weight"] - champions["actor.second.weight"]).max() < 0.01
    run = arena.run({"use": "learner", "options": {"effort": 30}}, "random", rules={"max_deals": 1}, matches=4)[
        "folder"
    ]
    judging = "--judge", "learner", "--judge-option", "effort=30", "--decisions", 40, "--workers", 1
    review = json.loads(arena("review", run, "--bot", "random", *judging, "--format", "json").stdout)
    assert review["judge"] == "learner" and review["total"]["loss"] > 0
    notes = arena.folder / "learner" / "maestro_notes.py"
    notes.write_text(notes.read_text().replace("return english.format", "return '~' + english.format"))
    with arena.write("keys", "hint\n").open() as keys:
        played = arena("play", "skopa", "--adviser", "learner", "--against", "random", "--seed", 1, stdin=keys)
    assert re.search(r"Hint: .*“~.*: .*\d", played.stdout)


def test_a_run_its_records_and_its_exported_decisions_teach_the_same(arena):
    game = find_game("preferans")
    rules = game.rules({"max_deals": 3})
    run = arena.folder / arena.run("mika", "random", game="preferans", rules=rules, matches=12)["folder"]
    records = arena.write("records.jsonl", arena("export", run).stdout)
    decisions = arena.write("decisions.jsonl", arena("export", run, "--level", "decision").stdout)
    public = network_layout(game).public.size
    taught = []
    for source in (run, records, decisions):
        examples = stored_examples(source, "mika", game, rules, 1)
        assert examples.rows[:, public:].any() == (source != decisions)
        # The two cards of a discard come in either order.
        phases = examples.rows[:, network_layout(game).public.columns("phase")].argmax(1)
        seen = zip(map(bytes, examples.rows[:, :public]), examples.chosen.tolist(), phases, strict=True)
        taught.append(sorted(each for each in seen if each[2] != game.phases.index("discard")))
    assert taught[0] == taught[1] == taught[2] and len(taught[0]) > 100
    for source, name, other, cause in [
        (run, None, game, "--bot is missing"),
        (decisions, None, game, "--bot is missing"),
        (decisions, "zika", game, "has no bot"),
        (run, "mika", find_game("skopa"), "not of skopa"),
        (decisions, "mika", find_game("skopa"), "line .*not of skopa"),
        (arena.write("few.jsonl", decisions.read_text().split("\n")[0]), None, game, "1 choice to imitate"),
    ]:
        with pytest.raises(InputError, match=cause):
            stored_examples(source, name, other, other.rules({}), 1)
    training = trained(
        arena, "pupil", "--game", "preferans", "--imitate", run, "--bot", "mika", "--rule", "max_deals=3", *BRIEFLY
    )
    assert training["imitated"].startswith("mika in") and 0 < training["agreement"] <= 1


def test_an_exploiter_of_a_bot_in_another_language_is_measured_against_the_real_one(arena):
    done = arena("train", "hunter", "--exploit", "first.js", "--game", "skopa", "--rule", "max_deals=1", *BRIEFLY)
    assert "the imitation agrees" in done.stderr and "lower bound" in done.stdout
    assert "What the exploiter gains over maestro against first" in done.stdout
    found = files.load(arena.folder / "hunter")[0].exploitation
    diff = arena.report(found.folder)
    assert [bot["name"] for bot in diff["bots"] + diff["against"]] == ["hunter", "maestro", "first"]
    assert found.gain[0] == diff["total"]["gain"] and found.deals == diff["deals"] > 0
    assert "use a new folder" in arena("train", "hunter", "--exploit", "greedy", status=2).stderr
    # A training that was interrupted in its last measurement only measures.
    training, arrays = files.load(arena.folder / "hunter")
    training.exploitation = None
    files.save(arena.folder / "hunter", training, arrays)
    again = trained(arena, "hunter", "--workers", 1)
    assert again["steps"] == training.steps and again["exploitation"]["folder"] != found.folder


def test_an_unknown_option_of_the_opponent_is_named_once(arena):
    words = "--game", "skopa", "--rule", "max_deals=1", "--against", "greedy", "--option", "zest=1"
    assert arena("train", "learner", *words, *BRIEFLY).stderr.count("has no option 'zest'") == 1


def test_a_bot_that_keeps_faulting_is_not_exploited(arena):
    words = "--exploit", "moody.py", "--option", "mood=illegal", "--game", "skopa"
    assert re.search("'moody' keeps faulting: .*legal", arena("train", "hunter", *words, *BRIEFLY, status=1).stderr)


def test_an_interrupted_training_is_saved_and_only_one_runs_in_a_folder(arena):
    training = arena.start("train", "learner", "--game", "skopa", "--minutes", 3, "--workers", 1)
    assert "Training for Skopa, 3 minutes on" in training.stderr.readline()
    assert "another arena" in arena("train", "learner", "--game", "skopa", status=1).stderr
    training.send_signal(signal.SIGINT)
    assert "To go on: arena train learner" in training.communicate(timeout=60)[1] and training.returncode == 130
    stored, arrays = files.load(arena.folder / "learner")
    assert 0 < stored.seconds < stored.planned_seconds == 180 and stored.steps and arrays
    killed = arena.start("train", "learner", "--workers", 1)
    assert "Training for Skopa" in killed.stderr.readline()
    killed.kill()
    wait_until(lambda: not arena.leftovers())


def test_a_checkpoint_of_format_1_goes_on_and_its_bot_is_kept(arena):
    folder = shutil.copytree(FIXTURES / "training-1", arena.folder / "learner")
    arena.write("learner/format-1/checkpoint.npz", "left by an interrupted try, before an older release trained on")
    before, _ = files.load(folder)
    after = trained(arena, "learner", *BRIEFLY)
    assert after["steps"] > before.steps > 0 and len(after["ratings"]) == len(before.ratings) + 1
    assert after["format"] == 2 and after["agreement"] > 0
    for path in (FIXTURES / "training-1").glob("*.*"):
        assert (
            (folder / "format-1-copy-2" / path.name).read_bytes()
            == path.read_bytes()
            != (folder / path.name).read_bytes()
        )


def test_a_checkpoint_of_format_2_goes_on(arena):
    folder = shutil.copytree(FIXTURES / "training-2", arena.folder / "learner")
    before, arrays = files.load(folder)
    after = trained(arena, "learner", *BRIEFLY)
    assert after["steps"] > before.steps > 0 and len(after["ratings"]) == len(before.ratings) + 1
    assert files.load(folder)[1]["move.weight"] == pytest.approx(arrays["move.weight"], abs=0.05)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["new"], "--game is missing"),
        ([".", "--game", "skopa"], "holds no training"),
        (["new", "--game", "skopa", "--minutes", "nan"], "above 0"),
        (["new", "--game", "skopa", "--rule", "igra=true"], "igra"),
        (["new", "--game", "skopa", "--against", "mika"], "mika"),
        (["new", "--game", "skopa", "--start", "pera"], "are for preferans"),
        (["new", "--start", "mika"], "is not a champion"),
        (["new", "--start", "old"], "older `arena train`"),
        (["new", "--exploit", "mika", "--against", "zika"], "does not go with --against"),
        (["old", "--game", "preferans"], "is being trained for Skopa"),
        (["old", "--rule", "players=3"], "use a new folder"),
        (["old", "--start", "maestro"], "began without this --start"),
        (["broken"], "checkpoint.npz is damaged"),
    ],
)
def test_what_cannot_be_trained_is_refused_before_anything_is_written(arena, words, cause):
    shutil.copytree(FIXTURES / "training-1", arena.folder / "old")
    arena.write("broken/checkpoint.npz", (FIXTURES / "training-1" / "checkpoint.npz").read_bytes()[:999])
    assert cause in arena("train", *words, status=2).stderr and not (arena.folder / "new").exists()
