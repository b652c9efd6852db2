"""The options of the Scopa family. Their play in random combinations is held to a model in test_properties.py."""

import pytest

from arena.analysis.verify import verify_record
from arena.core import records
from arena.core.errors import ArenaError
from arena.engine import Match, RulesError
from arena.games.dealer import Dealer
from arena.games.driver import Driver
from arena.games.registry import find_game
from arena.games.skopa.rules import codes
from arena.games.skopa.rules.cards import PACK
from arena.games.skopa.rules.kernel import Deal
from arena.games.skopa.rules.points import deal_points
from arena.games.skopa.rules.variants import variant_of

SKOPA = find_game("skopa")


def deck_with(card, table):
    """Seat 0 of two gets this card alone, with this table."""
    rest = [name for name in PACK.names if name != card and name not in table]
    return [card, rest.pop(), *table, *rest]


def facing(card, table, **rules):
    table = table.split()
    # An odd table is completed by a third player's card.
    deck = deck_with(card, table)
    layout = {"hand_size": 1, "table_cards": len(table), "players": 3 if len(table) % 2 else 2}
    if len(table) % 2:
        deck.insert(1, deck.pop())
    return Match("skopa", layout | rules, decks=[deck])


@pytest.mark.parametrize(
    ("option", "card", "table", "legal", "sweeps"),
    [
        ("ace_takes_all", "1S", "4B 9K", "1S:4B+9K", 0),
        ("ace_takes_all ace_sweeps", "1S", "4B 9K", "1S:4B+9K", 1),
        ("ace_takes_all", "1S", "1B 1K 5D 6D", "1S:1B 1S:1K", 0),
        ("ace_takes_all", "1S", "1B", "1S:1B", 1),
        ("ace_takes_all", "1S", "", "1S", 0),
        ("fifteen", "7D", "3B 5K 8S 10S", "7D:3B+5K 7D:8S", 0),
        ("fifteen", "7D", "7K", "7D", 0),
        ("fifteen", "7D", "3B 5K", "7D:3B+5K", 1),
    ],
)
def test_captures_and_sweeps(option, card, table, legal, sweeps):
    match = facing(card, table, **dict.fromkeys(option.split(), True))
    assert match.legal() == legal.split()
    match.apply(match.legal()[0])
    assert match.view(0)["sweeps"][0] == sweeps


@pytest.mark.parametrize(("table", "sweeps"), [("1B 2K 5D 7S", 1), ("5B 6K 9D 10S", 2), ("4B 8K 9D 9S", 0)])
def test_the_dealer_takes_an_opening_table_of_fifteens(table, sweeps):
    view = facing("3S", table, fifteen=True, opening_sweep=True).view(0)
    taken = table.split() if sweeps else []
    assert (view["piles"], view["sweeps"], view["history"]) == ([[], taken], [0, sweeps], [])
    assert (view["last_capture"], len(view["table"])) == ((1, 0) if sweeps else (None, 4))


@pytest.mark.parametrize(
    ("pile", "extras"),
    [("1D 2D 3D 4D 6D", [4, 0]), ("1D 2D 4D 5D", [0, 0]), (" ".join(PACK.names[1::4]), [10, 1]), ("10D 3D", [0, 1])],
)
def test_napola_and_re_bello(pile, extras):
    own, other = deal_points([PACK.mask(pile.split()), 0], [0, 0], variant_of({"napola": True, "re_bello": True}))
    assert (own[5:], other[5:]) == (extras, [0, 0])


@pytest.mark.parametrize(
    ("piles", "points"), [(["7B 7D 7K", "7S 6B 6D 6K"], [1, 0]), (["7B 7D", "7K 7S 6B 6D"], [0, 0])]
)
def test_most_sevens(piles, points):
    masks = [PACK.mask(pile.split()) for pile in piles]
    assert [kinds[3] for kinds in deal_points(masks, [0, 0], variant_of({"most_sevens": True}))] == points


def test_three_kings_are_dealt_again_alike_in_every_seating_and_never_recorded():
    rules = SKOPA.rules({"redeal_kings": True, "hand_size": 1, "max_deals": 1})
    void = deck_with("3S", ["10B", "10D", "10K", "4S"])
    one, other = (Driver(SKOPA, rules, Dealer(PACK, seed, 0, [PACK.deck(void)]).deck) for seed in (1, 1))
    for match in (one, other):
        while match.advance():
            match.play(0)
    (deal,) = one.deal_records()
    assert other.deal_records() == [deal] and deal.deck != void and deal.dealer == 1
    record = records.Record(game="skopa", rules=rules, deals=[deal], scores=one.scores(), ranks=one.ranks())
    assert verify_record(record, "here") == 36
    deal.deck = void
    with pytest.raises(ArenaError, match="deal 0: with 3 kings on the table, redeal_kings"):
        verify_record(record, "here")
    assert facing("3S", "10B 10D 9K 4S", redeal_kings=True).view(0)["hand"] == ["3S"]


@pytest.mark.parametrize("preset", SKOPA.presets)
def test_a_preset_is_only_its_options_and_lends_the_game_its_name(preset):
    rules = Match("skopa", {"preset": preset}).rules
    assert rules == SKOPA.rules(SKOPA.presets[preset]) and SKOPA.title(rules) == f"Skopa ({preset})"
    assert SKOPA.title(SKOPA.rules({"preset": preset, "max_deals": 2})) == f"Skopa ({preset}, max_deals 2)"


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"preset": "escoba", "ace_takes_all": True}, "does not go with fifteen"),
        ({"preset": "escoba", "fifteen": False}, "set opening_sweep to false too"),
        ({"ace_sweeps": True}, "ace_sweeps needs ace_takes_all"),
        ({"opening_sweep": True}, "opening_sweep needs fifteen"),
    ],
)
def test_options_that_make_no_sense_together_are_refused(rules, reason):
    with pytest.raises(RulesError, match=reason):
        Match("skopa", rules)


@pytest.mark.parametrize(
    "rules",
    [
        {"last_card_sweeps": True},
        {"ace_takes_all": True, "last_card_sweeps": True},
        {"preset": "escoba", "last_card_sweeps": True},
    ],
)
def test_a_move_is_told_as_a_skopa_just_when_it_is_one(rules):
    rules = SKOPA.rules(rules | {"max_deals": 150, "target": 10_000})
    match, presenter, last_ones = Driver(SKOPA, rules, Dealer(PACK, 1).deck), SKOPA.presenter(rules), 0
    while not match.state.over:
        if match.between_deals:
            match.next_deal()
        before = sum(match.state.view(0).sweeps)
        match.play(len(match.state.legal) - 1)
        view = match.state.view(0)
        swept = sum(view.sweeps) > before
        assert presenter.tell(view, match.last_move()[1]).endswith("skopa!") == swept
        last_ones += swept and match.between_deals
    assert bool(last_ones) != rules["fifteen"]  # In escoba something is always left.


def test_the_moves_of_aces_are_not_kept_for_ever():
    def ace_taking(table):
        """Give the seat to move one ace, and lay the cards of a mask on the table."""
        cards = [card for card in range(40) if table << 4 >> card & 1]
        deck = [0, 1, *cards, *(card for card in range(2, 40) if card not in cards)]
        deal = Deal(bytes(deck), 2, 1, len(cards), 1, variant_of({"ace_takes_all": True}))
        (move,) = codes.legal_moves(deal)
        assert codes.code_of(move) == PACK.mask(move.taken) == table << 4
        return move

    first = ace_taking(1 << 30)
    assert ace_taking(1 << 30) is first
    for table in range(1, 20_000):
        ace_taking(table)
    assert ace_taking(1 << 30) == first and ace_taking(1 << 30) is not first
