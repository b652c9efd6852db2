# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The solver finds the exact result of Preferans play with open hands. solver.pxd gives the C types.

It repeats a null-window search for "the declarer takes at least n tricks" around a guess, and keeps the bounds in a
transposition table, as MTD(f) does: Plaat, Schaeffer, Pijls and de Bruin, "Best-First Fixed-Depth Minimax Algorithms"
(1996). The move ordering is our own heuristic, with killer moves for the leads.

Inside, the declarer is seat 0. He wants tricks, or in betl wants none, and the defenders want the opposite together.
If one of them sits out, the other is seat 1, and seat 2 has no cards.

Each `_search` method says whether the declarer takes at least `need` of the `left` tricks. Within a trick, `played` is
its number of cards, `led` its first card, and `best` the card with which the seat `winner` is winning it.
"""

from array import array
from collections.abc import Sequence

from arena.games import bits
from arena.games.preferans.rules import kernel

TABLE_BITS = 17
HASH_MULTIPLIER = 0x9E3779B97F4A7C15
WORD = 0xFFFFFFFFFFFFFFFF


class Solver:
    """An exact solver for the card play of Preferans with open hands (a double-dummy solver).

    Call `place`, and then ask about that position. Keep one solver for all your positions: its transposition table
    holds for any deal, so it gets faster with use.
    """

    def __init__(self) -> None:
        self.table = array("Q", bytes(16 << TABLE_BITS))  # Each key is followed by its position's bounds.
        # The tables below are indexed by two holdings in one suit, as mine << 8 | theirs.
        self.digits = array("H", bytes(2 << 16))
        """The cards of both as a number in base 3, from the top: 1 for each of mine, and 0 for each of theirs."""
        self.sure_tricks = array("B", bytes(1 << 16))
        """The tricks that mine win as trumps, however they are played."""
        self.top_tricks = array("B", bytes(1 << 16))
        """The number of mine that are above all of theirs."""
        self.can_duck = array("B", bytes(1 << 16))
        """Whether I can play under every card that they lead."""
        self.length = [bits.count(holding) for holding in range(256)]
        for mine in range(256):
            theirs = 255 ^ mine
            while True:
                self._tabulate(mine, theirs)
                if not theirs:
                    break
                theirs = (theirs - 1) & ~mine
        self.hands = [0, 0, 0]
        self.killers = [0] * 33
        self.order = [0] * 330
        self.won = [0, 0, 0]
        self.patience = 1 << 62
        """How many more tricks it may search. After that it guesses. There is no limit until you set one."""

    def _tabulate(self, mine: int, theirs: int) -> None:
        digits = sure_tricks = top_tricks = higher = 0
        for rank in range(7, -1, -1):
            if mine >> rank & 1:
                digits = 3 * digits + 1
                top_tricks += not theirs >> rank
                sure_tricks += not higher  # Each higher card of theirs beats at most one of mine.
                higher = max(higher - 1, 0)
            elif theirs >> rank & 1:
                digits *= 3
                higher += 1
        under = 0
        can_duck = 1
        for rank in range(8):
            under += (mine >> rank & 1) - (theirs >> rank & 1)
            if under < 0 and mine >> rank:
                can_duck = 0
        index = mine << 8 | theirs
        self.digits[index] = digits
        self.sure_tricks[index] = sure_tricks
        self.top_tricks[index] = top_tricks
        self.can_duck[index] = can_duck

    def place(
        self,
        hands: list[int],
        declarer: int,
        leader: int,
        trump: int,
        betl: bool,
        trick: list[int],
        playing: Sequence[int] = (0, 1, 2),
    ) -> None:
        """Set the position.

        `hands` holds a mask for each seat, and `trump` comes from `trump_of`. `trick` holds the cards already on the
        table, of which `leader` played the first. If a defender sits out, `playing` names the other two seats.
        """
        self.last = len(playing) - 1
        self.seats = [declarer, (declarer + 1) % 3, (declarer + 2) % 3]
        if self.seats[1] not in playing:
            self.seats[1], self.seats[2] = self.seats[2], self.seats[1]
        for seat in range(3):
            self.hands[seat] = hands[self.seats[seat]] if seat <= self.last else 0
            if self.seats[seat] == leader:
                self.turn = self.winner = seat
        self.trump = trump
        self.betl = betl
        self.played = len(trick)
        self.led = self.best = -1
        for card in trick:
            if self.led < 0:
                self.led = self.best = card
            elif kernel.beats(card, self.best, trump):
                self.best = card
                self.winner = self.turn
            self.turn = self._following(self.turn)
        self.left = bits.count(self.hands[self.turn])

    def _following(self, seat: int) -> int:
        return seat + 1 if seat < self.last else 0

    def tricks(self, most: int = 10) -> int:
        """Return how many of the remaining tricks the declarer takes, this one included. Counting stops at `most`."""
        return self._mtd(-1, 0 if self.betl else self.left * 2 // 3, most) if self.left else 0

    def values(self, most: int = 10) -> dict[int, int]:
        """Return for each legal card what `tricks` would count if that card were played."""
        values = {}
        legal = kernel.playable(self.hands[self.turn], self.led, self.trump)
        distinct = self._distinct(legal, self.best)
        guess = self.tricks(most)
        while legal:
            card = bits.highest(legal)
            legal ^= bits.bit(card)
            if distinct >> card & 1:
                guess = self._mtd(card, guess, most)
            values[card] = guess
        return values

    def rough_tricks(self, card: int) -> list[int]:
        """Return each seat's tricks in one quick game, in which all play what looks best without searching.

        The seat to move plays `card`, or chooses for itself if that is -1.
        """
        saved = [self.hands[0], self.hands[1], self.hands[2]]
        self.won = [0, 0, 0]
        seat = self.turn
        played = self.played
        led = self.led
        best = self.best
        winner = self.winner
        left = self.left
        while left:
            if card < 0:
                card = self._select_best(0, self._list_moves(0, seat, played, led, best, winner, -1))
            self.hands[seat] ^= bits.bit(card)
            if not played or kernel.beats(card, best, self.trump):
                best = card
                winner = seat
            led = led if played else card
            seat = self._following(seat)
            played += 1
            card = -1
            if played > self.last:
                self.won[self.seats[winner]] += 1
                seat = winner
                played = 0
                led = -1
                best = -1
                left -= 1
        self.hands = saved
        return [self.won[0], self.won[1], self.won[2]]

    def _mtd(self, card: int, guess: int, most: int) -> int:
        """Return the declarer's tricks after `card` (-1 for none), by null-window searches that begin at `guess`."""
        low = 0
        high = min(self.left, most)
        while low < high:
            need = min(max(guess, low + 1), high)
            if card >= 0:
                reached = self._search_card(
                    card, self.turn, self.played, self.led, self.best, self.winner, need, self.left
                )
            elif self.played:
                reached = self._search_turn(self.turn, self.played, self.led, self.best, self.winner, need, self.left)
            else:
                reached = self._search_trick(self.turn, need, self.left)
            if reached:
                low = need
            else:
                high = need - 1
        return low

    def _search_trick(self, leader: int, need: int, left: int) -> bool:
        """Search from the start of a trick, where the quick bounds and the transposition table apply."""
        if need <= 0 or need > left:
            return need <= 0
        if left == 1:
            return self._wins_last_trick(leader)
        if self.betl:
            if leader and self._ducks_everything():
                return False
        elif self._quick_tricks(0, leader) >= need:
            return True
        elif max(self._quick_tricks(1, leader), self._quick_tricks(2, leader)) > left - need:
            return False

        key = self._key(leader)
        slot = (key * HASH_MULTIPLIER & WORD) >> (64 - TABLE_BITS) << 1
        low = 0
        high = left
        if self.table[slot] == key:
            low = self.table[slot + 1] & 15
            high = self.table[slot + 1] >> 4
            if need <= low or need > high:
                return need <= low
        self.patience -= 1
        if self.patience < 0:
            return not self.betl and 2 * need <= left + 1
        reached = self._search_turn(leader, 0, -1, -1, leader, need, left)
        if self.patience < 0:
            return reached
        self.table[slot] = key
        self.table[slot + 1] = high << 4 | need if reached else (need - 1) << 4 | low
        return reached

    def _search_turn(self, seat: int, played: int, led: int, best: int, winner: int, need: int, left: int) -> bool:
        wanted = (seat == 0) != self.betl
        start = (3 * left + played) * 10
        killer = -1 if played else self.killers[3 * left + seat]
        end = self._list_moves(start, seat, played, led, best, winner, killer)
        for first in range(start, end):
            card = self._select_best(first, end)
            if self._search_card(card, seat, played, led, best, winner, need, left) == wanted:
                if not played:
                    self.killers[3 * left + seat] = card
                return wanted
        return not wanted

    def _search_card(
        self, card: int, seat: int, played: int, led: int, best: int, winner: int, need: int, left: int
    ) -> bool:
        if not played or kernel.beats(card, best, self.trump):
            best = card
            winner = seat
        self.hands[seat] ^= bits.bit(card)
        if played == self.last:
            reached = self._search_trick(winner, need - (winner == 0), left - 1)
        else:
            reached = self._search_turn(
                self._following(seat), played + 1, led if played else card, best, winner, need, left
            )
        self.hands[seat] ^= bits.bit(card)
        return reached

    def _wins_last_trick(self, leader: int) -> bool:
        best = bits.lowest(self.hands[leader])
        winner = leader
        for seat in range(self.last + 1):
            if kernel.beats(bits.lowest(self.hands[seat]), best, self.trump):
                best = bits.lowest(self.hands[seat])
                winner = seat
        return winner == 0

    def _holding(self, seat: int, suit: int) -> int:
        return self.hands[seat] >> 8 * suit & 255

    def _key(self, leader: int) -> int:
        """Return the position's key. Only the order of the unplayed cards matters, and which suit is trumps."""
        codes = [0, 0, 0, 0]
        for suit in range(4):
            first = self._holding(0, suit)
            second = self._holding(1, suit)
            third = self._holding(2, suit)
            # Each card is a digit 1, 2 or 3 for its holder, in base 3.
            codes[suit] = self.digits[(first | second | third) << 8] + self.digits[second << 8 | first | third]
            codes[suit] += 2 * self.digits[third << 8 | first | second]
        if self.trump < 4:
            codes[self.trump] |= 1 << 14
        # A sorting network puts the suits in order, so that positions that differ only by suits share a key.
        one = codes[0]
        two = codes[1]
        three = codes[2]
        four = codes[3]
        one, two, three, four = min(one, two), max(one, two), min(three, four), max(three, four)
        one, three, two, four = min(one, three), max(one, three), min(two, four), max(two, four)
        return (((four << 14 | max(two, three)) << 14 | min(two, three)) << 14 | one) << 3 | leader << 1 | self.betl

    def _quick_tricks(self, seat: int, leader: int) -> int:
        """Count the tricks that a seat's side is sure of through his trumps, and his top cards if he is to lead."""
        one = (seat + 1) % 3
        other = (seat + 2) % 3
        trumps = self._holding(seat, self.trump)
        ones = self._holding(one, self.trump)
        others = self._holding(other, self.trump)
        tricks = self.sure_tricks[trumps << 8 | (self._holding(0, self.trump) if seat else ones | others)]
        if seat != leader:
            return tricks
        if self.top_tricks[trumps << 8 | ones | others] >= max(self.length[ones], self.length[others]):
            ones = others = 0  # He draws their trumps first.
        for suit in range(4):
            if suit != self.trump:
                mine = self._holding(seat, suit)
                first = self._holding(one, suit)
                second = self._holding(other, suit)
                run = self.top_tricks[mine << 8 | first | second]
                if run >= max(self.length[first], self.length[second]):
                    run = self.length[mine]
                tricks += min(run, self.length[first] if ones else 8, self.length[second] if others else 8)
        return tricks

    def _ducks_everything(self) -> bool:
        safe = 1
        for suit in range(4):
            safe &= self.can_duck[self._holding(0, suit) << 8 | self._holding(1, suit) | self._holding(2, suit)]
        return safe != 0

    def _distinct(self, legal: int, best: int) -> int:
        """Keep only the top card of each run with no unplayed card in between, as the others play alike."""
        gone = ~(self.hands[0] | self.hands[1] | self.hands[2] | (bits.bit(best) if best >= 0 else 0)) & 0x7F7F7F7F
        below = legal >> 1 & 0x7F7F7F7F
        equals = below
        while below & gone:
            below = (below & gone) >> 1 & 0x7F7F7F7F
            equals |= below
        return legal & ~equals

    def _list_moves(self, end: int, seat: int, played: int, led: int, best: int, winner: int, killer: int) -> int:
        """Write the moves worth trying into `order` from `end` on, each with its priority, and return the new end.

        A move's priority is a guess at how good it is, and the highest is tried first.
        """
        cards = self._distinct(kernel.playable(self.hands[seat], led, self.trump), best)
        if not cards & (cards - 1):
            self.order[end] = bits.lowest(cards)
            return end + 1
        while cards:
            card = bits.lowest(cards)
            cards &= cards - 1
            if self.betl:
                priority = self._betl_priority(card, seat, played, best, winner)
            elif played:
                priority = self._follow_priority(card, seat, played, led, best, winner)
            else:
                priority = self._lead_priority(card, seat)
            self.order[end] = (500 + priority + (30 if card == killer else 0)) << 5 | card
            end += 1
        return end

    def _select_best(self, first: int, end: int) -> int:
        """Bring the most promising move to the front. Most are never needed, so they are not sorted."""
        for index in range(first + 1, end):
            if self.order[index] > self.order[first]:
                self.order[first], self.order[index] = self.order[index], self.order[first]
        return self.order[first] & 31

    def _lead_priority(self, card: int, seat: int) -> int:
        best = card
        winner = seat
        replies = 0
        other = seat
        for _ in range(self.last):
            other = self._following(other)
            legal = kernel.playable(self.hands[other], card, self.trump)
            replies += bits.count(legal)
            if kernel.beats(bits.highest(legal), best, self.trump):
                best = bits.highest(legal)
                winner = other
        priority = 40 if winner == seat else 45 - (card & 7) if winner and seat else -(card & 7)
        if card >> 3 == self.trump and seat == 0 and self._holding(1, self.trump) | self._holding(2, self.trump):
            priority += 25
        return priority - 3 * replies

    def _follow_priority(self, card: int, seat: int, played: int, led: int, best: int, winner: int) -> int:
        priority = -2 * (card & 7)
        if kernel.beats(card, best, self.trump):
            best = card
            winner = seat
        elif card >> 3 != led >> 3:
            priority += 3 * self.length[self._holding(seat, card >> 3)]
        last = (seat + 1) % 3
        if played < self.last and kernel.beats(
            bits.highest(kernel.playable(self.hands[last], led, self.trump)), best, self.trump
        ):
            winner = last
        return priority + (100 if (winner == 0) == (seat == 0) else 0)

    def _betl_priority(self, card: int, seat: int, played: int, best: int, winner: int) -> int:
        rank = card & 7
        declarers = self._holding(0, card >> 3)
        if not played:
            return (20 if seat and declarers and bits.lowest(declarers) > rank else 0) - rank
        if seat == 0 or winner == 0:
            return (-rank if played == 1 else rank - 20) if kernel.beats(card, best, self.trump) else 20 + rank
        return -rank if played == 1 and seat == 2 and card >> 3 == best >> 3 and declarers else rank
