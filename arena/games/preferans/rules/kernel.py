# cython: auto_pickle=True
"""The kernel plays Preferans tricks on bit masks. kernel.pxd gives the C types.

Card 8 × suit + rank is that bit of a mask. Suits S, D, H and C are 0 to 3, and a trump of 4 is none.
"""

from arena.games import bits


def suit_cards(suit: int) -> int:
    """Return the mask of a suit. For "no trump" its bits lie above the pack, so no hand has any."""
    return bits.bit(8 * suit) * 255


def cards_of_suits(suits: int) -> int:
    """Return the cards of the suits whose bits are set."""
    cards = 0
    for suit in range(4):
        cards |= suit_cards(suit) if suits >> suit & 1 else 0
    return cards


def shown_voids(led: int, card: int, trump: int) -> int:
    """Return a bit for each suit that a seat has shown it lacks, by playing `card` to the card `led`."""
    if card >> 3 == led >> 3:
        return 0
    return (1 << (led >> 3) | (0 if card >> 3 == trump else 1 << trump)) & 15


def playable(hand: int, led: int, trump: int) -> int:
    """Return the cards of a hand that may follow the card `led`, or all of them if `led` is -1."""
    if led < 0:
        return hand
    return hand & suit_cards(led >> 3) or hand & suit_cards(trump) or hand


def beats(card: int, best: int, trump: int) -> bool:
    """Say whether a card beats the best one so far in a trick."""
    return card > best if card >> 3 == best >> 3 else card >> 3 == trump


class Tricks:
    """The tricks of one contract are played card by card, from the first lead to the end."""

    def __init__(
        self, hands: list[int], leader: int, trump: int, betl_declarer: int, absent: int, stops_against: int
    ) -> None:
        """Begin the play. Each of the last three is a seat, or -1.

        The first trick of `betl_declarer` stops the play, and so does the fifth that the others take from
        `stops_against`. The seat that is `absent` plays no cards.
        """
        self.hands = [hands[0], hands[1], hands[2]]
        self.won = [0, 0, 0]
        self.trump = trump
        self.betl_declarer = betl_declarer
        self.absent = absent
        self.stops_against = stops_against
        self.turn = leader
        self.in_trick = 0
        self.led = self.best = self.winner = -1
        self.left = bits.count(self.hands[leader])
        self.over = False

    def legal(self) -> int:
        return playable(self.hands[self.turn], self.led, self.trump)

    def play(self, card: int) -> None:
        self.hands[self.turn] ^= bits.bit(card)
        if self.in_trick == 0:
            self.led = card
        if self.in_trick == 0 or beats(card, self.best, self.trump):
            self.best = card
            self.winner = self.turn
        self.in_trick += 1
        if self.in_trick < (3 if self.absent < 0 else 2):
            self.turn = (self.turn + (2 if (self.turn + 1) % 3 == self.absent else 1)) % 3
            return
        self.won[self.winner] += 1
        self.turn = self.winner
        self.in_trick = 0
        self.led = -1
        self.left -= 1
        self.over = not self.left or self.winner == self.betl_declarer
        if self.stops_against >= 0 and self.won[0] + self.won[1] + self.won[2] - self.won[self.stops_against] == 5:
            self.over = True

    def copy(self) -> "Tricks":
        duplicate = Tricks.__new__(Tricks)
        duplicate.hands = [self.hands[0], self.hands[1], self.hands[2]]
        duplicate.turn = self.turn
        duplicate.trump = self.trump
        duplicate.betl_declarer = self.betl_declarer
        duplicate.absent = self.absent
        duplicate.stops_against = self.stops_against
        duplicate.won = [self.won[0], self.won[1], self.won[2]]
        duplicate.in_trick = self.in_trick
        duplicate.left = self.left
        duplicate.over = self.over
        duplicate.led = self.led
        duplicate.best = self.best
        duplicate.winner = self.winner
        return duplicate
