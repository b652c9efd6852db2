"""What the table teaches is true: a deal's arithmetic adds up, and the guide covers the rules in play."""

import re
from fractions import Fraction

import pytest
from support import FORMS, random_steps

from arena.games.parts.guide import guide_of
from arena.games.registry import find_game


def value_of(written):
    plain = re.sub(r"\(\w[\w ]*\)", "", written).replace("−", "-").replace("×", "*")
    plain = re.sub(r"(\d*)([⅓⅔])", lambda part: f"({part[1] or 0} + {' ⅓⅔'.index(part[2])} * third)", plain)
    return eval(plain, {"third": Fraction(1, 3)})


@pytest.mark.parametrize(("name", "given"), FORMS)
def test_every_sum_of_a_reckoning_is_right_and_ends_in_the_scores(name, given):
    game = find_game(name)
    rules = game.rules(given)
    for seed in range(20):
        ends = []
        for match in random_steps(name, given, seed):
            if not match.between_deals:
                continue
            ends.append(view := match.state.view(0))
            steps, translated = (game.presenter(rules, each).reckoning(ends) for each in (False, True))
            sums = [[value_of(side) for side in step.working.split("=")] for step in steps if "=" in step.working]
            assert all(left == right for left, right in sums) and len(translated) == len(steps)
            if name == "skopa" or (view.contract and not view.refa_given):
                scores = match.scores()[: len(set(match.sides))]
                totals = [total for _, total in sums[-len(scores) :]]
                assert all(abs(total - score) < 1 for total, score in zip(totals, scores, strict=True))


@pytest.mark.parametrize(("name", "given"), FORMS)
def test_the_guide_explains_each_term_once_in_both_languages(name, given):
    game = find_game(name)
    rules = game.rules(given)
    english, own = (guide_of(game.presenter(rules).guide, rules, each) for each in (False, True))
    words = [word for term in own.terms for word in term.words]
    needed = {"skopa": {"skopa", "lijepa", "setante", "dinari"}, "preferans": {"bula", "supe", "refa", "moje"}}[name]
    assert len(set(words)) == len(words) and needed <= set(words)
    assert ("kontra" in words) == bool(rules.get("kontra"))
    assert len(own.rules) > 4 and not {rule.text for rule in own.rules} & {rule.text for rule in english.rules}
    pictured = {part for rule in own.rules for picture in rule.pictures for part in picture}
    assert {part for part in pictured if part[-1].isalpha()} <= set(game.pack.names) and pictured
