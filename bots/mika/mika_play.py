"""Mika plays his cards by a club player's rules of thumb."""

from mika_hand import ACE, RANKS, SUITS, TRUMPS, by_suit, rank

from arena.sdk import PreferansView


class Table:
    """A table holds what a seat can work out from its view. Outside cards are those that it has not seen."""

    def __init__(self, view: PreferansView, seat: int, legal: list[str]) -> None:
        self.view = view
        self.seat = seat
        self.legal = sorted(legal, key=rank)
        self.trump = TRUMPS.get(view.contract or "")
        self.hand = by_suit(view.hand)
        self.declaring = seat == view.declarer
        self.voids = view.voids(self.trump)
        seen = {*view.hand, *(view.discard or ()), *(card for _, card in view.cards_played())}
        self.outside = by_suit(name + suit for suit in SUITS for name in RANKS if name + suit not in seen)
        self.enemies = [other for other in view.playing if (other == view.declarer) != self.declaring]

    def is_master(self, card: str) -> bool:
        return rank(card) > max(self.outside[card[1]], default=-1)

    def may_be_trumped(self, suit: str, players: list[int]) -> bool:
        if self.trump in (None, suit) or not self.outside[self.trump or suit]:
            return False
        exhausted = not self.outside[suit]
        return any(
            (exhausted or suit in self.voids[other]) and self.trump not in self.voids[other] for other in players
        )

    def beats(self, card: str, best: str) -> bool:
        return rank(card) > rank(best) if card[1] == best[1] else card[1] == self.trump

    def winning(self) -> tuple[int, str]:
        """Return the seat and the card that are winning the trick so far."""
        (winner, best), *later = self.view.trick
        for seat, card in later:
            if self.beats(card, best):
                winner = seat
                best = card
        return winner, best

    def least_useful(self) -> str:
        def use(card: str) -> tuple[bool, bool, int]:
            suit = self.hand[card[1]]
            higher = sum(other > suit[-1] for other in self.outside[card[1]])
            return self.is_master(card), 0 < higher == len(suit) - 1 and suit[-1] >= ACE - 2, rank(card)

        return min(self.legal, key=use)


def play_card(view: PreferansView, seat: int, legal: list[str]) -> tuple[str, str]:
    table = Table(view, seat, legal)
    if view.contract == "betl":
        return _avoid_tricks(table) if table.declaring else _force_a_trick(table)
    return _follow(table) if view.trick else _lead(table)


def _lead(table: Table) -> tuple[str, str]:
    trumps = [card for card in table.legal if card[1] == table.trump]
    sides = [card for card in table.legal if card[1] != table.trump]
    if table.declaring and trumps and (out := table.outside[trumps[0][1]]):
        if table.is_master(trumps[-1]):
            return trumps[-1], "drawing trumps"
        if len(trumps) > len(out) > 1:
            return trumps[-1] if rank(trumps[-2]) > out[-2] else trumps[0], "driving out their trumps"
    safe = [card for card in sides if not table.may_be_trumped(card[1], table.enemies)]
    if masters := [card for card in safe if table.is_master(card)]:
        return max(masters, key=lambda card: len(table.hand[card[1]])), "cashing a winner"
    if not table.declaring:
        partner = 3 - table.seat - table.enemies[0]
        partners = [partner] if partner in table.view.playing else []
        if ruffs := [card for card in safe if table.may_be_trumped(card[1], partners)]:
            return ruffs[0], "for my partner to trump"
        if trumps and (singles := [card for card in safe if len(table.hand[card[1]]) == 1]):
            return singles[0], "a singleton, to trump later"
    if not sides:
        return trumps[-1] if table.is_master(trumps[-1]) else trumps[0], "only trumps are left"
    longest = max(sides, key=lambda card: len(table.hand[card[1]]))[1]
    suit = [card for card in sides if card[1] == longest]
    in_sequence = len(suit) > 1 and rank(suit[-1]) == rank(suit[-2]) + 1
    return suit[-1] if in_sequence else suit[0], "working on my longest suit"


def _follow(table: Table) -> tuple[str, str]:
    leader, best = table.winning()
    _, first_card = table.view.trick[0]
    led = first_card[1]
    enemy_to_come = len(table.view.trick) + 1 < len(table.view.playing) and (table.seat + 1) % 3 in table.enemies
    higher = [card for card in table.legal if table.beats(card, best)]
    if leader not in table.enemies and (not enemy_to_come or table.is_master(best)):
        # A defender who came needs two tricks of his own, unless he came alone or one of them doubled.
        short = len(table.view.defending) == 2 and table.view.tricks[table.seat] < 2 <= table.view.tricks[leader]
        if short and not table.view.kontra and higher and not enemy_to_come:
            return higher[0], "I still need a trick of my own"
        return table.least_useful(), "my partner has it"
    if not higher:
        return table.least_useful(), "I cannot win it"
    if not enemy_to_come or higher[0][1] != led:
        return higher[0], "the cheapest winner"
    masters = [card for card in higher if table.is_master(card)]
    if masters and not table.may_be_trumped(led, [(table.seat + 1) % 3]):
        return masters[0], "a sure winner"
    return (higher[0], "forcing a high card") if leader in table.enemies else (table.least_useful(), "keeping my cards")


def _danger(table: Table, card: str) -> int:
    """Count the outside cards of the suit below this card, less the seat's own cards below it."""
    under = sum(other < rank(card) for other in table.outside[card[1]])
    return under - sum(own < rank(card) for own in table.hand[card[1]])


def _avoid_tricks(table: Table) -> tuple[str, str]:
    if not table.view.trick:
        beatable = [card for card in table.legal if not table.is_master(card)] or table.legal
        return min(beatable, key=lambda card: (rank(card), len(table.hand[card[1]]))), "somebody must beat this"
    _, best = table.winning()
    if table.legal[0][1] != best[1]:
        return max(table.legal, key=lambda card: (_danger(table, card), rank(card))), "shedding my worst card"
    lower = [card for card in table.legal if rank(card) < rank(best)]
    return (lower[-1], "just under it") if lower else (table.legal[0], "as low as I can")


def _force_a_trick(table: Table) -> tuple[str, str]:
    declarer = table.enemies[0]
    trick = table.view.trick
    if not trick:
        held = [card for card in table.legal if card[1] not in table.voids[declarer] and table.outside[card[1]]]
        return min(held or table.legal, key=lambda card: (_danger(table, card), rank(card))), "low, under the declarer"
    leader, best = table.winning()
    declarer_to_come = all(player != declarer for player, _ in trick)
    if table.legal[0][1] == best[1] and (leader == declarer or declarer_to_come):
        lower = [card for card in table.legal if rank(card) < rank(best)]
        if lower or declarer_to_come:
            return lower[-1] if lower else table.legal[0], "leaving it to the declarer"
    return table.legal[-1], "shedding a high card"
