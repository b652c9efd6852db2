"""An outlook values moves from a seat's view, and the champions are built on it."""

import importlib
import random
import re
import runpy
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from support import ROOT, random_states

from arena.core.protocol import MAX_NOTE_CHARS
from arena.engine import Match
from arena.games.registry import find_game
from arena.games.skopa.rules.cards import PACK
from arena.games.views import read_view
from arena.sdk import Judge
from arena.search import Sample
from arena.search.learned import Network, Outlook
from arena.search.skopa import Guesser, Search, deal_of, move_number, unseen_cards

CHAMPIONS = {"skopa": "maestro", "preferans": "pera"}


def outlooks(game, rules, seed):
    network = Network(ROOT / "bots" / CHAMPIONS[game] / "weights.npz")
    for state in random_states(game, rules, seed):
        if len(legal := [move.text for move in state.legal]) > 1:
            view = state.view(state.turn)
            yield view, legal, Outlook(network, view, state.turn, state.rules, legal)


@pytest.mark.parametrize(("game", "rules"), [("skopa", {"players": 3}), ("preferans", {"preset": "traditional"})])
def test_values_are_of_legal_moves_with_the_best_first_and_repeat(game, rules):
    for _, legal, outlook in outlooks(game, {**rules, "max_deals": 2}, 1):
        assert outlook.searched(0, 2, 1) == outlook.on_sight()
        for values in (outlook.on_sight(), outlook.searched(40, 2, 1)):
            assert set(values) <= set(legal) and next(iter(values.values())) == 0
            assert list(values.values()) == sorted(values.values(), reverse=True)
        assert values == outlook.searched(40, 2, 1)
        assert outlook.outcomes(legal, 2, 1, 1).shape == (len(legal), 2)


def test_in_the_last_hand_of_two_players_every_guess_ends_alike_and_in_whole_points():
    checked = 0
    for view, legal, outlook in outlooks("skopa", {"max_deals": 3}, 2):
        if not view.stock:
            outcomes, checked = outlook.outcomes(legal, 5, 6, 1), checked + 1
            assert (outcomes == outcomes[:, :1].round()).all()
    assert checked > 5


def test_the_last_hand_is_solved_as_trying_every_line_would():
    def lead(state, seat):
        if not state.legal:
            return state.scores()[seat] - state.scores()[1 - seat]
        return (max if state.turn == seat else min)(lead(after(state, move), seat) for move in state.legal)

    def after(state, move):
        (twin := state.copy()).play(state.legal.index(move))
        return twin

    checked = 0
    for state in (
        state for seed in range(5) for state in random_states("skopa", {"max_deals": 1}, seed) if state.legal
    ):
        view, seat = state.view(state.turn), state.turn
        search = Search(deal_of(view, seat, state.rules), Guesser(seat, unseen_cards(view), 1), True)
        for move in state.legal if not view.stock else ():
            assert search.solved(move_number(move.text)) == lead(after(state, move), seat)
            checked += 1
        if view.stock > 12:
            with pytest.raises(ValueError, match="last 12 moves"):
                search.solved(move_number(state.legal[0].text))
    assert checked > 50


def test_the_fifth_hand_is_valued_as_playing_it_out_with_every_hidden_card_would():
    """The reference takes each move from a fresh outlook, and tries every line of the last hand."""
    network = Network(ROOT / "bots" / "maestro" / "weights.npz")

    def lead(match, seat):
        if match.over:
            return match.scores[seat] - match.scores[1 - seat]
        view, legal = match.view(match.turn), match.legal()
        moves = legal if not view["stock"] else [*Outlook(network, view, match.turn, match.rules, legal).on_sight()][:1]
        return (max if match.turn == seat else min)(lead(after(match, move), seat) for move in moves)

    def after(match, move):
        (twin := match.copy()).apply(move)
        return twin

    def values_given(view, legal, card, hidden):
        stock = [other for other in hidden if other != card]
        leads = []
        for first in combinations(stock, 3):
            aside = [*first, *(other for other in stock if other not in first)]
            match = Match.from_view("skopa", rules, view, 1, Sample([[card], list(view.hand)], aside))
            leads.append([lead(after(match, move), 1) for move in legal])
        return np.mean(leads, 0)

    rules = {"max_deals": 1}
    checked = 0
    for view, legal, outlook in outlooks("skopa", rules, 4):
        assert (outlook.solved() is None) == (view.stock != 6)
        if view.stock == 6 and len(view.history) == 27:
            hidden = PACK.named(unseen_cards(view))
            by_card = np.array([values_given(view, legal, card, hidden) for card in hidden])
            position = read_view(view, rules).position(1)
            odds = network.belief(position)[[position.slot(PACK.numbers[card]) for card in hidden]]
            expected = np.average(by_card, 0, odds[:, 0] / odds[:, -1])
            assert np.ptp(expected) > 0.2 and outlook.solved(seconds=1e-6) is None
            assert outlook.solved() == pytest.approx(dict(zip(legal, expected - expected.max(), strict=True)), abs=0.03)
            checked += 1
    assert checked


def test_playing_for_the_match_changes_the_fifth_hand_only_by_the_score():
    changed = 0
    network = Network(ROOT / "bots" / "maestro" / "weights.npz")
    for view, legal, outlook in outlooks("skopa", {"max_deals": 4}, 5):
        if view.stock == 6:
            seat = (view.dealer + 1 + len(view.history)) % 2
            late = Outlook(network, replace(view, score=[15, 14]), seat, {}, legal)
            assert late.solved() == outlook.solved()
            late = Outlook(network, replace(view, score=[15, 14]), seat, {}, legal, for_match=True)
            changed += late.solved() != pytest.approx(outlook.solved(), abs=0.1)
    assert changed > 5


@pytest.mark.parametrize(("game", "name"), CHAMPIONS.items())
def test_a_champions_weights_are_small_and_a_bad_effort_is_refused(arena, game, name):
    assert (ROOT / "bots" / name / "weights.npz").stat().st_size < 5_000_000
    refused = arena("run", arena.config({"use": name, "options": {"effort": -1}}, "random", game=game), status=1)
    assert "`effort` must be" in refused.stderr


@pytest.mark.parametrize(
    ("game", "rules", "language"), [("skopa", {}, "hr"), ("preferans", {"preset": "traditional"}, "sr")]
)
def test_every_note_has_a_translation(game, rules, language):
    note = runpy.run_path(str(ROOT / "bots" / CHAMPIONS[game] / f"{CHAMPIONS[game]}_notes.py"))["note"]
    for state in (state for seed in range(8) for state in random_states(game, {**rules, "max_deals": 4}, seed)):
        moves = [move.text for move in state.legal]
        for values in (dict(zip(moves, margins, strict=False)) for margins in ([0], [0, 0], [0, -1.5]) if moves):
            english, own = (
                note(
                    SimpleNamespace(view=state.view(state.turn), seat=state.turn, rules=state.rules, options=options),
                    values,
                )
                for options in ({}, {"language": language})
            )
            assert "." not in own and {word for word in english.split() if word.isalpha() and word.islower()} & set(
                own.split()
            ) <= {"a", "betl", "sans", *moves}


@pytest.mark.parametrize(
    ("game", "rules", "language"),
    [("skopa", {"preset": "napoletana"}, "hr"), ("preferans", {"preset": "traditional"}, "sr")],
)
def test_every_reason_has_a_translation_and_fits_in_a_note(game, rules, language, monkeypatch):
    name = CHAMPIONS[game]
    monkeypatch.syspath_prepend(ROOT / "bots" / name)
    bot, reasons = (importlib.import_module(module) for module in (name, f"{name}_reasons"))
    monkeypatch.setattr(reasons, "GUESSES", 8)
    found = find_game(game)
    options = {"effort": 0, "explain": True, "language": language}
    notes = set()
    for seed in range(6):
        for state in random_states(game, {**rules, "max_deals": 2}, seed):
            if legal := [move.text for move in state.legal]:
                facts = state.view(state.turn), legal, state.rules, options, found.name, legal[-1]
                ask = Judge(0, 0, 0, state.turn, seed, 4000, *facts)
                notes |= {bot.choose(ask)[1], bot.judge(ask)[2]}
    assert sum("%" in note for note in notes) > 50 and max(map(len, notes)) <= MAX_NOTE_CHARS
    assert not [note for note in notes if re.search(r"\b(you|the|of)\b", note)]


def test_a_forecast_lies_within_what_the_last_two_tricks_can_bring():
    match = Match("preferans", {"max_deals": 1}, seed=1)
    network = Network(ROOT / "bots" / "pera" / "weights.npz")
    chance = random.Random(1)
    while len(match.view(match.turn)["hand"]) > 2 or len(match.legal()) < 2:
        wanted = [move for move in ("bid:2", "pass", "defend", "contract:hearts") if move in match.legal()]
        match.apply(wanted[0] if wanted else chance.choice(match.legal()))
    view = match.view(match.turn)
    outlook = Outlook(network, view, match.turn, match.rules, match.legal())
    for facts in outlook.forecast(match.legal(), 20, 60, 1).values():
        taken = view["tricks"]
        assert taken[match.turn] <= facts["tricks"] <= taken[match.turn] + 2
        assert (taken[view["declarer"]] >= 6) <= facts["made"] <= (taken[view["declarer"]] >= 4)
        assert (facts["stake"], facts["declares"]) == (8, match.turn == view["declarer"])
