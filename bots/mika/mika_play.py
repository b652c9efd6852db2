"""Mika's card play, by a club player's rules of thumb."""

from mika_hand import ACE, RANKS, SUITS, TRUMPS, by_suit, rank

from arena.sdk import PreferansView


class Knowledge:
    """What a seat can work out from its view. The `outside` cards are those that it has not seen."""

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
        self.opponents = [other for other in view.playing if (other == view.declarer) != self.declaring]

    def is_master(self, card: str) -> bool:
        """Say whether no unseen card of its suit is higher."""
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
        """Return the card to throw away: the lowest that is neither a master nor needed to guard an honour."""

        def use(card: str) -> tuple[bool, bool, int]:
            suit = self.hand[card[1]]
            higher = sum(other > suit[-1] for other in self.outside[card[1]])
            guards_an_honour = 0 < higher == len(suit) - 1 and suit[-1] >= ACE - 2
            return self.is_master(card), guards_an_honour, rank(card)

        return min(self.legal, key=use)


def play_card(view: PreferansView, seat: int, legal: list[str]) -> tuple[str, str]:
    known = Knowledge(view, seat, legal)
    if view.contract == "betl":
        return _avoid_tricks(known) if known.declaring else _force_a_trick(known)
    return _follow(known) if view.trick else _lead(known)


def _lead(known: Knowledge) -> tuple[str, str]:
    trumps = [card for card in known.legal if card[1] == known.trump]
    sides = [card for card in known.legal if card[1] != known.trump]
    if known.declaring and trumps and (out := known.outside[trumps[0][1]]):
        if known.is_master(trumps[-1]):
            return trumps[-1], "drawing trumps"
        if len(trumps) > len(out) > 1:
            return trumps[-1] if rank(trumps[-2]) > out[-2] else trumps[0], "driving out their trumps"
    safe = [card for card in sides if not known.may_be_trumped(card[1], known.opponents)]
    if masters := [card for card in safe if known.is_master(card)]:
        return max(masters, key=lambda card: len(known.hand[card[1]])), "cashing a winner"
    if not known.declaring:
        partner = 3 - known.seat - known.opponents[0]
        partners = [partner] if partner in known.view.playing else []
        if ruffs := [card for card in safe if known.may_be_trumped(card[1], partners)]:
            return ruffs[0], "for my partner to trump"
        if trumps and (singles := [card for card in safe if len(known.hand[card[1]]) == 1]):
            return singles[0], "a singleton, to trump later"
    if not sides:
        return trumps[-1] if known.is_master(trumps[-1]) else trumps[0], "only trumps are left"
    longest = max(sides, key=lambda card: len(known.hand[card[1]]))[1]
    suit = [card for card in sides if card[1] == longest]
    in_sequence = len(suit) > 1 and rank(suit[-1]) == rank(suit[-2]) + 1
    return suit[-1] if in_sequence else suit[0], "working on my longest suit"


def _follow(known: Knowledge) -> tuple[str, str]:
    winner, best = known.winning()
    _, first_card = known.view.trick[0]
    led = first_card[1]
    opponent_to_play = len(known.view.trick) + 1 < len(known.view.playing) and (known.seat + 1) % 3 in known.opponents
    higher = [card for card in known.legal if known.beats(card, best)]
    if winner not in known.opponents and (not opponent_to_play or known.is_master(best)):
        # A defender who came needs two tricks of his own, unless he came alone or one of them doubled.
        short = len(known.view.defending) == 2 and known.view.tricks[known.seat] < 2 <= known.view.tricks[winner]
        if short and not known.view.kontra and higher and not opponent_to_play:
            return higher[0], "I still need a trick of my own"
        return known.least_useful(), "my partner has it"
    if not higher:
        return known.least_useful(), "I cannot win it"
    if not opponent_to_play or higher[0][1] != led:
        return higher[0], "the cheapest winner"
    masters = [card for card in higher if known.is_master(card)]
    if masters and not known.may_be_trumped(led, [(known.seat + 1) % 3]):
        return masters[0], "a sure winner"
    if winner in known.opponents:
        return higher[0], "forcing a high card"
    return known.least_useful(), "keeping my cards"


def _danger(known: Knowledge, card: str) -> int:
    """Count the outside cards of the suit below this card, less the seat's own cards below it."""
    under = sum(other < rank(card) for other in known.outside[card[1]])
    return under - sum(own < rank(card) for own in known.hand[card[1]])


def _avoid_tricks(known: Knowledge) -> tuple[str, str]:
    if not known.view.trick:
        beatable = [card for card in known.legal if not known.is_master(card)] or known.legal
        return min(beatable, key=lambda card: (rank(card), len(known.hand[card[1]]))), "somebody must beat this"
    _, best = known.winning()
    if known.legal[0][1] != best[1]:
        return max(known.legal, key=lambda card: (_danger(known, card), rank(card))), "shedding my worst card"
    lower = [card for card in known.legal if rank(card) < rank(best)]
    return (lower[-1], "just under it") if lower else (known.legal[0], "as low as I can")


def _force_a_trick(known: Knowledge) -> tuple[str, str]:
    declarer = known.opponents[0]
    trick = known.view.trick
    if not trick:
        held = [card for card in known.legal if card[1] not in known.voids[declarer] and known.outside[card[1]]]
        return min(held or known.legal, key=lambda card: (_danger(known, card), rank(card))), "low, under the declarer"
    winner, best = known.winning()
    declarer_to_come = all(player != declarer for player, _ in trick)
    if known.legal[0][1] == best[1] and (winner == declarer or declarer_to_come):
        lower = [card for card in known.legal if rank(card) < rank(best)]
        if lower or declarer_to_come:
            return lower[-1] if lower else known.legal[0], "leaving it to the declarer"
    return known.legal[-1], "shedding a high card"
