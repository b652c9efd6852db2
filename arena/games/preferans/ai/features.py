"""The features of Preferans: the environments' observation, and the inputs of `pera`. features.pxd gives the C types.

Seats are counted from the viewer's. `pera` sees suits and ranks in the order of `PreferansTracker.order_cards`.
"""

from arena.games import bits
from arena.games.parts.features import FeatureWriter
from arena.games.preferans.ai.tracker import PreferansTracker
from arena.games.preferans.rules import actions, kernel
from arena.games.preferans.rules.view import PHASES, PHASES_WITHIN

CARDS = 32
CONTRACTS = 6
PHASE_INDICES = {phase: index for index, phase in enumerate((*PHASES, *PHASES_WITHIN, "over"))}


def write_observation(writer: FeatureWriter, known: PreferansTracker, seat: int, first_bula: int) -> None:
    """Write the observation that docs/training.md describes, up to the part of the traditional game."""
    deal = known.deal
    tricks = deal.tricks
    lead = bits.bit(tricks.led) if tricks is not None and tricks.in_trick else 0
    writer.flags("hand", deal.hand(seat), CARDS)
    writer.flags("talon", deal.talon if deal.shows_talon() else 0, CARDS)
    writer.flags("discard", deal.discard if seat == deal.terms.declarer else 0, CARDS)
    writer.flags("first_card_of_trick", lead, CARDS)
    writer.flags("second_card_of_trick", known.trick ^ lead, CARDS)
    for step in range(3):
        writer.group("seat", step)
        writer.flags("played", known.played[(seat + step) % 3], CARDS)
    writer.end_group()
    writer.one_hot("phase", PHASE_INDICES[deal.phase], 5)
    writer.one_hot("contract", deal.terms.contract - actions.SPADES, CONTRACTS)
    writer.one_hot("bid", deal.auction.bid - actions.SPADES, CONTRACTS)
    for step in range(3):
        writer.group("seat", step)
        _observe_seat(writer, known, (seat + step) % 3, seat, first_bula)
    writer.end_group()


def _observe_seat(writer: FeatureWriter, known: PreferansTracker, seat: int, viewer: int, first_bula: int) -> None:
    writer.flags("dealer_declarer_defending_passed", _roles(known, seat), 4)
    writer.scalar("bid", known.bids[seat] / 7.0)
    writer.flags("unfollowed_suits", known.unfollowed[seat], 4)
    writer.scalar("tricks", known.deal.terms.won[seat] / 10.0)
    writer.scalar("refas", known.ledger.refas[seat] / 2.0)
    writer.scalar("bula", known.ledger.bula[seat] / (4.0 * first_bula))
    writer.block("supe", 2)
    index = 0
    for step in range(3):
        if (viewer + step) % 3 != seat:
            writer.set(index, known.ledger.supe[3 * seat + (viewer + step) % 3] / (20.0 * first_bula))
            index += 1


def _roles(known: PreferansTracker, seat: int) -> int:
    """Return a bit each for whether a seat is the dealer, is the declarer, defends, and has passed."""
    deal = known.deal
    roles = (seat == deal.dealer) | (seat == deal.terms.declarer) << 1
    return roles | deal.terms.came(seat) << 2 | (deal.auction.passed >> seat & 1) << 3


def write_traditional_observation(writer: FeatureWriter, known: PreferansTracker, viewer: int) -> None:
    deal = known.deal
    absent = deal.absent()
    writer.one_hot("traditional_phase", PHASE_INDICES[deal.phase] - 5, 2)
    writer.scalar("igra", deal.terms.igra)
    writer.scalar("kontra", deal.terms.kontra / 4.0)
    writer.scalar("refas_left", 1 if known.ledger.refas_left < 0 else known.ledger.refas_left / 2.0)
    for step in range(3):
        seat = (viewer + step) % 3
        writer.group("seat", step)
        calls = (known.igre[seat] >= 0) | (seat == deal.terms.doubler) << 1 | (seat == deal.terms.caller) << 2
        writer.flags("offered_igra_doubled_called_plays", calls | (seat != absent) << 3, 4)
        writer.scalar("named_igra", max(known.igre[seat], 0) / 7.0)
    writer.end_group()


def write_information_set(writer: FeatureWriter, known: PreferansTracker, switches: int, highest_kontra: int) -> None:
    deal = known.deal
    terms = deal.terms
    tricks = deal.tricks
    for index in range(4):
        writer.group("suit", index)
        _write_suit(writer, known, known.suits[index])
    for step in range(3):
        writer.group("seat", step)
        _write_seat(writer, known, (deal.turn + step) % 3)
    writer.end_group()
    writer.one_hot("phase", PHASE_INDICES[deal.phase], 7)
    writer.one_hot("contract", terms.contract - actions.SPADES, CONTRACTS)
    writer.thermometer("bid", deal.auction.bid - 1, CONTRACTS)
    writer.thermometer("named_igra", deal.auction.contract - 1, CONTRACTS)
    writer.thermometer("kontra", terms.kontra, 4)
    writer.scalar("igra", terms.igra)
    writer.scalar("has_picked_a_discard", known.picked != 0)
    writer.scalar("has_refas_left", known.ledger.refas_left != 0)
    writer.flags("switches", switches, 12)
    writer.thermometer("highest_kontra", highest_kontra, 4)
    writer.scalar("nearness_of_end", _nearness_to_zero(known.ledger.all_bule()))
    writer.scalar("has_negative_bula", known.ledger.lowest_bula() < 0)
    finished = 0 if tricks is None else 10 - tricks.left
    writer.one_hot("cards_in_trick", -1 if tricks is None else tricks.in_trick, 3)
    writer.thermometer("finished_tricks", finished, 8)
    writer.thermometer("defenders_tricks", 0 if tricks is None else finished - terms.won[terms.declarer], 5)


def _nearness_to_zero(bula: int) -> float:
    return 1 - max(min(bula, 24), 0) / 24.0


def _write_ranks(writer: FeatureWriter, name: str, known: PreferansTracker, cards: int) -> None:
    """Write the ranks of those cards of one suit that are live."""
    writer.block(name, 8)
    cards &= known.live() if cards else 0
    while cards:
        writer.increment(known.slots[bits.lowest(cards)] & 7)
        cards &= cards - 1


def _write_suit(writer: FeatureWriter, known: PreferansTracker, suit: int) -> None:
    deal = known.deal
    tricks = deal.tricks
    cards = kernel.suit_cards(suit)
    hand = known.hand() & cards
    unseen = known.unseen() & cards
    talon = deal.talon & cards if deal.shows_talon() else 0
    best = bits.bit(tricks.best) & cards if tricks is not None and tricks.in_trick else 0
    lowest_contract = max(deal.auction.bid, deal.auction.contract + 1)
    _write_ranks(writer, "hand", known, hand)
    _write_ranks(writer, "unseen", known, unseen)
    _write_ranks(writer, "talon", known, talon)
    _write_ranks(writer, "best_in_trick", known, best)
    writer.thermometer("length", bits.count(hand), 6)
    writer.thermometer("unseen_length", bits.count(unseen), 6)
    writer.one_hot("suit_before_contract", -1 if deal.terms.contract else suit, 4)
    writer.scalar("can_be_named", not deal.terms.contract and suit + actions.SPADES >= lowest_contract)
    writer.scalar("is_led", tricks is not None and tricks.in_trick > 0 and tricks.led >> 3 == suit)
    writer.scalar("in_discard", bits.count(known.own_discard() & cards))
    writer.scalar("in_talon", bits.count(talon))
    _write_play_in_suit(writer, "own_play", known, deal.turn, suit)
    for step in range(1, 3):
        seat = (deal.turn + step) % 3
        _write_play_in_suit(writer, "next_play" if step == 1 else "previous_play", known, seat, suit)
        writer.scalar("next_bid_it" if step == 1 else "previous_bid_it", known.bids[seat] == suit + actions.SPADES)
        name = "next_unplayed_winners" if step == 1 else "previous_unplayed_winners"
        _write_ranks(writer, name, known, known.unplayed_winners[seat] & unseen)
        name = "next_unplayed_cheaper" if step == 1 else "previous_unplayed_cheaper"
        _write_ranks(writer, name, known, known.unplayed_cheaper[seat] & unseen)


def _write_play_in_suit(writer: FeatureWriter, name: str, known: PreferansTracker, seat: int, suit: int) -> None:
    """Write whether a seat is void in a suit, and how many of its cards it has played, led and thrown away."""
    cards = kernel.suit_cards(suit)
    writer.block(name, 4)
    writer.set(0, known.voids[seat] >> suit & 1)
    writer.set(1, bits.count(known.played[seat] & cards) / 2.0)
    writer.set(2, bits.count(known.led[seat] & cards) / 2.0)
    writer.set(3, bits.count(known.thrown[seat] & cards) / 2.0)


def _write_seat(writer: FeatureWriter, known: PreferansTracker, seat: int) -> None:
    deal = known.deal
    tricks = deal.tricks
    writer.flags("dealer_declarer_defending_passed", _roles(known, seat), 4)
    writer.scalar("doubled", seat == deal.terms.doubler)
    writer.scalar("called", seat == deal.terms.caller)
    writer.scalar("sits_out", seat == deal.absent())
    writer.scalar("offered_igra", known.igre[seat] >= 0)
    writer.scalar("wins_trick", tricks is not None and tricks.in_trick > 0 and tricks.winner == seat)
    writer.thermometer("bid", known.bids[seat] - 1, CONTRACTS)
    writer.thermometer("tricks", deal.terms.won[seat], 6)
    writer.thermometer("refas", known.ledger.refas[seat], 2)
    writer.scalar("nearness_of_end", _nearness_to_zero(known.ledger.bula[seat]))


def write_action(writer: FeatureWriter, known: PreferansTracker, action: int) -> None:
    """Write an action's features. A card has those of its suit and its own, and a trump contract those of its suit."""
    is_card = action < CARDS
    names_suit = actions.SPADES <= action - actions.NAMING < actions.BETL
    writer.one_hot("call", action - CARDS, 13)
    writer.mute(not is_card and not names_suit)
    _write_holding(writer, known, action - actions.NAMING - actions.SPADES if names_suit else action >> 3 & 3)
    writer.mute(not is_card)
    _write_card(writer, known, action if is_card else 0)
    writer.mute(False)


def _write_holding(writer: FeatureWriter, known: PreferansTracker, suit: int) -> None:
    cards = kernel.suit_cards(suit)
    writer.one_hot("suit", known.slots[8 * suit] >> 3, 4)
    _write_ranks(writer, "holding", known, known.hand() & cards)
    writer.thermometer("length_after", bits.count(known.hand() & cards) - 1, 5)
    writer.thermometer("unseen_length", bits.count(known.unseen() & cards), 5)
    writer.scalar("is_trump", suit == known.deal.terms.trump())
    writer.scalar("next_is_void", known.voids[(known.deal.turn + 1) % 3] >> suit & 1)
    writer.scalar("previous_is_void", known.voids[(known.deal.turn + 2) % 3] >> suit & 1)


def _write_card(writer: FeatureWriter, known: PreferansTracker, card: int) -> None:
    deal = known.deal
    tricks = deal.tricks
    hand = known.hand()
    unseen = known.unseen()
    talon = deal.talon if deal.shows_talon() else 0
    suit = kernel.suit_cards(card >> 3)
    below = suit & (bits.bit(card) - 1)
    above = suit ^ below ^ bits.bit(card)
    writer.one_hot("slot", known.slots[card], CARDS)
    writer.one_hot("rank", known.slots[card] & 7, 8)
    writer.thermometer("unseen_above", bits.count(unseen & above), 4)
    writer.thermometer("unseen_below", bits.count(unseen & below), 4)
    writer.thermometer("own_above", bits.count(hand & above), 3)
    writer.thermometer("own_below", bits.count(hand & below), 3)
    # The own cards above this one are as good as it, up to the first gap that another live card fills.
    gaps = known.live() & above & ~hand
    equals = hand & above & (bits.bit(bits.lowest(gaps)) - 1 if gaps else above)
    writer.thermometer("equals_above", bits.count(equals), 3)
    writer.scalar("is_top_of_holding", hand & above == equals)
    writer.one_hot("discard_lead_follow", 0 if tricks is None else 2 if tricks.in_trick else 1, 3)
    writer.block("beats_and_fails_to_follow", 2)
    if tricks is not None and tricks.in_trick:
        writer.set(0, kernel.beats(card, tricks.best, tricks.trump))
        writer.set(1, card >> 3 != tricks.led >> 3)
    writer.scalar("is_from_talon", talon >> card & 1)
    writer.scalar("talon_has_unseen_above", talon & unseen & above != 0)
    writer.scalar("is_betl", deal.terms.contract == actions.BETL)


def write_secret_summary(writer: FeatureWriter, known: PreferansTracker) -> None:
    """Write the other seats' lengths in each suit."""
    deal = known.deal
    for index in range(4):
        cards = kernel.suit_cards(known.suits[index])
        writer.group("suit", index)
        writer.thermometer("next_length", bits.count(deal.hand((deal.turn + 1) % 3) & cards), 5)
        writer.thermometer("previous_length", bits.count(deal.hand((deal.turn + 2) % 3) & cards), 5)
    writer.end_group()
