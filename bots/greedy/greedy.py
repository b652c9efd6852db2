"""Greedy, a one-ply Skopa bot. By its own heuristic, a move is worth what it takes less what it exposes."""

from functools import cache
from math import comb

from arena.sdk import Ask, Hello, Refuse, SkopaMove, SkopaView, serve

VALUE = {f"{value}{suit}": value for value in range(1, 11) for suit in "BDKS"}
WEIGHTS = {
    "card": 0.08,  # The points that any card is worth. The next three are added for those cards.
    "dinar": 0.15,
    "seven": 0.22,
    "lijepa": 1.0,
    "risk": 1.0,  # The cost, in points, of giving away a skopa.
    "table": 0.4,  # The fraction of an exposed card's worth that counts as lost, since some comes back to us.
    "blunder": 0.0,  # The share of moves that are made at random, to make an easier opponent.
}
"""The defaults, which options of the same names override."""
WORTH: dict[str, float] = {}
"""Each card's worth in points. `greet` fills it in."""
DINARI = [f"{value}D" for value in range(1, 11)]
NAPOLA_POINTS = (3, 3, 3, 1, 1, 1, 1, 1, 1, 1)
"""The napola points that are at stake on each of the DINARI."""


def greet(hello: Hello) -> None:
    for name in WEIGHTS.keys() & hello.options.keys():
        if type(hello.options[name]) not in (int, float):
            raise Refuse(f"the option {name} must be a number")
        WEIGHTS[name] = hello.options[name]
    setante = {7: WEIGHTS["seven"], 6: 0.09, 1: 0.05, 5: 0.02}
    for card, value in VALUE.items():
        WORTH[card] = WEIGHTS["card"] + setante.get(value, 0) + (WEIGHTS["dinar"] if card.endswith("D") else 0)
    WORTH["7D"] += WEIGHTS["lijepa"]
    if hello.rules["re_bello"]:
        WORTH["10D"] += WEIGHTS["lijepa"]


def worth_with_napola(piles: list[list[str]]) -> dict[str, float]:
    """Return the cards' worth with what each dinar would add to a napola that some side can still make."""
    worth = WORTH.copy()
    for pile in piles:
        lost = set().union(*piles) - set(pile)
        missing = 0
        for card, points in zip(DINARI, NAPOLA_POINTS, strict=True):
            if card in lost:
                break
            missing += card not in pile
            # The first three count only together, and each card that is missing halves the probability.
            probability = 0.5 ** max(missing, len(set(DINARI[:3]) - set(pile))) * lost.isdisjoint(DINARI[:3])
            worth[card] += points * probability
    return worth


@cache
def holding_probabilities(hidden: int, hand: int) -> list[float]:
    """Return, by a value's copies among the `hidden` cards, the probability that a `hand` holds at least one."""
    return [1 - comb(hidden - copies, hand) / comb(hidden, hand) for copies in range(min(hidden, 4) + 1)]


def choose(ask: Ask[SkopaView]) -> str:
    pick, thousandths = divmod(ask.seed, 1000)
    if thousandths < 1000 * WEIGHTS["blunder"]:
        return ask.legal[pick % len(ask.legal)]
    view = ask.view
    rules = ask.rules
    worth = worth_with_napola(view.piles) if rules["napola"] else WORTH
    table = view.table
    unseen = [0] + [4] * 10  # The number of unseen cards of each value.
    for cards in (view.hand, table, *view.piles):
        for card in cards:
            unseen[VALUE[card]] -= 1
    hidden = sum(unseen)
    # The next player holds as many cards as we do, unless we are the dealer and so play last.
    next_hand = len(view.hand)
    if ask.seat == view.dealer:
        next_hand = next_hand - 1 or rules["hand_size"]
    holds_one_of = holding_probabilities(hidden, min(next_hand, hidden))

    def capture_probability(total: int) -> float:
        """Return the probability that the next player holds the card that takes cards of this total."""
        value = 15 - total if rules["fifteen"] else total
        return holds_one_of[unseen[value]] if 0 < value <= 10 else 0

    at_risk = {card: worth[card] * capture_probability(VALUE[card]) for card in table + view.hand}

    def evaluate(text: str) -> float:
        move = SkopaMove.parse(text)
        left = [other for other in table if other not in move.taken] if move.taken else [*table, move.card]
        gain = worth[move.card] + sum(map(worth.__getitem__, move.taken)) if move.taken else 0
        if not left:
            by_privilege = rules["ace_takes_all"] and VALUE[move.card] == 1 and VALUE[move.taken[0]] != 1
            return gain + (rules["ace_sweeps"] if by_privilege else 1)
        sweep_risk = capture_probability(sum(map(VALUE.__getitem__, left)))
        exposed = sum(map(at_risk.__getitem__, left))
        if rules["ace_takes_all"] and all(VALUE[other] > 1 for other in left):
            sweep_risk += holds_one_of[unseen[1]] * rules["ace_sweeps"]
            exposed += holds_one_of[unseen[1]] * sum(worth[other] for other in left)
        return gain - WEIGHTS["risk"] * sweep_risk - WEIGHTS["table"] * exposed

    return max(ask.legal, key=evaluate)


if __name__ == "__main__":
    serve(choose, games=["skopa"], on_hello=greet)
