import math
from itertools import combinations, permutations

import numpy as np
import pytest

from arena.tournament.stats.blocks import Blocks
from arena.tournament.stats.elo import ELO_PER_LOGIT, Ratings
from arena.tournament.stats.head_to_head import HeadToHead
from arena.tournament.stats.intervals import Fit, ratio_estimate, t_quantile
from arena.tournament.stats.ranking import Ranking
from arena.tournament.stats.schedule import PlayedSchedule
from arena.tournament.stats.scores import AdjustedScores, Scores


def blocks_of(bot, score, forfeited=None):
    """`bot` and `score` are by block, match and side; ranks follow the scores."""
    bot = np.array(bot)
    score = np.array(score)
    rank = 1 + (score[..., None, :] > score[..., None]).sum(-1)
    forfeited = np.zeros(bot.shape) if forfeited is None else np.array(forfeited)
    return Blocks.of(bot, rank, forfeited, score, len(set(bot[0].ravel())))


def scheduled(blocks, count=None, planned="round-robin"):
    schedule = PlayedSchedule(count or blocks.bots.max() + 1, blocks.bots.shape[1], planned)
    for part in np.array_split(np.arange(len(blocks.bots)), 2):
        schedule.add(Blocks(*(column[part] for column in blocks)))
    return schedule


def fitted(kind, blocks, *more, count=None, planned="round-robin"):
    estimator = kind(scheduled(blocks, count, planned), *more)
    estimator.fit()
    estimator.add_residuals(blocks)
    return estimator


def duel_blocks(results):
    """Each result is a block's list of the first bot's outcomes: 1, 0.5 or 0."""
    score = [[[outcome, 1 - outcome] for outcome in block] for block in results]
    return blocks_of([[(0, 1)] * len(block) for block in results], score)


def duel(results):
    return fitted(Ratings, duel_blocks(results)).result()


def pairs(counts):
    kinds = ([0, 0], [0, 0.5], [0.5, 0.5], [1, 0.5], [1, 1])
    return [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]


@pytest.mark.parametrize(
    ("results", "gap", "half_width"),
    [
        ([[1]] * 136 + [[0]] * 96 + [[0.5]] * 111, 40.70, 30.43),
        (pairs([34, 54, 63, 64, 75]), 55.58, 27.65),
        (pairs([332, 433, 498, 333, 334]), -8.64, 10.33),
    ],
)
def test_reference_values_from_fastchess(results, gap, half_width):
    ratings = duel(results)
    estimate = ratings.gap(0, 1)
    assert (estimate.value, estimate.high - estimate.value) == pytest.approx((gap, half_width), rel=0.01)
    assert ratings.of(0).value + ratings.of(1).value == pytest.approx(3000)


def chain_of_duels(links):
    """Each link is two bots, of which the first scores more in two of their three blocks."""
    return blocks_of([[link] for link in links for _ in range(3)], [[[9, 1]], [[5, 4]], [[2, 6]]] * len(links))


def test_bots_are_in_one_pool_however_long_the_chain_between_them():
    links = [(bot, bot + 2) for bot in range(1, 60)]
    assert scheduled(chain_of_duels(links[::-1]), 63).pools() == [list(range(1, 62, 2)), list(range(2, 61, 2))]


@pytest.mark.parametrize("reference", [None, 1])
def test_the_figures_so_far_are_those_of_the_full_fit(reference):
    blocks = chain_of_duels([(bot, bot + 2) for bot in range(1, 20)])
    for estimator in (fitted(Ratings, blocks, reference), fitted(AdjustedScores, blocks, 0, reference)):
        full = estimator.result().values
        assert estimator.point_estimates() == pytest.approx(full, abs=1e-3, nan_ok=True) and math.isnan(full[0])


def test_students_quantile():
    assert [t_quantile(degrees) for degrees in (1, 4, 9, 29, 1000)] == pytest.approx(
        [12.706, 2.776, 2.262, 2.045, 1.962], abs=0.002
    )


def test_a_perfect_score_gets_a_one_sided_bound():
    ratings = duel([[1, 1]] * 50)
    share = 0.025 ** (1 / 50)
    assert ratings.gap(0, 1)[1:] == (pytest.approx(ELO_PER_LOGIT * math.log(share / (1 - share))), None)
    assert ratings.of(0).low == pytest.approx(1500 + ratings.gap(0, 1).low / 2)
    assert (ratings.of(0).high, ratings.of(1).low, ratings.gap(1, 0).low) == (None, None, None)
    assert not duel([[1, 1]] * 5).gap(0, 1).above_zero


def test_blocks_that_all_end_level_still_leave_doubt():
    gap = duel([[1, 0]] * 100).gap(0, 1)
    assert gap.value == pytest.approx(0) and 3 < gap.high < 12


def test_one_loss_does_not_turn_a_rout_into_noise():
    results = [[1] * 6] * 9 + [[1] * 5 + [0.5]]
    assert duel(results).gap(0, 1).low > 200 and fitted(HeadToHead, duel_blocks(results), 0).share(0, 1).low > 0.8


def test_pools_that_never_met_are_rated_apart():
    bot = [[(0, 1)]] * 10 + [[(2, 3)]] * 10
    blocks = blocks_of(bot, [[(1, 0)]] * 7 + [[(0, 1)]] * 12 + [[(1, 0)]])
    ratings = fitted(Ratings, blocks, count=5).result()
    ranking = Ranking(ratings, scheduled(blocks, 5).pools())
    assert ranking.pools == [[0, 1], [3, 2]] and np.argwhere(ranking.real).tolist() in ([], [[3, 2]])
    assert ratings.of(2).value + ratings.of(3).value == pytest.approx(3000)
    assert ratings.of(4).value is None and ranking.places(4) is None


def test_a_block_with_a_forfeit_counts_only_for_the_forfeiter():
    bot = [[(0, 1), (1, 0)]] * 2
    score = [[(0, 16), (16, 4)], [(10, 16), (6, 16)]]
    blocks = blocks_of(bot, score, forfeited=[[(1, 0), (0, 0)], [(0, 0), (0, 0)]])
    scores = fitted(Scores, blocks, 0).result()
    assert fitted(HeadToHead, blocks, 0).score_gap(0, 1).value == -3.5
    assert (scores.of(0).value, scores.of(1).value) == (7.5, 11)


def test_rare_large_losses_make_a_score_provisional():
    def provisional(outliers):
        score = [[(-500, 500)]] * outliers + [[(block % 5, -(block % 5))] for block in range(200 - outliers)]
        return fitted(Scores, blocks_of([[(0, 1)]] * 200, score), 0).provisional(0)

    assert provisional(3) and not provisional(0)


def simulated(rng, strengths, tables, blocks, luck):
    """Gumbel noise makes every pair's results follow Bradley-Terry; the luck of a seat is shared by its block."""
    bot = np.array([list(permutations(tables[block % len(tables)])) for block in range(blocks)])
    noise = rng.gumbel(size=bot.shape)
    shared = rng.random(blocks) < luck
    noise[shared] = noise[shared][:, :1]
    score = strengths[bot] + noise
    return bot, score - score.mean(2, keepdims=True)


@pytest.mark.parametrize(("count", "sides", "blocks", "luck"), [(2, 2, 100, 0.7), (4, 2, 240, 0.3), (4, 3, 120, 0.7)])
def test_intervals_cover_the_truth_93_to_97_percent_of_the_time(count, sides, blocks, luck):
    rng = np.random.default_rng(1)
    strengths = np.linspace(-0.4, 0.4, count)
    tables = list(combinations(range(count), sides))
    covered = []
    for _ in range(1200):
        played = blocks_of(*simulated(rng, strengths, tables, blocks, luck))
        ratings = fitted(Ratings, played).result()
        scores = fitted(Scores, played, 0).result()
        mean = strengths[0] * (1 - 1 / sides) * count / (count - 1)
        truths = (1500 + ELO_PER_LOGIT * strengths[0], ELO_PER_LOGIT * (strengths[0] - strengths[1]), mean)
        estimates = ratings.of(0), ratings.gap(0, 1), scores.of(0)
        covered.append([low <= truth <= high for truth, (_, low, high) in zip(truths, estimates, strict=True)])
    assert all(0.93 <= rate <= 0.97 for rate in np.mean(covered, 0)), np.mean(covered, 0)


def test_adjusted_scores_undo_an_uneven_schedule():
    strengths = np.array([3.0, 0.0, -1.0, -2.0])
    bot, score = simulated(np.random.default_rng(2), strengths, [(0, 1, 2), (0, 1, 3), (0, 2, 3)], 3000, 0.5)
    adjusted, raw = (fitted(kind, blocks_of(bot, score), 0).result() for kind in (AdjustedScores, Scores))
    even = strengths * (2 / 3) * (4 / 3)
    assert adjusted.values == pytest.approx(even, abs=0.06)
    assert raw.of(1).high < even[1] - 0.3


def at_tables(rng, means, counts):
    """Play each table for its count of blocks. `means` gives its bots' mean scores, and a score's noise is 1."""
    tables = [table for table, count in counts.items() for _ in range(count)]
    orders = list(permutations(range(len(tables[0]))))
    bot, mean = (np.array(each)[:, orders] for each in (tables, [means[table] for table in tables]))
    noise = rng.normal(size=bot.shape)
    return blocks_of(bot, mean + noise - noise.mean(2, keepdims=True))


def unadditive(rng, count, size):
    """Bot 1 is a copy of bot 0. Each kind of table has its own lack of fit, as large as the gaps between the bots."""
    strengths = np.linspace(0.5, -0.5, count)
    means = {}
    by_kinds = {}
    for table in combinations(range(count), size):
        kinds = tuple(max(bot, 1) for bot in table)
        own = {kind: strengths[kind] + rng.normal(0, 0.25) for kind in kinds}
        scores = np.array([by_kinds.setdefault(kinds, own)[kind] for kind in kinds])
        means[table] = scores - scores.mean()
    return means


def test_on_an_even_schedule_adjusted_scores_are_the_plain_means_even_with_forfeits():
    rng = np.random.default_rng(3)
    means = unadditive(rng, 5, 3)
    blocks = at_tables(rng, means, dict.fromkeys(means, 4))
    blocks.score[blocks.bots == 2] -= 7  # A penalty is nobody's gain.
    adjusted, raw = (fitted(kind, blocks, 0).result().values for kind in (AdjustedScores, Scores))
    assert adjusted == pytest.approx(raw, abs=1e-6)


@pytest.mark.parametrize(("size", "count"), [(2, 5), (3, 6)])
def test_a_league_covers_what_a_round_robin_would_give_although_no_rating_fits(size, count):
    rng = np.random.default_rng(size)
    covered = []
    split = []
    kind, more = (Ratings, ()) if size == 2 else (AdjustedScores, (0,))
    for _ in range(40):
        means = unadditive(rng, count, size)
        truth = fitted(kind, at_tables(rng, means, dict.fromkeys(means, 3000 // size)), *more, 0).result().values
        for _ in range(4):
            counts = {table: rng.choice([0, 5, 30, 300]) or 5 * (table[0] == 0) for table in means}
            fit = fitted(kind, at_tables(rng, means, counts), *more, 0, planned="league").result()
            covered += [fit.of(bot).low <= truth[bot] <= fit.of(bot).high for bot in range(1, count)]
            split.append(Ranking(fit, [range(count)]).real[[0, 1], [1, 0]].any())
    assert np.mean(covered) >= 0.92 and np.mean(split) <= 0.07


def test_a_gauntlet_ties_a_copy_of_its_first_bot_although_no_rating_fits():
    rng = np.random.default_rng(4)
    means = unadditive(rng, 5, 3)
    blocks = at_tables(rng, means, {table: 2000 for table in means if table[0] == 0})
    leads = fitted(HeadToHead, blocks, 0, planned="gauntlet").leads()
    assert leads.of(1).low < 0 < leads.of(1).high < 0.03
    assert leads.of(4).value == pytest.approx(
        np.mean([means[0, bot, 4][2] - means[0, bot, 4][0] for bot in (1, 2, 3)]), abs=0.02
    )
    assert abs(fitted(Ratings, blocks, planned="gauntlet").result().gap(0, 1).value) < 8


@pytest.mark.parametrize(("size", "blocks"), [(2, 500), (3, 167)])
def test_twenty_equal_bots_are_seldom_told_apart(size, blocks):
    rng = np.random.default_rng(size)
    tables = list(combinations(range(20), size))
    split = []
    for _ in range(300):
        played = blocks_of(*simulated(rng, np.zeros(20), rng.permutation(tables), blocks, 0))
        fit = (fitted(Ratings, played) if size == 2 else fitted(AdjustedScores, played, 0)).result()
        split.append(Ranking(fit, [range(20)]).real.any())
    assert np.mean(split) <= 0.07


def test_places_follow_from_the_leads_that_hold_together():
    def ranked(*values, unplaced=()):
        count = len(values)
        fit = Fit.normal(np.array(values, float), np.eye(count) / 2, np.full(count, 1000.0), 0)
        ranking = Ranking(fit, [range(count)], unplaced)
        return [ranking.places(bot) for bot in range(count)]

    assert ranked(2.0, 0) == [(1, 1), (2, 2)] and ranked(1.9, 0) == [(1, 2), (1, 2)]
    assert ranked(2.0, 1, 0) == [(1, 3)] * 3  # Among three pairs, two standard errors are too few.
    assert ranked(0, 20, 2.0) == [(3, 3), (1, 1), (2, 2)]  # They are enough once it is the only pair in doubt.
    assert ranked(4, 2.5, 1.5, 0) == [(1, 3), (1, 4), (1, 4), (2, 4)]
    assert ranked(9, 5, 0, unplaced=[0]) == [None, (1, 1), (2, 2)]


def test_a_few_cases_that_agree_leave_room_for_one_that_does_not():
    estimate = ratio_estimate(np.zeros(11), np.ones(11), 100, np.ones(11))
    assert estimate.value == 0 and 100 / 11 < estimate.high == -estimate.low < 40
