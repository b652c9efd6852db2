"""The public API checks its arguments, and takes numpy's values for the plain ones."""

import copy
import random
from contextlib import suppress

import msgspec
import numpy as np
import pytest
from support import FORMS, ROOT, random_states

from arena import envs, run, tune
from arena.engine import Match
from arena.search import sample_preferans, sample_skopa, skopa_playouts, solve
from arena.search.learned import Network, Outlook

NETWORKS = {"skopa": "maestro", "preferans": "pera"}
KNOBS = """
from arena.sdk import serve
def choose(ask):
    assert ask.options["on"] is True and ask.options["weights"] == [1, 2]
    return ask.legal[-ask.options.get("pick", 0)]
serve(choose, games=["skopa"])
"""
ODD = [
    -6,
    -1,
    0,
    1,
    2,
    3,
    4,
    39,
    300,
    2**31,
    2**70,
    1.5,
    True,
    None,
    "",
    "7D",
    "AS",
    "pass",
    "7D:7S",
    [],
    [[]],
    {},
    [0],
]


def network_of(game):
    return Network(ROOT / "bots" / NETWORKS[game] / "weights.npz")


def decisions(game, rules, seed=1):
    """Return the view, the seat, the rules and the legal moves at each decision of a short match."""
    found = []
    for state in random_states(game, {**rules, "max_deals": 1 if game == "skopa" else 3}, seed):
        if len(state.legal) > 1:
            view = msgspec.json.decode(msgspec.json.encode(state.view(state.turn)))
            found.append((view, state.turn, state.rules, [move.text for move in state.legal]))
    return found


def entry_points(game, network):
    def sample(view, seat, rules):
        return sample_skopa(view, seat, rules, 1, 1) if game == "skopa" else sample_preferans(view, seat, 1, 1)

    def play_on(view, seat, rules, legal):
        match = Match.from_view(game, rules, view, seat, sample(view, seat, rules)[0], seed=1)
        for _ in range(50):
            if not match.over:
                match.apply(match.legal()[0])

    def choose(seen):
        return seen["action_mask"].argmax()

    calls = [
        lambda view, seat, rules, legal: sample(view, seat, rules),
        lambda view, seat, rules, legal: envs.encode(view, seat, rules),
        lambda view, seat, rules, legal: envs.decide({"view": view, "seat": seat, "legal": legal}, choose, rules),
        lambda view, seat, rules, legal: Outlook(network, view, seat, rules, legal).searched(30, 1, 1),
        play_on,
    ]
    playouts = [lambda view, seat, rules, legal: skopa_playouts(view, seat, rules, legal, 2, 1)]
    return calls + playouts * (game == "skopa")


def damaged(value, rng):
    """Return a copy with one part changed, dropped or doubled, at any depth."""
    if not isinstance(value, list | dict) or not value or rng.random() < 0.15:
        return copy.deepcopy(rng.choice(ODD))
    value = copy.copy(value)
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    if (draw := rng.random()) < 0.1:
        del value[key]
    elif draw < 0.3 and isinstance(value, list):
        value.insert(rng.randrange(len(value)), value[key])
    else:
        value[key] = damaged(value[key], rng)
    return value


@pytest.mark.parametrize(("game", "rules"), FORMS)
def test_damaged_arguments_give_an_answer_or_a_value_error(game, rules):
    rng = random.Random(1)
    calls = entry_points(game, network_of(game))
    cases = decisions(game, rules)
    for call in calls:
        call(*rng.choice(cases))
    for _ in range(150):
        arguments = list(rng.choice(cases))
        which = rng.choice([0, 0, 0, 0, 1, 2, 3])
        arguments[which] = damaged(arguments[which], rng)
        for call in calls:
            with suppress(ValueError):
                call(*arguments)


@pytest.mark.parametrize("stock", [-6, 0, 300])
def test_a_wrong_stock_is_refused(stock):
    view, *others = decisions("skopa", {})[3]
    for call in entry_points("skopa", network_of("skopa")):
        with pytest.raises(ValueError, match="stock"):
            call({**view, "stock": stock}, *others)


@pytest.mark.parametrize("seat", [-1, 3, 7, 1.0, "0"])
@pytest.mark.parametrize("game", NETWORKS)
def test_a_seat_that_does_not_exist_is_refused(game, seat):
    view, _, rules, legal = decisions(game, {})[0]
    for call in entry_points(game, network_of(game)):
        with pytest.raises(ValueError, match="seat"):
            call(view, seat, rules, legal)


@pytest.mark.parametrize("played", [{"players": 4}, {"players": 3}, {"hand_size": 6}, {"preset": "scopone"}])
def test_a_view_from_other_rules_is_refused(played):
    view, seat, _, legal = decisions("skopa", played)[1]
    for call in entry_points("skopa", network_of("skopa")):
        with pytest.raises(ValueError, match="does not fit the rules of Skopa"):
            call(view, seat, {}, legal)


def test_an_outlook_keeps_to_the_moves_that_it_is_given():
    for game in NETWORKS:
        network = network_of(game)
        for view, seat, rules, legal in decisions(game, {})[:12]:
            assert set(Outlook(network, view, seat, rules, legal[-2:]).searched(30, 1, 1)) <= set(legal[-2:])


def test_numpys_values_count_as_plain_ones():
    rules = {"players": 3, "napola": True}
    boxed = {"players": np.int64(3), "napola": np.bool_(True)}
    match = Match("skopa", boxed, seed=np.int32(5), dealer=np.uint8(1), standing={"score": np.array([1, 2, 3])})
    plain = Match("skopa", rules, seed=5, dealer=1, standing={"score": [1, 2, 3]})
    assert repr(match.rules) == repr(plain.rules)
    view, seat, legal = plain.view(2), np.int64(2), np.array(plain.legal())
    assert match.view(seat) == view
    boxed_view = {**view, "hand": np.array(view["hand"]), "stock": np.int64(view["stock"])}
    one = np.int16(1)
    assert sample_skopa(boxed_view, seat, boxed, one, one) == sample_skopa(view, 2, rules, 1, 1)
    assert skopa_playouts(view, seat, boxed, legal, one, one) == skopa_playouts(view, 2, rules, plain.legal(), 1, 1)
    assert (envs.encode(view, seat, boxed) == envs.encode(view, 2, rules)).all()
    match.apply(legal[0])
    assert match.turn == 0
    hands = [["AS", "TH"], ["7H", "7D"], ["8S", "9S"]]
    assert solve(np.array(hands), one, one, np.str_("H"), np.False_, (), np.arange(3)) == solve(hands, 1, 1, "H")
    matches = envs.vector("skopa", boxed, np.int64(2))
    actions = matches.reset(one).masks.argmax(1).astype(np.uint8)
    assert matches.step(actions).seats.tolist() == [1, 1]


def test_numpys_values_serve_as_options_and_choices(arena):
    bot = {"use": arena.write("knobs.py", KNOBS), "options": {"on": np.bool_(True), "weights": np.array([1, 2])}}
    arguments = {"game": "skopa", "rules": {"max_deals": np.int64(1)}, "matches": np.int32(200), "workers": np.int8(1)}
    report = run({**arguments, "bots": [bot, "random"]}, out=arena.folder / "run").report()
    assert [each["faults"] for each in report["bots"]] == [0, 0]
    params = {"pick": np.arange(2), "x": (np.float32(0), np.float32(1))}
    tuned = tune(bot["use"], params=params, options=bot["options"], out=arena.folder / "tuning", **arguments)
    assert tuned.report()["best"]["pick"] in (0, 1)
