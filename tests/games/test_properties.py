"""These properties hold for random matches under random valid options of every registered game."""

import random
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rule_models import MODELS, Unlawful

from arena.analysis.verify import verify_record
from arena.core import records
from arena.core.errors import ArenaError
from arena.games.dealer import Dealer
from arena.games.driver import Driver
from arena.games.registry import find_game, game_names
from arena.games.replayer import finish, replay_choices, replay_record
from arena.games.rules import RulesError

MOST_DEALS = 6
FEW_VALUES = 50

every_game = pytest.mark.parametrize("name", game_names())


def examples(count):
    quiet = [HealthCheck.too_slow]
    return settings(max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=quiet)


def is_valid(game, options):
    with suppress(RulesError):
        return bool(game.rules(options))
    return False


@cache
def valid_rules(name):
    """Options with few values may depend on each other, so their valid combinations are listed, defaults included."""
    game, few, many = find_game(name), {}, {}
    for key, option in game.options.items():
        if option.allowed is None:
            many[key] = st.booleans()
        elif len(option.allowed) <= FEW_VALUES:
            few[key] = [None, *option.allowed]
        else:
            low, high = option.allowed[0], option.allowed[-1]
            many[key] = st.integers(low, low + 11) | st.integers(low, high)
    stated = (zip(few, values, strict=True) for values in product(*few.values()))
    layouts = [{key: given for key, given in pairs if given is not None} for pairs in stated]
    layouts = [layout for layout in layouts if is_valid(game, layout)]
    del many["max_deals"]
    others = st.fixed_dictionaries({"max_deals": st.integers(1, MOST_DEALS)}, optional=many)
    return st.builds(lambda layout, rest: nearest_valid(game, layout | rest), st.sampled_from(layouts), others)


def nearest_valid(game, given):
    """Switch off whatever is refused. A long list of captures is no fault, but the models are slow at it."""
    if given.get("table_cards", 0) > 16:
        given = given | {"fifteen": False}
    while True:
        try:
            return game.rules(given)
        except RulesError as error:
            given = given | {str(error).split()[0]: False}


class Case(NamedTuple):
    name: str
    rules: dict
    seed: int

    def start(self):
        game = find_game(self.name)
        return Driver(game, self.rules, Dealer(game.pack, self.seed).deck)

    def positions(self, match, misdeals=False):
        """Play a match to its end at random, and yield its state before each move."""
        chance, state = random.Random(self.seed), match.state
        shyness = chance.choice([0, 0.3, 0.7])  # Evenly random bidders would seldom pass a deal out.
        while not state.over:
            assert state.deals < self.rules["max_deals"] + (not match.between_deals) and len(state.history) < 200
            if not match.between_deals:
                yield state
                shy = chance.random() < shyness
                match.play(match.game.stand_in(state.legal) if shy else chance.randrange(len(state.legal)))
            elif misdeals and self.name == "skopa" and chance.random() < 0.1:
                match.misdeal()
            else:
                match.next_deal()

    def played(self, misdeals=False):
        finish(self.positions(match := self.start(), misdeals))
        return match


def cases(name):
    return st.builds(Case, st.just(name), valid_rules(name), st.integers(0, 2**64))


def record_of(match):
    """Return the record as it would be read from a file."""
    result = {"scores": match.scores(), "ranks": match.ranks()}
    record = records.Record(game=match.game.name, rules=match.state.rules, deals=match.deal_records(), **result)
    return msgspec.json.decode(msgspec.json.encode(record), type=records.Record)


def verifies(record):
    with suppress(ArenaError):
        verify_record(record, "here")
        return True
    return False


def all_of(match):
    """Return everything that can be seen of a match, as bytes that later moves cannot change."""
    state = match.state
    views = [state.view(seat) for seat in range(state.seats)]
    parts = views, state.legal, state.turn, state.over, state.counters(), match.deals, match.faults
    return msgspec.json.encode([*parts, match.scores(), match.ranks()])


def test_every_registered_game_has_a_model():
    assert set(MODELS) == set(game_names())


@every_game
@examples(400)
@given(data=st.data())
def test_turns_legal_moves_the_end_and_the_result_are_those_of_the_rules(name, data):
    case = data.draw(cases(name))
    match = case.start()
    offers = [(state.turn, list(map(str, state.legal))) for state in case.positions(match, misdeals=True)]
    model = MODELS[name](record_of(match))
    assert offers == model.offers
    assert (match.scores(), match.ranks()) == model.result()


@every_game
@examples(15)
@given(data=st.data())
def test_a_match_of_the_default_length_ends_even_if_stand_ins_play_it(name, data):
    case, game = data.draw(cases(name)), find_game(name)
    match = case._replace(rules=case.rules | {"max_deals": game.options["max_deals"].default}).start()
    match.forfeit(*(records.Fault(seat, "crash") for seat in range(match.state.seats)))
    assert not match.advance()
    assert match.state.over and match.between_deals and not match.state.legal
    assert 1 <= len(match.deals) <= 100 and verifies(record_of(match))


@every_game
@examples(25)
@given(data=st.data())
def test_legal_moves_are_distinct_and_are_found_in_any_letter_case_and_order_of_cards(name, data):
    case = data.draw(cases(name))
    match, chance = case.start(), random.Random(case.seed)
    for state in case.positions(match):
        assert len(set(state.legal)) == len({move.text.upper() for move in state.legal}) == len(state.legal) > 0
        for choice in chance.sample(range(len(state.legal)), min(len(state.legal), 4)):
            move = state.legal[choice]
            head, colon, tail = str(move).partition(":")
            cards = tail.split("+")
            shuffled = head + colon + "+".join(chance.sample(cards, len(cards)))
            untidy = "".join(chance.choice([letter.lower(), letter.upper()]) for letter in shuffled)
            assert match.game.move_type.parse(move.text) == match.game.move_type.parse(untidy) == move
            assert match.find(untidy) == choice


@every_game
@examples(30)
@given(data=st.data())
def test_every_card_is_in_one_place_at_every_step(name, data):
    record = record_of(data.draw(cases(name)).played())
    for step in replay_record(record):
        deck, state = record.deals[step.deal].deck, step.match.state
        views = [state.view(seat) for seat in range(state.seats)]
        shown, places = views[0], [view.hand for view in views]
        if name == "skopa":
            places += [shown.table, *shown.piles, deck[len(deck) - shown.stock :]]
        else:
            places += [view.discard or () for view in views]
            places += [[card for _, card in shown.cards_played()], () if shown.talon else deck[30:]]
        assert sorted(card for place in places for card in place) == sorted(step.match.game.pack.names)


@every_game
@examples(30)
@given(data=st.data())
def test_a_record_verifies_and_its_stored_choices_replay_to_the_same_match(name, data):
    case = data.draw(cases(name))
    match, again = case.played(), case.start()
    finish(replay_choices(again, match.choices()))
    assert all_of(again) == all_of(match)
    record = record_of(case.played(misdeals=True))
    assert verify_record(record, "here") == sum(len(deal.moves or ()) for deal in record.deals)


@every_game
@examples(100)
@given(data=st.data())
def test_a_record_with_a_changed_move_verifies_just_if_the_rules_bear_it_out(name, data):
    record = record_of(data.draw(cases(name)).played())
    offers = MODELS[name](record).offers
    places = [(deal.moves, move) for deal in record.deals for move in range(len(deal.moves))]
    at = data.draw(st.integers(0, len(places) - 1))
    (moves, move), (seat, legal) = places[at], offers[at]
    anywhere = sorted({text for _, texts in offers for text in texts})
    match data.draw(st.sampled_from(["legal", "any", "seat", "missing", "repeated"])):
        case "legal":
            moves[move] = seat, data.draw(st.sampled_from([text for text in legal if text != moves[move][1]] or legal))
        case "any":
            moves[move] = seat, data.draw(st.sampled_from(anywhere))
        case "seat":
            moves[move] = seat + 1, moves[move][1]
        case "missing":
            del moves[move]
        case "repeated":
            moves.insert(move, moves[move])
    try:
        lawful = MODELS[name](record).result() == (record.scores, record.ranks)
    except Unlawful:
        lawful = False
    assert verifies(record) == lawful


@every_game
@examples(30)
@given(data=st.data(), field=st.sampled_from(["scores", "ranks"]), change=st.integers(-3, 3).filter(bool))
def test_a_changed_score_or_rank_is_named(name, data, field, change):
    record = record_of(data.draw(cases(name)).played())
    getattr(record, field)[data.draw(st.integers(0, len(record.scores) - 1))] += change
    with pytest.raises(ArenaError, match=f"the {field} are"):
        verify_record(record, "here")


@every_game
@examples(30)
@given(data=st.data())
def test_a_copy_and_its_original_never_move_each_other(name, data):
    case = data.draw(cases(name))
    unbroken, match = case.played(), case.start()
    at = data.draw(st.integers(0, len(unbroken.choices()) - 1))
    for number, _ in enumerate(case.positions(match)):
        if number == at:
            before, idle, wanderer = all_of(match), match.copy(), match.copy()
            wanderer.play(len(wanderer.state.legal) - 1, "a note")
            finish(case._replace(seed=case.seed + 1).positions(wanderer))
            assert verifies(record_of(wanderer))
            wanderer.forfeit(records.Fault(0, "crash"))
            assert all_of(match) == before
    assert all_of(idle) == before
    finish(replay_choices(idle, unbroken.choices()[at:]))
    assert all_of(idle) == all_of(match) == all_of(unbroken)


WORDS = [
    ":",
    "+",
    " ",
    "\n",
    "pass",
    "bid:",
    "hold:",
    "discard",
    "discard:",
    "contract:",
    "sans",
    "igra",
    "kontra",
    *"0127ſß",
]


@every_game
@examples(300)
@given(data=st.data())
def test_any_text_is_a_move_that_can_be_written_back_or_a_value_error(name, data):
    game = find_game(name)
    pieces = st.sampled_from(WORDS) | st.sampled_from(game.pack.names)
    text = data.draw(st.text(st.characters(exclude_categories=())) | st.lists(pieces, max_size=6).map("".join))
    try:
        move = game.move_type.parse(text)
    except ValueError as error:
        assert "is not a move" in str(error) and len(str(error)) < 1000
    else:
        assert isinstance(move, game.move_type) and move.text == str(move)
        assert game.move_type.parse(move.text) == move
        assert sorted(move.text.upper()) == sorted("".join(text.upper().split()))
