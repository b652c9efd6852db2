"""The inputs of the champions' networks are pinned by golden playthroughs, since the weights mean nothing without them.

The inputs are whole numbers, so they are the same on every processor. A failure means that a feature has changed or
moved. Undo that, or train the champion again and raise its version.
"""

import hashlib

import numpy as np
import pytest
from support import FORMS, random_states

from arena.games.registry import find_game
from arena.learning import inputs
from arena.learning.layouts import network_layout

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


def digest_of(game, rules, for_match=False):
    """Hash all that a network is given at each decision of some random matches, and on two guesses of each."""
    digest = hashlib.sha256()
    layout = network_layout(find_game(game))
    standing = layout.public.columns("standing")

    def rows(positions, with_secrets):
        whole = inputs.position_rows(positions, layout, with_secrets)
        if for_match:
            return whole.tobytes()
        assert not whole[:, standing].any()
        return np.delete(whole, standing, 1).tobytes()  # This leaves what the first networks were trained on.

    for seed in range(3):
        for state in random_states(game, {**rules, "max_deals": 2 if game == "skopa" else 8}, seed):
            if not state.legal:
                continue
            position = find_game(game).position(state.rules)
            position.load_view(state.view(state.turn), state.turn)
            if for_match:
                position.play_for_match()
            odds = np.arange(1, layout.slots * layout.holders + 1, dtype=np.float32).reshape(layout.slots, -1) % 5 + 1
            guesses = position.determinizations(odds, 2, seed)
            guesses += [guess.after(guess.candidates()[-1]) for guess in guesses]
            facts = [(each.candidates(), each.stake(), each.lead(0)) for each in guesses if not each.over]
            digest.update(repr(facts).encode())
            digest.update(rows([position], with_secrets=False))
            digest.update(inputs.candidate_rows([position], layout)[0].tobytes())
            digest.update(rows(guesses, with_secrets=True))
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("form", range(len(FORMS + MORE_FORMS)))
def test_a_network_is_given_what_it_was_trained_on(form):
    assert digest_of(*(FORMS + MORE_FORMS)[form]) == DIGESTS[form]


@pytest.mark.parametrize(
    ("players", "digest"), [(2, "9873b96983a7b4e9"), (3, "ba8a98dbf7412354"), (4, "43f5b25d66e57e29")]
)
def test_a_network_is_given_the_standing_that_it_was_trained_on(players, digest):
    assert digest_of("skopa", {"players": players, "target": 8}, for_match=True) == digest
