"""The PettingZoo environments."""

import json
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from support import FORMS, ROOT, random_states

from arena.envs import env
from arena.envs.move_builder import MoveBuilder, Spaces
from arena.games.registry import find_game


@pytest.mark.filterwarnings("ignore::UserWarning")  # It advises against observations with masks in them.
@pytest.mark.parametrize(("name", "rules"), FORMS[:3] + FORMS[4:5] + FORMS[-2:])
def test_pettingzoos_own_tests_pass(name, rules):
    api_test(env(name, {**rules, "max_deals": 2}), num_cycles=100)
    seed_test(lambda: env(name, rules), num_cycles=100)


def reachable(spaces, position, state, picks=()):
    choice = MoveBuilder(spaces, position, state.turn, state.legal)
    for action in picks:
        choice.pick(action)
    if choice.move:
        return {choice.move}
    allowed = np.flatnonzero(choice.observation()["action_mask"])
    assert len(allowed) > 1
    return set().union(*(reachable(spaces, position, state, (*picks, int(action))) for action in allowed))


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("skopa", {"table_cards": 10}),
        ("skopa", {"players": 4}),
        ("preferans", {}),
        *FORMS[-3:],
        ("preferans", {"kontra": 4}),
    ],
)
def test_the_masks_lead_to_exactly_the_legal_moves(name, rules):
    rules = {**rules, "max_deals": 3}
    game = find_game(name)
    spaces = Spaces(game, game.rules(rules))
    position = game.position(game.rules(rules))
    for state in random_states(name, rules, 3):
        if state.legal:
            position.load_view(state.view(state.turn), state.turn)
            assert reachable(spaces, position, state) == set(state.legal)


@pytest.mark.parametrize(("name", "size"), [("skopa", 329), ("preferans", 357)])
def test_rewards_add_up_to_the_lead_and_a_masked_action_is_refused(name, size):
    game, totals, scores = env(name, {"max_deals": 3}, "ansi"), {}, {}
    game.reset(seed=1)
    chance = np.random.default_rng(1)
    assert game.last()[0]["observation"].shape == (size,) and "player_1" in game.render()
    with pytest.raises(ValueError, match="masked"):
        game.step(game.last()[0]["action_mask"].argmin())
    for agent in game.agent_iter():
        seen, reward, over, _, info = game.last()
        totals[agent], scores[agent] = totals.get(agent, 0) + reward, info["score"]
        game.step(None if over else chance.choice(np.flatnonzero(seen["action_mask"])))
    mean = np.mean(list(scores.values()))
    assert any(totals.values()) and totals == pytest.approx({agent: score - mean for agent, score in scores.items()})


def test_the_example_trains_a_bot_that_beats_random(arena):
    command = [sys.executable, ROOT / "bots" / "examples" / "train_policy.py", "learner", "400"]
    subprocess.run(command, cwd=arena.folder, check=True, env={**arena.environment, "OPENBLAS_NUM_THREADS": "1"})
    words = "learner", "random", "--game", "skopa", "--seed", 1, "--bounds", 0, 100, "--format", "json"
    assert json.loads(arena("compare", *words).stdout)["verdict"] == "better"
