"""Rule test vectors, used as an author would: against a model of the rules that knows only the vector."""

import json
from itertools import combinations

import pytest
from support import ROOT

from arena import InputError, rule_vectors
from arena.games.registry import find_game


def value(card):
    return int(card[:-1])


def skopa_moves(position):
    table = position["table"]
    for card in position["hands"][position["turn"]]:
        subsets = (cards for size in range(2, 8) for cards in combinations(table, size))
        equal = [(other,) for other in table if value(other) == value(card)]
        captures = equal or [cards for cards in subsets if sum(map(value, cards)) == value(card)]
        yield from [f"{card}:{'+'.join(cards)}" for cards in captures] or [card]


def skopa_hands_after(position, move):
    hands = [set(hand) - {move.partition(":")[0]} for hand in position["hands"]]
    if not any(hands):
        first = (position["dealer"] + 1) % 2
        hands[first] = set(position["undealt"][:3])
        hands[1 - first] = set(position["undealt"][3:6])
    return hands


def test_a_model_of_skopa_can_be_tested_with_what_the_command_prints(arena):
    printed = arena("export", "--vectors", "--game", "skopa", "--deals", 2, "--seed", 5)
    vectors = list(map(json.loads, printed.stdout.splitlines()))
    assert vectors == list(rule_vectors("skopa", deals=2, seed=5)) and not printed.stderr
    for vector in vectors:
        position, after = vector["position"], vector["next"]
        assert sorted(skopa_moves(position)) == sorted(vector["legal"])
        assert skopa_hands_after(position, vector["move"]) == list(map(set, after["hands"]))
        assert vector["points"] == after.get("points")
        if vector["points"]:
            assert vector["points"] == list(map(sum, zip(*after["points_by_kind"].values(), strict=True)))
        if "a tie in cards" in vector["situations"]:
            assert list(map(len, after["piles"])) == [20, 20]


@pytest.mark.parametrize("rules", [{}, {"preset": "traditional"}])
def test_preferans_vectors_show_every_card_and_every_situation(rules):
    game = find_game("preferans")
    vectors = list(rule_vectors("preferans", rules=rules, deals=0))
    complete = game.rules(rules)
    named = {*game.scenarios().situations(complete), *game.scenarios().events(complete), "the end of the match"}
    assert {name for vector in vectors for name in vector["situations"]} == named
    for vector in vectors:
        position = vector["position"]
        cards = [card for hand in position["hands"] for card in hand] + (position["discard"] or position["talon"])
        assert {*cards, *(move for _, move in position["history"])} >= set(game.pack.names)
        assert (vector["points"] is None) == (vector["next"]["phase"] != "over")
        assert sum(vector["points"] or ()) == 0


def test_the_fields_of_format_1_stay():
    for line in (ROOT / "tests/fixtures/vectors-1.jsonl").read_text().splitlines():
        old = json.loads(line)
        new = next(each for each in rule_vectors(old["game"], rules=old["rules"]) if each["points"])
        assert new["format"] == 1 and new.keys() >= old.keys()
        assert all(new[key].keys() >= old[key].keys() for key in ("position", "next"))


def test_wrong_arguments_are_named(arena):
    assert "--vectors needs --game" in arena("export", "--vectors", status=2).stderr
    assert "--rule needs --vectors" in arena("export", "--rule", "players=3", status=2).stderr
    with pytest.raises(InputError, match="deals"):
        rule_vectors("skopa", deals=-1)
