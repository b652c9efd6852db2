"""What a Skopa deal is worth when it is played for the match."""

from random import Random

import pytest

from arena.games.registry import find_game


def finished_deals(score, count=30):
    """Yield the points of random deals from a score, with both seats' leads when they are played for the match."""
    game = find_game("skopa")
    for seed in range(count):
        rng, state = Random(seed), game.start(game.rules({}))
        state.set_standing({"score": score})
        state.deal(game.pack.shuffled(rng.randbytes(32)))
        position = game.position(state.rules)
        position.follow(state.copy())
        position.play_for_match()
        while state.turn >= 0:
            choice = rng.randrange(len(state.legal))
            position = position.copy()
            position.apply(*position.plies_of(state.legal[choice]))
            state.play(choice)
        position.refresh()
        yield state.view(0).points, position.lead(0), position.lead(1)


@pytest.mark.parametrize("score", [[0, 0], [15, 0]])
def test_while_the_match_is_far_from_turning_a_point_is_worth_about_one(score):
    for (own, other), lead, others_lead in finished_deals(score):
        assert lead == pytest.approx(own - other, rel=0.25, abs=0.1) and others_lead == pytest.approx(-lead)


def test_in_the_last_deal_the_point_that_wins_the_match_is_worth_several():
    leads = {own - other: lead for (own, other), lead, _ in finished_deals([15, 15], 80)}
    assert leads[1] - leads[-1] > 5 * (leads[4] - leads[2]) > 0
