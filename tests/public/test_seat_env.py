"""The Gymnasium environment, with real bots in the other seats."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import moody, required_package

from arena.core.errors import ArenaError
from arena.envs import seat_env


def episode(game, choose, seed=None):
    seen, info = game.reset(seed=seed)
    total, over = 0.0, False
    while not over:
        seen, reward, over, _, info = game.step(choose(seen, game.action_masks()))
        total += reward
    return total, info


def first(seen, mask):
    return int(mask.argmax())


@pytest.mark.parametrize(
    ("name", "rules"), [("skopa", {}), ("skopa", {"players": 4}), ("preferans", {"preset": "traditional"})]
)
def test_gymnasiums_own_checks_pass_and_rewards_add_up_to_the_lead(name, rules):
    with seat_env(name, rules | {"max_deals": 3}) as game:
        check_env(game, skip_render_check=True)
        total, info = episode(game, first, seed=1)
        scores = game._match.state.scores()
        assert total == pytest.approx(info["score"] - np.mean(scores)) and episode(game, first, seed=1)[0] == total
        assert {game.reset()[1]["seat"] for _ in range(30)} == set(range(len(game._match.sides)))
        _, reward, over, _, info = game.step(int(game.action_masks().argmin()))
        assert over and reward < 0 and info["forfeited"]


def test_any_bot_can_be_the_opponent_and_its_fault_is_a_warning(arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    with seat_env("preferans", {"max_deals": 2}, ["first.py", {"use": "mika", "options": {"bid": 1}}], seat=0) as game:
        episode(game, first, seed=1)
        said = [move for deal in game._match.deals for move in deal.moves]
        assert (2, "bid:2") in said and (1, "bid:2") not in said
    with seat_env("skopa", {"max_deals": 1}, moody("illegal")) as game, pytest.warns(match="forfeits: illegal"):
        assert episode(game, first)[1]["rank"] == 1
    with pytest.raises(ArenaError, match="nobody"):
        seat_env("skopa", against="nobody.py")
    with pytest.raises(ValueError, match="room for 1"):
        seat_env("skopa", against=["greedy", "greedy"])


def test_maskable_ppo_learns_in_it():
    required_package("sb3_contrib")
    import torch
    from sb3_contrib import MaskablePPO

    torch.set_num_threads(1)
    # A beginner bids far too much, and soon learns to pass.
    with seat_env("preferans", {"max_deals": 1}, "mika") as game:
        model = MaskablePPO("MlpPolicy", game, n_steps=512, batch_size=128, learning_rate=2e-3, seed=1, device="cpu")

        def mean_reward():
            return np.mean(
                [
                    episode(game, lambda seen, mask: model.predict(seen, action_masks=mask)[0], seed)[0]
                    for seed in range(100)
                ]
            )

        before = mean_reward()
        model.learn(4096)
        assert mean_reward() > before + 15


def test_it_asks_for_a_reset_first():
    with seat_env("skopa", against="random", render_mode="ansi") as game:
        for call in (lambda: game.step(0), game.action_masks, game.render):
            with pytest.raises(gymnasium.error.ResetNeeded):
                call()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Skopa", "Preferans"])
def test_gymnasium_makes_it_and_its_checker_has_no_complaint(name):
    with gymnasium.make(
        f"arena.envs.gym:arena/{name}-v0", against="random", seat=np.int64(1), render_mode="ansi"
    ) as game:
        _, info = game.reset(seed=1)
        assert info["seat"] == 1 and "player_1" in game.render()
        check_env(game.unwrapped)
    with seat_env(name.lower(), {"max_deals": np.int64(1)}, np.array(["random"])) as game:
        check_env(game)
