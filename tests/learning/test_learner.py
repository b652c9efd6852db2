"""The learner, driven by numbers of steps and not by the clock, so that each test repeats exactly."""

from contextlib import closing
from random import Random

import numpy as np
import pytest
from support import ROOT, by_name, required_package

import arena as library
from arena.apps.train.bot_files import write_bot
from arena.apps.train.folder import Training
from arena.apps.train.teachers import stored_examples
from arena.core.errors import ArenaError
from arena.games.registry import find_game
from arena.learning import inputs
from arena.learning.deals import DealSource
from arena.learning.examples import Examples, choices_of
from arena.learning.layouts import network_layout
from arena.learning.learner import Learner
from arena.learning.network import Network
from arena.learning.schedule import AGAINST_RIVAL, FROM_NOTHING
from arena.learning.shared import Imitate, Play, Rates, SharedArrays
from arena.learning.weights import initial_arrays, read_weights, trainable

SKOPA, PREFERANS = find_game("skopa"), find_game("preferans")


@pytest.fixture
def torch():
    required_package("torch")
    import torch

    return torch


def champion(game):
    return ROOT / "bots" / game.hosting.adviser / "weights.npz"


def save_bot(folder, game, arrays, exploits=False):
    settings = {"rules_version": 1, "rules": {}, "against": "", "seed": "1", "planned_seconds": 0}
    write_bot(folder, Training(game=game.name, exploits=exploits, **settings), arrays)


def random_choices(game, count):
    rng, deals = Random(1), DealSource(game, game.rules({}), 1)
    for _ in range(count):
        position = deals.deal()
        while not position.over:
            yield from choices_of(position, rng.choice(position.legal_moves()), rng)
            position.refresh()


@pytest.mark.parametrize("game", [SKOPA, PREFERANS], ids=lambda game: game.name)
def test_the_network_of_the_training_and_that_of_the_bots_agree(torch, game):
    from arena.learning.model import Model

    layout = network_layout(game)
    arrays = trainable(read_weights(champion(game)).fitted(layout))
    model = Model(layout, {name: torch.from_numpy(values) for name, values in arrays.items()}, torch.float32)
    network = Network(champion(game))
    network.bind(layout)
    positions = [choice.position for choice in random_choices(game, 1)]
    rows = inputs.position_rows(positions, layout, with_secrets=True)
    candidates, counts = inputs.candidate_rows(positions, layout)
    expected = [value for position in positions for value in network.log_probs(position).values()]
    log_probs = model.log_probs(model.actor(rows), candidates, inputs.owners(counts))
    assert log_probs.tolist() == pytest.approx(expected, abs=1e-2)
    values = inputs.ValueTerms.of(positions).values(model.critic(rows).numpy())
    assert network.rollout_values(positions, 0) == pytest.approx(values, abs=1e-2)


def test_every_card_of_a_run_is_an_example_of_the_lowest():
    rng, deals, merged = Random(2), DealSource(PREFERANS, PREFERANS.rules({}), 2), 0
    for _ in range(5):
        position = deals.deal()
        while not position.over:
            move = rng.choice(position.legal_moves())
            (ply, *rest), legal = position.plies_of(move), position.legal_actions()
            if not rest and ply not in position.candidates():
                like = position.candidate_like(ply)
                assert like < ply < 32 and like >> 3 == ply >> 3 and legal >> like & 1
                assert not any(like < other < ply for other in position.candidates())
                merged += 1
            list(choices_of(position, move, rng))
            position.refresh()
    assert merged > 10


def test_picked_examples_keep_their_own_candidates():
    choices, layout = list(random_choices(SKOPA, 1)), network_layout(SKOPA)
    picked = Examples.of(choices, layout).picked(np.array([7, 2, 7, 20]))
    assert all(map(np.array_equal, picked, Examples.of([choices[at] for at in (7, 2, 7, 20)], layout)))


def test_two_workers_learn_to_beat_random_and_a_death_is_noticed(arena, torch):
    arrays = initial_arrays(network_layout(SKOPA), 32, 1)
    with closing(Learner("skopa", arrays, 2, 1)) as learner:
        learner.play(arrays, SKOPA.rules({}))
        for done in range(50):
            learner.step(*FROM_NOTHING.at(done / 80))
        trained = learner.arrays()
        assert [name for name in arrays if np.array_equal(arrays[name], trained[name])] in (
            ["critic.roles"],
            ["critic.roles", "rating.bias"],  # A shift of all logits changes nothing but by rounding.
        )
        learner._processes[1].kill()
        with pytest.raises(ArenaError, match="has died"):
            learner.step(0, Rates(1, 1))
    save_bot(arena.folder / "learner", SKOPA, trained)
    report = arena.run({"use": "learner", "options": {"effort": 0}}, "random", rules={"max_deals": 1}, matches=200)
    assert by_name(report)["learner"]["elo_low"] > 1530


def test_a_planted_weakness_is_imitated_and_exploited(arena, torch, monkeypatch):
    monkeypatch.chdir(arena.folder)
    timid = {"use": str(ROOT / "benchmarks" / "exploiter.py"), "name": "timid", "options": {"habit": "never defend"}}
    rules = PREFERANS.rules({"max_deals": 4})
    watched = arena.run(timid, {"use": "pera", "options": {"effort": 0}}, game="preferans", rules=rules, matches=120)
    examples = stored_examples(arena.folder / watched["folder"], "timid", PREFERANS, rules, 1)
    arrays = trainable(read_weights(champion(PREFERANS)).arrays)
    with closing(Learner("preferans", arrays, 1, 1)) as learner:
        learner.imitate(arrays, examples.picked(np.arange(300, examples.size)), 256)
        before = learner.agreement(examples.picked(np.arange(300)))
        for done in range(60):
            learner.step(0, Rates(actor=1 - done / 60, critic=0))
        assert learner.agreement(examples.picked(np.arange(300))) > before + 0.1
        assert np.array_equal(learner.arrays()["critic.second.weight"], arrays["critic.second.weight"])
        learner.play(arrays, rules, rival=learner.arrays())
        for done in range(60):
            learner.step(*AGAINST_RIVAL.at(done / 90))
        save_bot(arena.folder / "hunter", PREFERANS, learner.arrays(), exploits=True)
    keys = {"game": "preferans", "rules": rules, "options_b": {"effort": 0}, "matches": 90, "seed": 3, "workers": 1}
    diff = library.diff("hunter", "pera", against=[timid], **keys).report()
    assert diff["total"]["gain_low"] > 0
    assert max(diff["kinds"], key=lambda kind: kind["gain"] or 0)["kind"] in ("bid", "contract")


def test_on_a_gpu_no_tensor_is_used_from_the_wrong_side(torch, monkeypatch):
    """Like a GPU, the mock refuses to mix its tensors with others, or to give their arrays."""
    from torch.utils._pytree import tree_leaves

    from arena.learning import worker

    gpu = torch.device("cuda")

    class OnGpu(torch.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            assert func is not torch.Tensor.numpy, "a tensor on the GPU has no array"
            if func == torch.Tensor.device.__get__:
                return gpu
            if func in (torch.Tensor.cpu, torch.Tensor.copy_, torch.autograd.grad):
                with torch._C.DisableTorchFunctionSubclass():
                    result = func(*args, **kwargs or {})
                    if func is torch.autograd.grad:
                        return [each.as_subclass(cls) for each in result]
                    return result.as_subclass(torch.Tensor)
            assert not any(type(each) is torch.Tensor and each.dim() for each in tree_leaves((args, kwargs))), func
            return super().__torch_function__(func, types, args, kwargs)

    plain_to = torch.Tensor.to
    monkeypatch.setattr(
        torch.Tensor, "to", lambda self, to: self.as_subclass(OnGpu) if to == gpu else plain_to(self, to)
    )
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (9, 0))
    monkeypatch.setattr(worker, "PARALLEL_DEALS", 1)
    monkeypatch.setattr(worker.gc, "freeze", lambda: None)
    monkeypatch.setattr(torch, "set_flush_denormal", lambda on: None)
    arrays = initial_arrays(network_layout(PREFERANS), 16, 1)
    shared = SharedArrays({name: values.shape for name, values in arrays.items()}, 1)
    for name, values in shared.weights().items():
        values[:] = arrays[name]
    examples = Examples.of(random_choices(PREFERANS, 2), network_layout(PREFERANS))
    one = worker.Worker("preferans", shared, 0, 1)
    for task in (Play(None, 1), Play(PREFERANS.rules({}), 1, arrays), Imitate(examples, 8, 1)):
        before = shared.weights()["rating.weight"].copy()
        one.begin(task)
        one.find_gradient(0.5)
        one.update(Rates(1, 1))
        assert np.abs(shared.weights()["rating.weight"] - before).max() > 0
    assert 0 < one.agreement(arrays, examples) < 1
