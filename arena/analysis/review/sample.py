"""The decisions to be judged are a sample that is stratified by their kind.

See Neyman, "On the Two Different Aspects of the Representative Method" (1934). How the sample is shared out among the
kinds is our own heuristic.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

import msgspec

from arena.core import protocol
from arena.core.records import Record
from arena.games.registry import find_game
from arena.games.replayer import replay_record
from arena.games.rules import Game, Rules

EVENNESS = 0.7
"""A kind's share of the sample goes by its number of decisions to this power."""
POOL_FACTOR = 4
"""This many decisions are gathered for each that is judged, so that the rare kinds can get their share."""


class Decision(NamedTuple):
    match: int
    deal: int
    move: int
    seat: int
    view: bytes
    legal: list[str]
    played: str
    record: int
    """Its match has this place among the sample's records."""
    cards: int
    """All decisions that were made on the same deck share this number, and are not independent."""

    def request(self, seed: int, time_ms: int) -> str:
        fields = self.match, self.deal, self.seat, seed, time_ms, msgspec.Raw(self.view), self.legal, self.played
        return protocol.encode(protocol.JudgeRequest(0, *fields)).decode()


class Stratum(NamedTuple):
    size: int
    """The sample's deals hold this many decisions of the stratum's kind."""
    chosen: list[Decision]


class DecisionSample(NamedTuple):
    game: Game
    rules: Rules
    records: list[Record]
    deals: list[int]
    """By `cards`, the bot played each deck this many times. A deal is counted once for each side that it held."""
    strata: list[Stratum]


def draw_sample(records: Iterable[Record], name: str, size: int, chance: Random) -> DecisionSample | None:
    """Draw from whole matches that have the first one's rules. Return None if the bot made no decision."""
    pool: defaultdict[str, list[Decision]] = defaultdict(list)
    form: tuple[Game, Rules] | None = None
    kept: list[Record] = []
    decks: dict[tuple[str, ...], int] = {}
    deals: Counter[int] = Counter()
    for record in records:
        game = find_game(record.game)
        form = form or (game, game.rules(record.rules))
        if form != (game, game.rules(record.rules)):
            continue
        sides = game.sides(form[1])
        judging = game.judging(form[1])
        judged = set()
        for step in replay_record(record):
            state = step.match.state
            seat = step.match.state.turn
            if step.played is None or step.by_stand_in or (record.seats or [])[seat] != name:
                continue
            cards = decks.setdefault(tuple(record.deals[step.deal].deck or ()), len(decks))
            judged.add((step.deal, sides[seat], cards))
            if len(state.legal) > 1:
                view = state.view(seat)
                place = record.match or 0, step.deal, step.move, seat
                legal = list(map(str, state.legal))
                decision = Decision(*place, protocol.encode(view), legal, str(step.played), len(kept), cards)
                pool[judging.kind_of(view, step.played, step.played)].append(decision)
        kept.append(record)
        deals.update(cards for *_, cards in judged)
        if sum(map(len, pool.values())) >= POOL_FACTOR * size:
            break
    if not form or not pool:
        return None
    # A rare kind gets more than its share, as it may cost as much as a common one. What it cannot fill, the next may.
    strata = []
    weight = sum(len(decisions) ** EVENNESS for decisions in pool.values())
    for decisions in sorted(pool.values(), key=len):
        share = min(len(decisions), max(round(size * len(decisions) ** EVENNESS / weight), 2))
        strata.append(Stratum(len(decisions), chance.sample(decisions, share)))
        size = size - share
        weight = weight - len(decisions) ** EVENNESS
    return DecisionSample(*form, kept, [deals[cards] for cards in range(len(decks))], strata)
