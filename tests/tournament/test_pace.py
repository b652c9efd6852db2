"""The pace sizes batches from what earlier ones took."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.tournament.schedule.pace import Pace

TABLE = (0, 1)
PLENTY = 10**7


def taught(cost, decisions=1, blocks=1000):
    """Return a pace that has seen blocks of `cost` seconds, a quarter of them each bot's and half the referee's."""
    pace = Pace()
    pace.learn(blocks, cost * blocks, decisions * blocks, dict.fromkeys(TABLE, cost * blocks / 4))
    return pace


def test_a_table_with_an_unknown_bot_gets_one_block():
    assert Pace().size(TABLE, PLENTY, 0, 1) == 1
    assert taught(0.01).size((0, 2), PLENTY, 0, 1) == 1


@pytest.mark.parametrize(("cost", "size"), [(0.002, 500), (0.01, 100), (0.3, 4), (1, 1), (500, 1)])
def test_a_batch_lasts_about_a_second(cost, size):
    assert taught(cost).size(TABLE, PLENTY, 0, 4) == size


@pytest.mark.parametrize("cost", [0, 1e-5])
def test_no_batch_has_more_than_4096_blocks(cost):
    assert taught(cost).size(TABLE, PLENTY, 0, 1) == 4096


def test_batches_grow_64_fold_from_the_largest_of_the_least_tried_bot():
    pace = taught(0, blocks=1)
    assert pace.size(TABLE, PLENTY, 0, 1) == 64
    pace.learn(10, 0, 10, {0: 0, 2: 0})
    assert [pace.size(table, PLENTY, 0, 1) for table in (TABLE, (0, 2))] == [64, 640]
    pace.learn(2, 0, 2, {0: 0, 2: 0})
    assert pace.size((0, 2), PLENTY, 0, 1) == 640


def test_a_table_costs_what_its_own_bots_and_the_referee_take():
    pace = Pace()
    pace.learn(100, 10.2, 100, {0: 0.1, 1: 10.0})
    pace.learn(100, 0.6, 100, {2: 0.2, 3: 0.3})
    sizes = [pace.size(table, PLENTY, 0, 1) for table in ((0, 2), (0, 3), (1, 2), (0, 2, 3))]
    assert sizes == [250, 200, 10, 143]


def test_the_latest_batch_sets_the_cost():
    pace = taught(0.001)
    pace.learn(10, 1.0, 10, {0: 0.25, 1: 0.25})
    assert pace.size(TABLE, PLENTY, 0, 1) == 10


def test_thinking_that_exceeds_the_whole_time_does_not_make_the_referee_a_gain():
    pace = Pace()
    pace.learn(100, 0.5, 100, {0: 0.5, 1: 0.5})
    assert pace.size(TABLE, PLENTY, 0, 1) == 100


@pytest.mark.parametrize(
    ("cost", "decisions", "size"),
    [(0.1, 100, 10), (0.1, 600, 30), (0.1, 5000, 64), (2, 100_000, 20), (100, 100_000, 1)],
    ids=["few decisions", "a round of 5 ms", "at most 64 blocks", "at most 40 s", "at least one block"],
)
def test_long_matches_of_quick_decisions_get_deeper_batches(cost, decisions, size):
    assert taught(cost, decisions).size(TABLE, PLENTY, 0, 2) == size


@pytest.mark.parametrize(
    ("left", "workers", "size"), [(1000, 1, 500), (1000, 4, 125), (100, 4, 13), (1, 4, 1), (0, 4, 1)]
)
def test_near_the_end_a_batch_is_half_a_workers_share(left, workers, size):
    assert taught(0.001).size(TABLE, left, 0, workers) == size


@pytest.mark.parametrize(("left", "in_play", "size"), [(80, 0, 20), (60, 40, 20), (20, 60, 13), (1000, 0, 64)])
def test_near_the_end_a_deep_batch_is_a_workers_share_with_half_of_what_is_in_play(left, in_play, size):
    assert taught(0.1, 5000).size(TABLE, left, in_play, 4) == size


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(0, 1000), st.integers(0, 10**5), st.integers(1, 4096), st.integers(0, PLENTY), st.integers(1, 512))
def test_a_size_is_whole_and_bounded_and_never_grows_with_the_cost(cost, decisions, blocks, left, workers):
    size, slower = (taught(each, decisions, blocks).size(TABLE, left, 0, workers) for each in (cost, 2 * cost))
    assert type(size) is int and 1 <= slower <= size <= min(4096, 64 * blocks, max(left, 1))
    assert (size - 1) * cost <= 40
