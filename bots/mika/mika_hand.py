"""Mika's hand evaluation, by heuristics of our own. A suit is a sorted tuple of ranks, from 0 (seven) to 7 (ace)."""

from collections.abc import Iterable
from functools import cache

SUITS = "SDHC"
RANKS = "789TJQKA"
JACK = 4
QUEEN = 5
KING = 6
ACE = 7
CONTRACTS = {"spades": 2, "diamonds": 3, "hearts": 4, "clubs": 5, "betl": 6, "sans": 7}
TRUMPS = dict(zip(CONTRACTS, SUITS, strict=False))

Suit = tuple[int, ...]
Hand = dict[str, Suit]


def rank(card: str) -> int:
    return RANKS.index(card[0])


def by_suit(cards: Iterable[str]) -> Hand:
    suits: dict[str, list[int]] = {suit: [] for suit in SUITS}
    for card in cards:
        suits[card[1]].append(rank(card))
    return {suit: tuple(sorted(ranks)) for suit, ranks in suits.items()}


@cache
def win_probabilities(suit: Suit) -> tuple[float, ...]:
    """Return each card's probability of taking a trick if nobody trumps, from the top card down."""
    probabilities = []
    outside = 8 - len(suit)
    for place, card in enumerate(reversed(suit)):
        higher = ACE - card - place  # The cards above this one that others hold.
        if higher == 0:
            probabilities.append(1.0)
        elif place + 1 > outside:
            probabilities.append(0.95)
        elif len(suit) > 3 and place >= 2:  # A low card of a long suit wins once the others have run out.
            third_card, later_cards = {4: (0.25, 0.6), 5: (0.5, 0.85)}.get(len(suit), (0.9, 0.9))
            probabilities.append(third_card if place == 2 else later_cards)
        else:
            guards = len(suit) - place - 1
            probabilities.append(0.05 if guards < higher else {1: 0.65, 2: 0.35}.get(higher, 0.1))
    return tuple(probabilities)


@cache
def side_tricks(suit: Suit, discounts: tuple[float, ...]) -> float:
    """Return the likely tricks of a suit that is not trumps. Later rounds are discounted, as more are trumped."""
    return sum(
        probability * discount for probability, discount in zip(win_probabilities(suit), discounts, strict=False)
    )


@cache
def tricks_by_contract(name: str, suit: Suit) -> tuple[float, ...]:
    """Return what one suit adds to the declarer's tricks in each contract, in the order of CONTRACTS.

    Betl is put on the same scale, where six just makes a contract.
    """
    sure = sum(win_probabilities(suit))
    as_trumps = sure + {4: 0.3, 5: 0.2}.get(len(suit), 0) - 1.2 * (len(suit) < 4)
    as_side = side_tricks(suit, (0.95, 0.9, 0.75, 0.7, 0.7))
    in_betl = 1.7 - 2 * betl_danger(suit)
    in_sans = sure - 0.9 * (sure < 0.6)
    return *(as_trumps if trump == name else as_side for trump in SUITS), in_betl, in_sans


def declarer_tricks(hand: Hand) -> list[float]:
    """Return the hand's likely tricks in each contract, in the order of CONTRACTS."""
    by_suit_and_contract = [tricks_by_contract(name, suit) for name, suit in hand.items()]
    return list(map(sum, zip(*by_suit_and_contract, strict=True)))


def defence_tricks(hand: Hand, contract: str) -> float:
    trump = TRUMPS.get(contract)
    if trump is None:
        return sum(side_tricks(suit, (1, 0.8, 0.4)) for suit in hand.values())
    sides = [suit for name, suit in hand.items() if name != trump]
    tricks = sum(side_tricks(suit, (0.9, 0.55, 0.15) if len(suit) < 5 else (0.6, 0.2)) for suit in sides)
    ruffs = min(len(hand[trump]), sum(max(2 - len(suit), 0) for suit in sides))
    return tricks + sum(win_probabilities(hand[trump])) + 0.4 * ruffs + 0.4 * (len(hand[trump]) >= 3)


@cache
def betl_danger(suit: Suit) -> float:
    """Return how likely a suit is to force a trick on the declarer of betl, or 0 if it is safe.

    A suit is safe when its nth lowest card has at most n - 1 outside cards below it, as in 7 9 J K.
    """
    excess = [card - 2 * place for place, card in enumerate(suit)]
    return sum(min(0.15 + 0.17 * over, 1) for over in excess if over > 0)
