"""Greedy plays Skopa one move deep. By its own rule of thumb, a move is worth what it takes less what it offers."""

from functools import cache
from math import comb

from arena.sdk import Ask, Hello, Refuse, SkopaMove, SkopaView, serve

VALUE = {f"{value}{suit}": value for value in range(1, 11) for suit in "BDKS"}
HABITS = {
    "card": 0.08,  # Any card brings this many points. A dinar, a seven and the lijepa bring these on top.
    "dinar": 0.15,
    "seven": 0.22,
    "lijepa": 1.0,
    "risk": 1.0,  # A skopa that is given away costs this many points.
    "table": 0.4,  # This share of what stays on the table is lost, since some of it comes back to us.
}
"""Its options change these."""
WORTH: dict[str, float] = {}
DINARI = [f"{value}D" for value in range(1, 11)]
NAPOLA_ADDS = (3, 3, 3, 1, 1, 1, 1, 1, 1, 1)


def greet(hello: Hello) -> None:
    for name in HABITS.keys() & hello.options.keys():
        if type(hello.options[name]) not in (int, float):
            raise Refuse(f"the option {name} must be a number")
        HABITS[name] = hello.options[name]
    setante = {7: HABITS["seven"], 6: 0.09, 1: 0.05, 5: 0.02}
    for card, value in VALUE.items():
        WORTH[card] = HABITS["card"] + setante.get(value, 0) + (HABITS["dinar"] if card.endswith("D") else 0)
    WORTH["7D"] += HABITS["lijepa"]
    if hello.rules["re_bello"]:
        WORTH["10D"] += HABITS["lijepa"]


def worth_with_napola(piles: list[list[str]]) -> dict[str, float]:
    """Return the cards' worth with what each dinar would add to a napola that some side can still make."""
    worth = WORTH.copy()
    for pile in piles:
        lost = set().union(*piles) - set(pile)
        missing = 0
        for card, length in zip(DINARI, NAPOLA_ADDS, strict=True):
            if card in lost:
                break
            missing += card not in pile
            # The first three count only together, and each card that is missing halves the hope.
            hope = 0.5 ** max(missing, len(set(DINARI[:3]) - set(pile))) * lost.isdisjoint(DINARI[:3])
            worth[card] += length * hope
    return worth


@cache
def chances_of_any(hidden: int, hand: int) -> list[float]:
    """Return the chance that a hand drawn from the hidden cards holds one of no copies, of one, and so on."""
    return [1 - comb(hidden - copies, hand) / comb(hidden, hand) for copies in range(min(hidden, 4) + 1)]


def choose(ask: Ask[SkopaView]) -> str:
    view = ask.view
    rules = ask.rules
    worth = worth_with_napola(view.piles) if rules["napola"] else WORTH
    table = view.table
    unseen = [0] + [4] * 10
    for cards in (view.hand, table, *view.piles):
        for card in cards:
            unseen[VALUE[card]] -= 1
    hidden = sum(unseen)
    # The next player holds as many cards as we do, unless we are the dealer and so play last.
    next_hand = len(view.hand)
    if ask.seat == view.dealer:
        next_hand = next_hand - 1 or rules["hand_size"]
    chances = chances_of_any(hidden, min(next_hand, hidden))

    def chance_taken(total: int) -> float:
        """Return the chance that the next player holds the card that takes cards of this total."""
        value = 15 - total if rules["fifteen"] else total
        return chances[unseen[value]] if 0 < value <= 10 else 0

    at_risk = {card: worth[card] * chance_taken(VALUE[card]) for card in table + view.hand}

    def merit(text: str) -> float:
        move = SkopaMove.parse(text)
        left = [other for other in table if other not in move.taken] if move.taken else [*table, move.card]
        gain = worth[move.card] + sum(map(worth.__getitem__, move.taken)) if move.taken else 0
        if not left:
            by_privilege = rules["ace_takes_all"] and VALUE[move.card] == 1 != VALUE[move.taken[0]]
            return gain + (rules["ace_sweeps"] if by_privilege else 1)
        sweep_risk = chance_taken(sum(map(VALUE.__getitem__, left)))
        exposed = sum(map(at_risk.__getitem__, left))
        if rules["ace_takes_all"] and all(VALUE[other] > 1 for other in left):
            sweep_risk += chances[unseen[1]] * rules["ace_sweeps"]
            exposed += chances[unseen[1]] * sum(worth[other] for other in left)
        return gain - HABITS["risk"] * sweep_risk - HABITS["table"] * exposed

    return max(ask.legal, key=merit)


if __name__ == "__main__":
    serve(choose, games=["skopa"], on_hello=greet)
