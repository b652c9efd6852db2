"""What must hold for every game."""

import doctest
import hashlib
import random
import shutil
import subprocess
import sys

import msgspec
import pytest
from support import FORMS, RELEASED_FORMS, ROOT, VARIANT_FORMS, random_states

from arena import engine
from arena.analysis.verify import verify_record
from arena.core import records
from arena.engine import IllegalMove, Match
from arena.games.dealer import Dealer, match_key
from arena.games.driver import Driver
from arena.games.parts.json_buffer import JsonBuffer
from arena.games.registry import find_game, game_names
from arena.games.replayer import replay_whole

every_form = pytest.mark.parametrize(("name", "rules"), FORMS)

SIGNATURE = """
import hashlib, random
from arena.engine import COMPILED
from arena.engine import Match
digest = hashlib.sha256()
for seed, (name, rules) in enumerate(FORMS * 3):
    match = Match(name, rules, seed=seed)
    while not match.over:
        digest.update(repr((match.view(match.turn), match.legal())).encode())
        match.apply(match.legal()[digest.digest()[0] % len(match.legal())])
    digest.update(repr((match.scores, match.ranks)).encode())
print(COMPILED, digest.hexdigest()[:16])
"""


def cards_in(value, pack):
    """Every card that a view names anywhere."""
    if isinstance(value, str):
        return {word for word in value.replace(":", "+").split("+") if word in pack.numbers}
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return set().union(*(cards_in(part, pack) for part in parts))


def test_every_game_is_among_the_forms():
    assert {name for name, _ in FORMS} == set(game_names())


@every_form
def test_matches_end_and_their_records_replay(name, rules):
    game = find_game(name)
    for seed in range(10):
        match, chance, deals = Match(name, rules, seed=seed), random.Random(seed), []
        while not match.over:
            if match.deal == len(deals):
                deck = [game.pack.names[card] for card in match._driver.deals[-1].deck]
                deals.append(records.DealRecord(deck=deck, moves=[]))
            legal = match.legal()
            assert len(set(legal)) == len(legal) > 0
            assert all(str(game.move_type.parse(move.swapcase())) == move for move in legal[:3])
            deals[-1].moves.append((match.turn, chance.choice(legal)))
            match.apply(deals[-1].moves[-1][1])
        assert len(deals) <= match.rules["max_deals"]
        assert game.scoring(match.rules).ranked_by != "score" or sum(match.scores) == 0
        record = records.Record(game=name, rules=rules, deals=deals, scores=match.scores, ranks=match.ranks)
        assert verify_record(record, "here") == sum(len(deal.moves) for deal in deals)


@every_form
def test_cards_are_conserved(name, rules):
    pack = find_game(name).pack
    for seed in range(4):
        for state in random_states(name, rules, seed):
            views = [msgspec.json.decode(msgspec.json.encode(state.view(seat))) for seat in range(state.seats)]
            held = [card for view in views for card in view["hand"]]
            shown = views[0]
            if "piles" in shown:
                gone, hidden = [card for pile in (shown["table"], *shown["piles"]) for card in pile], shown["stock"]
            else:
                gone = [card for view in views for card in view["discard"] or ()]
                gone += [move for _, move in shown["history"] if move in pack.numbers]
                hidden = 0 if shown["talon"] else 2
            assert len({*held, *gone}) == len(held) + len(gone) == len(pack.names) - hidden


@every_form
def test_cards_that_a_seat_cannot_see_never_change_its_view(name, rules):
    game, chance = find_game(name), random.Random(5)
    compared = 0
    for seed in range(150):
        deck = chance.sample(game.pack.names, len(game.pack.names))
        match, moves = Match(name, {**rules, "max_deals": 1}, decks=[deck]), []
        for _ in range(chance.randrange(24)):
            if not match.over:
                moves.append(chance.choice(match.legal()))
                match.apply(moves[-1])
        seat = seed % match.seats
        # What it may know is taken from its own cards and the public moves, not from the whole view.
        view = match.view(seat)
        if match._driver.deals[0].deck != game.pack.deck(deck):
            continue  # It was dealt again.
        public = [move for move in moves if not move.startswith("discard")]
        known = cards_in([view["hand"], view.get("table"), view.get("talon"), view.get("piles"), public], game.pack)
        known |= cards_in(view["discard"] if view.get("declarer") == seat else [], game.pack)
        unseen = [card for card in deck if card not in known]
        for _ in range(6):
            swap = dict(zip(pair := chance.sample(unseen, 2), reversed(pair), strict=True))
            twin = Match(name, {**rules, "max_deals": 1}, decks=[[swap.get(card, card) for card in deck]])
            try:
                for move in moves:
                    word, colon, cards = move.partition(":")
                    twin.apply(word + colon + "+".join(swap.get(card, card) for card in cards.split("+")))
            except IllegalMove:
                continue  # The swap contradicts a suit that somebody could not follow.
            assert twin.view(seat) == view
            compared += 1
    assert compared > 500


@every_form
def test_a_copy_moves_on_its_own(name, rules):
    match, chance = Match(name, rules, seed=3), random.Random(3)
    while not match.over:
        before = [match.view(seat) for seat in range(match.seats)]
        move, twin = chance.choice(match.legal()), match.copy()
        twin.apply(move)
        assert [match.view(seat) for seat in range(match.seats)] == before
        match.apply(move)
        assert (twin.view(0), twin.legal(), twin.scores) == (match.view(0), match.legal(), match.scores)


def test_an_illegal_move_changes_nothing():
    match = Match("skopa", seed=1)
    before = match.view(0)
    with pytest.raises(IllegalMove, match="cannot play '11X'"):
        match.apply("11X")
    assert match.view(0) == before


def test_the_example_in_the_api():
    assert doctest.testmod(engine) == (0, 3)


@pytest.mark.parametrize(
    ("forms", "digest"), [(RELEASED_FORMS, "5c13b694bd717653"), (VARIANT_FORMS, "8484e04b3363ed08")]
)
def test_compiled_and_plain_engines_play_the_same_known_matches(tmp_path, forms, digest):
    shutil.copytree(ROOT / "arena", tmp_path / "arena", ignore=shutil.ignore_patterns("*.so"))
    command = [sys.executable, "-c", f"FORMS = {forms}{SIGNATURE}"]
    plain, installed = (subprocess.check_output(command, cwd=folder, text=True).split() for folder in (tmp_path, ROOT))
    assert plain == ["False", digest]
    assert installed[1] == plain[1]
    version = subprocess.check_output([sys.executable, "-m", "arena", "--version"], cwd=tmp_path, text=True)
    assert "not compiled" in version


def test_seeds_stay_as_stored_runs_need_them():
    dealer = Dealer(find_game("skopa").pack, 7, 1)
    drawn = dealer.deck(2), [dealer.move_seed(2, place) for place in range(80)], match_key(7, 3)
    assert 0 <= dealer.move_seed(2, 1000) < 2**31 and dealer.move_seed(2, 79) == drawn[1][79]
    assert max(drawn[1]) < 2**31 and drawn[2] < 2**53
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "a7679b91a50a8284"


@every_form
def test_the_quick_ways_to_write_a_view_and_to_replay_agree_with_the_plain_ones(name, rules):
    game, chance = find_game(name), random.Random(18)
    rules = game.rules(rules)
    for seed in range(6):
        match, again = (Driver(game, rules, Dealer(game.pack, seed).deck) for _ in range(2))
        notes = {}
        while not match.state.over:
            if match.between_deals:
                match.next_deal()
            else:
                if note := "a note" * (chance.random() < 0.1):
                    notes[len(match.choices())] = note
                match.play(chance.randrange(len(match.state.legal)), note)
            for state in (match.state, match.state.copy())[: chance.choice([1, 1, 1, 2])]:
                seat = chance.randrange(state.seats)
                state.write_view(page := JsonBuffer(), seat)
                assert page.between(0, page.size) == msgspec.json.encode(state.view(seat))
        replay_whole(again, match.choices(), notes)
        assert (again.deals, again.scores(), again.state.over) == (match.deals, match.scores(), True)
        with pytest.raises(IndexError):
            replay_whole(Driver(game, rules, Dealer(game.pack, seed).deck), [1000] * 40, {})
