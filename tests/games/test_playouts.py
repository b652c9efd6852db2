"""A playout shows a network what the seat to move knows and no more, and follows the referee's deal."""

import numpy as np
import pytest
from support import FORMS, random_steps

from arena.games.parts import inputs
from arena.games.preferans.ai import hidden as preferans
from arena.games.preferans.ai.playout import PreferansPlayout, switches_of
from arena.games.preferans.rules.deal import PreferansDeal
from arena.games.preferans.rules.ledger import Ledger
from arena.games.preferans.rules.sheet import Sheet
from arena.games.skopa.ai import position as skopa
from arena.games.skopa.ai.playout import SkopaPlayout
from arena.games.skopa.rules.kernel import Deal as SkopaDeal
from arena.games.skopa.rules.variants import variant_of

pytestmark = pytest.mark.parametrize(("game", "rules"), FORMS)
REFA_WORTH = 18


def followed(game, rules, seed):
    """Yield at each step of a random match its state, a playout of the true cards, and the view at the deal's start."""
    legal = []
    for match in random_steps(game, {**rules, "max_deals": 2 if game == "skopa" else 12}, seed):
        state, deal = match.state, match.deals[-1]
        if not deal.choices:
            first, rules = state.view(0), state.rules
            if game == "skopa":
                sizes = rules["players"], rules["hand_size"], rules["table_cards"]
                playout = SkopaPlayout(SkopaDeal(deal.deck, *sizes, deal.dealer, variant_of(rules)))
            else:
                sheet = Sheet(first.bula, first.refas, first.supe, first.refas_left)
                kernel = PreferansDeal(deal.deck, deal.dealer, rules)
                playout = PreferansPlayout(kernel, sheet, Ledger(*sheet), switches_of(rules))
        else:
            for part in parts_of(game, legal[deal.choices[-1]].text):
                playout.take(part)
        playout.look()
        legal = state.legal
        yield state, playout, first


def parts_of(game, text):
    return [skopa.move_number(text)] if game == "skopa" else preferans.actions_of(text)


def shown(playout, sizes):
    return inputs.positions([playout], sizes, False).tobytes(), inputs.options([playout], sizes)[0].tobytes()


def holdings(playout):
    return [playout.hidden(holder) for holder in range(playout.holders)]


def test_the_view_alone_gives_the_inputs_of_the_true_deal_and_so_does_every_guess(game, rules):
    sizes = None
    for state, playout, _ in followed(game, rules, 1):
        if playout.over:
            continue
        sizes = sizes or inputs.Sizes.of(playout)
        assert inputs.Sizes.of(playout) == sizes
        rebuilt = (skopa if game == "skopa" else preferans).playout_of(state.view(state.turn), state.turn, state.rules)
        even = np.ones((sizes.places, sizes.holders), np.float32)
        guesses = rebuilt.guesses(even, 3, 5)
        for other in (rebuilt, *guesses):
            assert (other.turn, other.moves()) == (state.turn, playout.moves())
            assert shown(other, sizes) == shown(playout, sizes)
            assert list(map(int.bit_count, holdings(other))) == list(map(int.bit_count, holdings(playout)))
            assert sum(holdings(other)) == sum(holdings(playout))
        assert list(map(holdings, playout.guesses(even, 3, 5))) == list(map(holdings, guesses))
        assert set(playout.moves()) <= {part for move in state.legal for part in parts_of(game, move.text)}
        if game == "preferans":
            barred = preferans.HiddenCards(state.view(state.turn), state.turn).barred
            assert not any(
                each.hidden(step) & barred[(state.turn + 1 + step) % 3] for each in guesses for step in (0, 1)
            )


def test_a_finished_playout_has_the_leads_of_the_referees_score(game, rules):
    ended = 0
    for state, playout, first in followed(game, rules, 2):
        if not playout.over:
            continue
        last, ended = state.view(0), ended + 1
        if game == "skopa":
            points = np.array(last.points)
            expected = (points - points.mean()) * len(points) / (len(points) - 1)
        else:
            before, after = (np.array(Sheet(view.bula, view.refas, view.supe).thirds()) for view in (first, last))
            refe = np.subtract(last.refas, first.refas)
            expected = (after - before) / 3 + REFA_WORTH * (refe - refe.mean())
        assert [playout.lead(seat) for seat in range(len(expected))] == pytest.approx(expected.tolist())
    assert ended


def test_guesses_follow_the_odds(game, rules):
    _, playout, _ = next(followed(game, rules, 3))
    card = playout.hidden(1).bit_length() - 1 if playout.hidden(1) else playout.hidden(3).bit_length() - 1
    odds, shares = np.ones((playout.places, playout.holders), np.float32), []
    for weight in (0.01, 1, 1000):
        odds[playout.place_of[card], 0] = weight
        shares.append(np.mean([guess.hidden(0) >> card & 1 for guess in playout.guesses(odds, 2000, 1)]))
    assert shares[1] == pytest.approx(playout.hidden(0).bit_count() / sum(holdings(playout)).bit_count(), abs=0.04)
    assert shares[0] < 0.03 < 0.8 < shares[2]
