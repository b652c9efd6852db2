"""The features of Skopa: the environments' observation, and the inputs of `maestro`. features.pxd gives the C types.

Seats and sides are counted from the viewer's. `maestro` sees cards by their value, and by whether they are dinari.
"""

from arena.games import bits
from arena.games.parts.features import FeatureWriter
from arena.games.skopa.ai import move_features, standing, tracker
from arena.games.skopa.ai.move_features import MoveFeatures
from arena.games.skopa.ai.standing import Standing
from arena.games.skopa.ai.tracker import SkopaTracker
from arena.games.skopa.rules import kernel
from arena.games.skopa.rules.kernel import Deal

SETANTE = 3
"""This is the setante's number among the contested points, after cards, dinari and lijepa."""


def write_observation(writer: FeatureWriter, known: SkopaTracker, seat: int, target: int) -> None:
    """Write the observation that docs/training.md describes, except the actions picked so far."""
    deal = known.deal
    side = _wrapped(seat, deal.sides)
    writer.flags("hand", deal.hands[seat], kernel.CARDS)
    writer.flags("hand_that_can_take", _cards_that_can_take(deal, deal.hands[seat]), kernel.CARDS)
    writer.flags("table", deal.table, kernel.CARDS)
    for step in range(deal.sides):
        writer.group("side", step)
        writer.flags("pile", deal.piles[_wrapped(side + step, deal.sides)], kernel.CARDS)
    for step in range(1, deal.players):
        writer.group("seat", step)
        writer.flags("played", known.played[_wrapped(seat + step, deal.players)], kernel.CARDS)
    writer.end_group()
    writer.block("sweeps", deal.sides)
    for step in range(deal.sides):
        writer.set(step, deal.sweeps[_wrapped(side + step, deal.sides)] / 10.0)
    writer.block("score", deal.sides)
    for step in range(deal.sides):
        writer.set(step, 1.0 * known.score[_wrapped(side + step, deal.sides)] / target)
    last_capture = -1 if deal.last_capture < 0 else _wrapped(deal.last_capture + deal.sides - side, deal.sides)
    writer.one_hot("last_capture", last_capture, deal.sides)
    writer.one_hot("dealer", _wrapped(known.dealer + deal.players - seat, deal.players), deal.players)
    writer.scalar("stock", deal.stock / 40.0)


def _wrapped(index: int, count: int) -> int:
    """Return `index % count` for an index below twice the count, without a slow division."""
    return index - count if index >= count else index


def _cards_that_can_take(deal: Deal, hand: int) -> int:
    values = kernel.takers_of(deal.table, deal.variant) >> 1
    cards = 0
    for value in range(10):
        cards |= bits.bit(4 * value) * 15 * (values >> value & 1)  # 15 is the four suits of a value.
    return hand & cards


def write_information_set(writer: FeatureWriter, known: SkopaTracker) -> None:
    """Write all that the seat to move knows, its own hand included."""
    known.update()
    deal = known.deal
    hand = deal.hands[deal.turn]
    unseen = known.unseen()
    for value in range(10):
        writer.group("value", value + 1)
        writer.thermometer("in_hand", bits.count(hand >> 4 * value & 15), 3)
        writer.thermometer("on_table", bits.count(deal.table >> 4 * value & 15), 1)
        writer.thermometer("unseen", bits.count(unseen >> 4 * value & 15), 4)
        writer.scalar("is_unpaired", bits.count((unseen | hand | deal.table) >> 4 * value & 15) & 1)
    writer.end_group()
    writer.flags("dinari_in_hand", tracker.values_in(hand & kernel.DINARI), 10)
    writer.flags("dinari_on_table", tracker.values_in(deal.table & kernel.DINARI), 10)
    writer.flags("dinari_unseen", tracker.values_in(unseen & kernel.DINARI), 10)
    writer.flags("values_that_take", kernel.takers_of(deal.table, deal.variant) >> 1, 10)
    writer.flags("value_that_sweeps", tracker.sweeping_values(deal.table, deal.variant), 10)
    # One network serves every number of players, so seats and sides that are missing keep their blocks.
    for step in range(1, 4):
        writer.group("seat", step)
        writer.mute(step >= deal.players)
        _write_seat(writer, known, (deal.turn + step) % deal.players)
    for step in range(3):
        writer.group("side", step)
        writer.mute(step >= deal.sides)
        _write_side(writer, known, (deal.turn + step) % deal.sides)
    writer.mute(False)
    for step in range(4):
        for rank in range(3):
            card = tracker.setante_card(rank, known.suits[step])
            writer.group("setante_card", 3 * step + rank)
            where = (hand >> card & 1) | (deal.table >> card & 1) << 1 | (unseen >> card & 1) << 2
            writer.flags("in_hand_on_table_unseen", where, 3)
    writer.end_group()
    writer.one_hot("players", deal.players - 2, 3)
    writer.flags("variant", deal.variant, 8)
    writer.thermometer("hands_to_come", deal.stock // (deal.players * deal.hand_size), 5)
    writer.thermometer("other_cards_in_hand", bits.count(hand) - 1, 6)
    writer.scalar("moves_left", deal.moves_left / 20.0)
    writer.scalar("hand_size", deal.hand_size / 10.0)
    writer.scalar("cards_on_table", bits.count(deal.table) / 4.0)
    _write_expert_features(writer, expert_features(known), 0, move_features.SHARED_COUNT)


def write_standing(writer: FeatureWriter, deal: Deal, match: Standing | None) -> None:
    """Write for each side how the score bends the worth of each lead. That needs no knowledge of the target."""
    leads = 2 * standing.WIDEST_LEAD + 1
    writer.block("standing", 3 * leads)
    if match is None:
        return
    for step in range(deal.sides):
        for index in range(leads):
            bonus = match.bonus(deal.sweeps, (deal.turn + step) % deal.sides, index - standing.WIDEST_LEAD)
            writer.set(step * leads + index, bonus / 2)


def _write_seat(writer: FeatureWriter, known: SkopaTracker, seat: int) -> None:
    writer.flags("declined", known.deal.declined[seat] >> 1, 10)
    writer.flags("trailed", known.trailed[seat], 10)
    writer.flags("risked", known.risked[seat], 10)
    writer.block("regrets", 10)
    for value in range(0 if writer.muted else 10):
        writer.set(value, known.regrets[10 * seat + value])


def _write_side(writer: FeatureWriter, known: SkopaTracker, side: int) -> None:
    deal = known.deal
    pile = deal.piles[side]
    in_play = kernel.ALL_CARDS ^ (deal.piles[0] | deal.piles[1] | deal.piles[2])
    _write_race(writer, "race_for_cards", deal, side, kernel.ALL_CARDS, 6.0)
    _write_race(writer, "race_for_dinari", deal, side, kernel.DINARI, 2.0)
    _write_race(writer, "race_for_sevens", deal, side, kernel.SEVENS, 1.5)
    _write_setante(writer, known, pile)
    leader = kernel.point_winner(deal.piles[0], deal.piles[1], deal.piles[2], SETANTE, deal.variant)
    writer.scalar("leads_setante", leader == side)
    writer.scalar("has_lijepa", pile >> kernel.LIJEPA & 1)
    writer.scalar("took_last", deal.last_capture == side)
    writer.scalar("extra_points", kernel.extra_points(pile, deal.variant) / 2.0)
    writer.scalar("possible_extra_points", kernel.extra_points(pile | in_play, deal.variant) / 4.0)


def _write_race(writer: FeatureWriter, name: str, deal: Deal, side: int, cards: int, unit: float) -> None:
    """Write a side's lead in these cards, that lead against those left, and whether it has won or lost the race."""
    rivals_best = max(bits.count(deal.piles[(side + 1) % 3] & cards), bits.count(deal.piles[(side + 2) % 3] & cards))
    lead = bits.count(deal.piles[side] & cards) - rivals_best
    left = bits.count(cards & ~(deal.piles[0] | deal.piles[1] | deal.piles[2]))
    writer.block(name, 4)
    writer.set(0, lead / unit / 2)
    writer.set(1, max(min(2.0 * lead / (left + 1), 1.5), -1.5))
    writer.set(2, lead > left)
    writer.set(3, lead < -left)


def _write_setante(writer: FeatureWriter, known: SkopaTracker, cards: int) -> None:
    writer.block("setante_by_suit", 4)
    for step in range(0 if writer.muted else 4):
        writer.set(step, max(kernel.setante(cards & kernel.BATE << known.suits[step], False) - 9, 0) / 8.0)


def expert_features(known: SkopaTracker) -> MoveFeatures:
    """Return `expert`'s features of the position. They describe a move well, so `maestro` has them too."""
    expert = MoveFeatures(True)
    expert.describe_position(known.deal)
    return expert


def write_move(writer: FeatureWriter, known: SkopaTracker, expert: MoveFeatures, move: int) -> None:
    deal = known.deal
    card = bits.bit(move >> kernel.CARDS)
    taken = move & kernel.ALL_CARDS
    table = deal.table ^ (taken or card)
    expert.describe_move(deal, move)
    _write_expert_features(writer, expert, move_features.SHARED_COUNT, move_features.FAMILY_COUNT)
    takers = kernel.takers_of(table, deal.variant) >> 1
    writer.flags("values_left_on_table", tracker.values_in(table), 10)
    writer.flags("unseen_values_that_take", takers & tracker.values_in(known.unseen()), 10)
    writer.flags("values_left_in_hand", tracker.values_in(deal.hands[deal.turn] ^ card), 10)
    writer.flags("value_that_sweeps", tracker.sweeping_values(table, deal.variant), 10)
    _write_setante(writer, known, taken | card)
    _write_races_after(writer, deal, taken | card if taken else 0)


def _write_races_after(writer: FeatureWriter, deal: Deal, won: int) -> None:
    """Write for cards, dinari and setante how the mover's side stands once it has `won` these cards."""
    side = deal.turn % deal.sides
    own = deal.piles[side] | won
    second = deal.piles[(side + 1) % 3]
    third = deal.piles[(side + 2) % 3]
    left = kernel.ALL_CARDS ^ (own | second | third)
    for step in range(3):
        point = step if step < 2 else SETANTE
        writer.group("point", point)
        writer.scalar("leads", kernel.point_winner(own, second, third, point, deal.variant) == 0)
        writer.scalar("is_won", kernel.point_winner(own, second | left, third | left, point, deal.variant) == 0)
        most_of_next = kernel.holding(second | left, point, deal.variant)
        writer.scalar("cannot_lose_to_next", kernel.holding(own, point, deal.variant) >= most_of_next)
    writer.end_group()


def _write_expert_features(writer: FeatureWriter, expert: MoveFeatures, first: int, end: int) -> None:
    writer.block("expert", end - first)
    for index in range(expert.count):
        writer.set(expert.indices[index] - first, expert.values[index])


def write_secret_summary(writer: FeatureWriter, known: SkopaTracker) -> None:
    """Write for each seat, the mover too, what it could take from this table."""
    deal = known.deal
    takers = kernel.takers_of(deal.table, deal.variant) >> 1
    for step in range(4):
        hand = deal.hands[(deal.turn + step) % deal.players] if step < deal.players else 0
        values = tracker.values_in(hand)
        writer.group("seat", step)
        writer.scalar("can_sweep", values & tracker.sweeping_values(deal.table, deal.variant) != 0)
        writer.thermometer("values_that_take", bits.count(values & takers), 2)
        writer.scalar("values_shared_with_mover", bits.count(values & tracker.values_in(deal.hands[deal.turn])) / 2.0)
        best = 0.0
        while hand:
            if takers >> (bits.lowest(hand) >> 2) & 1:
                best = max(best, tracker.best_capture_points(bits.lowest(hand), deal.table, deal.variant))
            hand &= hand - 1
        writer.scalar("best_capture_points", best)
    writer.end_group()
