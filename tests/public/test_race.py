from collections import Counter
from random import Random

from arena.search import race


def raced(means, spread, seed, rounds=100, **options):
    """The winner among options with these true values, and how often each was sampled."""
    chance, samples = Random(seed), Counter()
    turns = iter(range(rounds))

    def sample(running):
        if next(turns, None) is None:
            return []
        samples.update(running * 8)
        lucks = [chance.gauss(0, 100) for _ in range(8)]
        return [[means[option] + luck + chance.gauss(0, spread) for option in running] for luck in lucks]

    return race(list(means), sample, **options), samples


def test_a_race_finds_the_best_and_spends_its_samples_on_the_close_ones():
    results = [raced({"bad": 0, "close": 4.5, "best": 5}, 1, seed) for seed in range(200)]
    assert sum(winner == "best" for winner, _ in results) >= 196
    samples = sum((own for _, own in results), Counter())
    assert samples["bad"] == 200 * 8
    assert 2 * samples["bad"] < samples["close"] < 10 * samples["bad"]


def test_equal_options_end_a_race_at_once_and_the_first_wins():
    assert raced({"one": 0.1, "two": 0.1}, 0, 1) == ("one", {"one": 8, "two": 8})
    assert raced({"only": 0}, 1, 1) == ("only", {})


def test_a_race_ends_when_no_samples_come_or_the_gap_cannot_matter():
    assert raced({"one": 0, "two": 0}, 1, 1, rounds=3, errors=100)[1] == {"one": 24, "two": 24}
    assert raced({"one": 0, "two": 0}, 1, 1, indifference=5)[1] == {"one": 8, "two": 8}
