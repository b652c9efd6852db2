"""The auction decides who declares, and the lowest contract that he may name."""

from functools import cache
from typing import NamedTuple

from arena.games.preferans.cards import BETL, HIGHEST_BID, LOWEST_BID
from arena.games.preferans.moves import BIDS, HOLDS, IGRA, IGRE, PASS, PreferansMove


class Auction(NamedTuple):
    """An auction is a value that each move replaces. It knows a bidder by his place after the dealer, 0 to 2."""

    place: int = 0
    """The bidder at this place speaks next."""
    bid: int = 0
    holder: int | None = None
    passed: frozenset[int] = frozenset()
    igra_turns: int = 0
    """So many bidders may yet offer igra. Under that rule each may, on his first turn."""

    @property
    def over(self) -> bool:
        return len(self.passed) == (3 if self.holder is None else 2)

    @cache  # noqa: B019 - there are few auctions, and they are values.
    def legal(self) -> tuple[PreferansMove, ...]:
        igre = (IGRA, IGRE[BETL], IGRE[HIGHEST_BID]) if self.igra_turns else ()
        if self.holder is None:
            return PASS, BIDS[LOWEST_BID], *igre
        if self.place < self.holder:
            return PASS, HOLDS[self.bid]
        return (PASS, BIDS[self.bid + 1], *igre) if self.bid < HIGHEST_BID else (PASS,)

    @cache  # noqa: B019
    def after(self, move: PreferansMove) -> "Auction | IgraAuction":
        if move.kind == "igra":
            return IgraAuction(self.place, self.bid).after(move)
        if move.kind == "pass":
            bid, holder, passed = self.bid, self.holder, self.passed | {self.place}
        else:
            bid, holder, passed = move.number, self.place, self.passed
        place = (self.place + 1) % 3
        if place in passed:
            place = (place + 1) % 3
        return Auction(place, bid, holder, passed, max(self.igra_turns - 1, 0))


class IgraAuction(NamedTuple):
    """The first offer of igra ends the bidding of numbers. The round is finished, and then the suits are named."""

    place: int
    bid: int
    holder: int | None = None
    contract: int = 0
    """The holder has named this contract, the highest so far."""
    to_name: tuple[int, ...] = ()
    """The bidders at these places have said a plain igra, and have yet to name its suit."""
    naming: bool = False

    @property
    def over(self) -> bool:
        return self.naming and not self.to_name

    def legal(self) -> tuple[PreferansMove, ...]:
        among = range(LOWEST_BID, BETL) if self.naming else (BETL, HIGHEST_BID)
        higher = [IGRE[number] for number in among if number > self.contract]
        if self.contract:
            return PASS, *higher
        return tuple(higher) if self.naming else (PASS, IGRA, *higher)

    def after(self, move: PreferansMove) -> "IgraAuction":
        holder, contract = (self.place, move.number) if move.number else (self.holder, self.contract)
        if self.naming:
            to_name = self.to_name[1:]
        else:
            to_name = () if contract else (*self.to_name, self.place) if move == IGRA else self.to_name
            if self.place < 2:
                return IgraAuction(self.place + 1, self.bid, holder, contract, to_name)
        return IgraAuction(to_name[0] if to_name else self.place, self.bid, holder, contract, to_name, naming=True)
