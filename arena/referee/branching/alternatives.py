"""Compare two moves from a position of a recorded match, by playing both out on the true cards with one bot."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.core.records import Record
from arena.games.dealer import Dealer
from arena.games.driver import PlayedDeal
from arena.games.registry import find_game
from arena.games.replayer import replay_record
from arena.games.state import State
from arena.referee.failures import Failure
from arena.referee.live_match import LiveMatch
from arena.referee.pool import BotPool, Slot
from arena.referee.referee import Referee
from arena.referee.setup import Setup


class Alternative(NamedTuple):
    """A move that could have been made `instead` at this move of this deal."""

    deal: int
    move: int
    instead: str


class _Playout(LiveMatch):
    """A playout of the rest of a deal. It stops at a fault."""

    def __init__(self, setup: Setup, dealer: Dealer, seed: int, label: str, state: State) -> None:
        super().__init__(find_game(setup.game), setup, dealer, seed, dealer.block, label)
        self.state = state
        self.deals.append(PlayedDeal(state.dealer, b"", state.history))

    def queue_next_request(self) -> None:
        while not self.between_deals and not self.faults:
            if self.needs_decision:
                self.ask(self.seats[self.state.turn])
                return
            self.play_unasked()


def gains_of(
    setup: Setup, pool: BotPool, seed: int, player: int, matches: Sequence[tuple[Record, Sequence[Alternative]]]
) -> list[float | Failure]:
    """Return what each alternative gains over the move that was made, in points for the side that had the choice.

    If the player faulted in either playout, its failure takes the place of the gain.
    """
    game = find_game(setup.game)
    referee = Referee(setup, pool, seed, None)
    pairs: list[tuple[int, list[_Playout]]] = []
    for record, alternatives in matches:
        dealer = Dealer(game.pack, seed, record.match or 0)
        wanted = {(each.deal, each.move): each.instead for each in alternatives}
        for step in replay_record(record):
            if (instead := wanted.get((step.deal, step.move))) is None:
                continue
            position = step.match.state
            playouts = []
            for variant, move in enumerate((instead, str(step.played))):
                playout = _Playout(setup, dealer, seed, f"/{step.deal}/{step.move}/{variant}", position.copy())
                playout.seats += [referee.seat_for(seat, Slot(player, seat)) for seat in range(position.seats)]
                playout.play(position.legal.index(game.move_type.parse(move)))
                playouts.append(playout)
            pairs.append((step.match.sides[position.turn], playouts))
    referee.play_out(playout for _, playouts in pairs for playout in playouts)
    scoring = game.scoring(setup.rules)
    # A game that is ranked by score can also value what a deal leaves for later, such as a refa.
    points = scoring.prospects if scoring.ranked_by == "score" else scoring.leads
    gains: list[float | Failure] = []
    for side, (other, played) in pairs:
        charges = other.charges + played.charges
        if charges:
            gains.append(charges[0].failure)
        else:
            gains.append(points(other.state)[side] - points(played.state)[side])
    return gains
