"""The inputs of the champions' networks are pinned by golden playthroughs, since the weights mean nothing without them.

The inputs are whole numbers, so they are the same on every processor. A failure means that a feature has changed or
moved. Undo that, or train the champion again and raise its version.
"""

import hashlib

import numpy as np
import pytest
from support import FORMS, random_states

from arena.games.parts import inputs
from arena.games.preferans.ai import hidden as preferans
from arena.games.skopa.ai import position as skopa

MORE_FORMS = [
    ("skopa", {"preset": "asso", "ace_sweeps": True, "napola": True, "table_cards": 10}),
    ("skopa", {"hand_size": 18}),
    ("preferans", {"kontra": 2, "spades_need_kontra": True, "limited_refe": True, "bula": 10}),
]
DIGESTS = [
    "c2ec244a011e85bb",
    "b9a57eec6aa7906e",
    "49aade0ea4a579c3",
    "35fb837bfe304efc",
    "30edef9fbeb33ce2",
    "ad9b7a0dcc0a0a01",
    "fc54d2fa79bf479d",
    "6c1ed519ead44a9f",
    "b0020baa7118bbde",
    "8ba591c9010f8f56",
    "1cb90c75bb4366f2",
    "0239f2c1294b6139",
    "01724083e71f5ad6",
]


def digest_of(game, rules):
    """Hash all that a network is given at each decision of some random matches, and on two guesses of each."""
    digest = hashlib.sha256()
    for seed in range(3):
        for state in random_states(game, {**rules, "max_deals": 2 if game == "skopa" else 8}, seed):
            if not state.legal:
                continue
            position = (skopa if game == "skopa" else preferans).playout_of(
                state.view(state.turn), state.turn, state.rules
            )
            sizes = inputs.Sizes.of(position)
            odds = np.arange(1, sizes.places * sizes.holders + 1, dtype=np.float32).reshape(sizes.places, -1) % 5 + 1
            guesses = position.guesses(odds, 2, seed)
            guesses += [guess.after(guess.moves()[-1]) for guess in guesses]
            digest.update(
                repr([(each.moves(), each.stake(), each.lead(0)) for each in guesses if not each.over]).encode()
            )
            digest.update(inputs.positions([position], sizes, False).tobytes())
            digest.update(inputs.options([position], sizes)[0].tobytes())
            digest.update(inputs.positions(guesses, sizes, True).tobytes())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("form", range(len(FORMS + MORE_FORMS)))
def test_a_network_is_given_what_it_was_trained_on(form):
    assert digest_of(*(FORMS + MORE_FORMS)[form]) == DIGESTS[form]
