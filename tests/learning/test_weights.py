"""Weights say which game and layout they are for."""

import json

import numpy as np
import pytest
from support import ROOT, random_states

from arena.games.registry import find_game
from arena.learning.layouts import network_layout
from arena.learning.weights import WeightsError, checked_arrays, read_weights, trainable
from arena.search.learned import Network, Outlook

MAESTRO = ROOT / "bots" / "maestro" / "weights.npz"
RELEASED = ROOT / "tests" / "fixtures" / "4da4196"


def outlook(network, game):
    state = next(random_states(game, {}, 1))
    return Outlook(network, state.view(state.turn), state.turn, state.rules, [move.text for move in state.legal])


def altered(tmp_path, **about):
    arrays = dict(np.load(MAESTRO))
    arrays["about"] = np.frombuffer(json.dumps(json.loads(arrays["about"].tobytes()) | about).encode(), np.uint8)
    np.savez(tmp_path / "weights.npz", **arrays)
    return tmp_path / "weights.npz"


@pytest.mark.parametrize(
    ("path", "words"), [(MAESTRO, "are for skopa, not for preferans"), (RELEASED / "skopa.weights.npz", "not for pref")]
)
def test_one_network_does_not_serve_both_games(path, words):
    network = Network(path)
    before = outlook(network, "skopa").searched(30, 1, 1)
    with pytest.raises(WeightsError, match=words):
        outlook(network, "preferans")
    assert outlook(network, "skopa").searched(30, 1, 1) == before


def test_weights_for_other_features_or_of_a_later_format_are_refused(tmp_path):
    with pytest.raises(WeightsError, match="trained on other features of skopa"):
        outlook(Network(altered(tmp_path, layout="0" * 16)), "skopa")
    with pytest.raises(WeightsError, match=r"format 3\. Upgrade arena"):
        Network(altered(tmp_path, format=3))


def test_other_files_are_refused(tmp_path):
    with pytest.raises(WeightsError, match="not a champion's weights"):
        Network(RELEASED / "skopa-training" / "weights.npz")
    for content in (b"", b"hello", MAESTRO.read_bytes()[:100_000]):
        (tmp_path / "weights.npz").write_bytes(content)
        with pytest.raises(WeightsError, match="not a whole file of weights"):
            Network(tmp_path / "weights.npz")


def test_weights_from_before_the_standing_play_as_they_did_and_can_be_trained_on():
    layout = network_layout(find_game("skopa"))
    stored = read_weights(RELEASED / "skopa.weights.npz")
    fitted = stored.fitted(layout)
    for name in ("actor.first.weight", "critic.first.weight"):
        assert np.array_equal(np.delete(fitted[name], layout.public.columns("standing"), 1), stored.arrays[name])
        assert not fitted[name][:, layout.public.columns("standing")].any()
    resumed = checked_arrays(RELEASED, trainable(stored.arrays), layout)
    assert all(np.array_equal(resumed[name], values) for name, values in fitted.items())


def test_weights_that_end_within_a_block_are_refused():
    layout = network_layout(find_game("skopa"))
    stored = read_weights(MAESTRO)
    cut = {name: values[:, 1:] if name.endswith("first.weight") else values for name, values in stored.arrays.items()}
    with pytest.raises(WeightsError, match="shapes do not fit"):
        stored._replace(arrays=cut).fitted(layout)
