"""Twins, which spare a common opponent the requests that it has answered already.

Bots 0 and 1 each play the same side of the same cards against one opponent. Bot 0's match is played first, and leads.
Bot 1's is its twin, and copies the opponent's moves from it for as long as the two matches agree.
"""

from collections import defaultdict
from collections.abc import Sequence

from arena.games.dealer import Dealer
from arena.games.rules import Game
from arena.referee.branching.findings import Obstacles
from arena.referee.branching.followers import Follower
from arena.referee.branching.lines import BranchContext
from arena.referee.live_match import LiveMatch
from arena.referee.pool import BotPool
from arena.referee.referee import Referee
from arena.referee.setup import Seating, Setup

SECOND = 1


class Twin(LiveMatch):
    """A match of bot 1. It pauses before it begins, and again when its opponent must first be asked."""

    def __init__(self, game: Game, setup: Setup, dealer: Dealer, seed: int, number: int) -> None:
        super().__init__(game, setup, dealer, seed, number)
        self.is_paused = True
        self._lead: LiveMatch | None = None
        self._has_diverged = False

    def resume(self, lead: LiveMatch | None) -> None:
        """Go on by copying from a `lead`, or else as an ordinary match."""
        self.is_paused = False
        self._lead = lead

    def queue_next_request(self) -> None:
        while not self.is_paused and self.advance():
            seat = self.seats[self.state.turn]
            if self._lead is None or seat.bot == SECOND:
                self.ask(seat)
                return
            if self._has_diverged:
                self.is_paused = True
                return
            deal = self._lead.deals[self.state.deals - 1]
            move = len(self.state.history)
            self.keep_stats(deal.stats.get(move))
            super().play(deal.choices[move], deal.notes.get(move, ""))

    def play(self, choice: int, note: str = "") -> None:
        if self._lead and not self._has_diverged:
            self._has_diverged = choice != self._lead.deals[self.state.deals - 1].choices[len(self.state.history)]
        super().play(choice, note)


class _CatchUp(Follower):
    """A follower that sends the opponent in a paused twin all the requests that it was spared, in case it remembers."""

    def __init__(self, context: BranchContext, twin: Twin) -> None:
        super().__init__(context, twin, "", (twin.state.deals - 1, len(twin.state.history) - 1))
        self.has_changed_its_mind = False

    def play(self, choice: int, note: str = "") -> None:
        self.has_changed_its_mind |= choice != self.played()
        super().play(choice)


def match_type(seating: Seating) -> type[LiveMatch]:
    return Twin if SECOND in seating.bots else LiveMatch


def play_twins(
    referee: Referee, aside: BranchContext, pool: BotPool, matches: Sequence[LiveMatch], opponent: int
) -> dict[int, Obstacles]:
    """Play the twins among a referee's matches, whose leads are over. Return the blocks' obstacles, by their numbers.

    An obstacle is a sign that asking the opponent for every move might have given another result.
    """
    leads = [match for match in matches if not isinstance(match, Twin)]
    twins = [match for match in matches if isinstance(match, Twin)]
    # Notices and a time bank need every request of a match.
    can_share = not pool.wants.get(opponent) and not aside.setup.bank_ms_of(opponent)
    for lead, twin in zip(leads, twins, strict=True):
        twin.resume(lead if can_share else None)
    referee.play_out(twins)
    diverged = [twin for twin in twins if twin.is_paused]
    may_remember = aside.setup.bots[opponent].kind != "bundled"
    catch_ups = _catch_up(aside, pool, diverged) if may_remember else []
    for twin in diverged:
        twin.resume(None)
    referee.play_out(diverged)

    obstacles = defaultdict[int, Obstacles](Obstacles)
    for match in (*matches, *catch_ups) if can_share else ():
        # A copied move cannot fault, so an opponent that faults by chance would do so less often against bot 1.
        if any(charge.bot == opponent for charge in match.charges):
            obstacles[match.dealer.block] |= Obstacles(faulty=frozenset([opponent]))
    for match in catch_ups:
        if match.has_changed_its_mind:
            obstacles[match.dealer.block] |= Obstacles(remembering=frozenset([opponent]))
    return dict(obstacles)


def _catch_up(context: BranchContext, pool: BotPool, twins: Sequence[Twin]) -> list[_CatchUp]:
    catch_ups = [_CatchUp(context, twin) for twin in twins]
    for twin, catch_up in zip(twins, catch_ups, strict=True):
        catch_up.seat({seat: slot for seat, slot in enumerate(twin.slots) if slot.bot != SECOND}, pool)
    context.referee.play_out(catch_ups)
    for twin, catch_up in zip(twins, catch_ups, strict=True):
        for seat, asked in zip(twin.seats, catch_up.seats, strict=True):
            seat.decisions += asked.decisions
            seat.thinking += asked.thinking
            seat.slowest = max(seat.slowest, asked.slowest)
    return catch_ups
