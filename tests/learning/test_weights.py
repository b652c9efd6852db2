"""Weights say which game and layout they are for."""

import json

import numpy as np
import pytest
from support import ROOT, random_states

from arena.learning.weights import WeightsError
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
