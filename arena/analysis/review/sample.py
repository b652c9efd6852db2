"""A sample of decisions to be judged, stratified by their kind.

See Neyman, "On the Two Different Aspects of the Representative Method" (1934). How the sample is shared out among the
kinds is our own heuristic.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from random import Random
from typing import NamedTuple

import msgspec

from arena.core import protocol
from arena.core.records import Record
from arena.games.registry import find_game
from arena.games.replayer import replay_record
from arena.games.rules import Game, Rules

ALLOCATION_POWER = 0.7
"""A kind's share of the sample is proportional to its number of decisions raised to this power."""
POOL_FACTOR = 4
"""The number of decisions gathered for each that is judged, so that the rare kinds can get their share."""


class SampledDecision(NamedTuple):
    match: int
    deal: int
    move: int
    seat: int
    view: bytes
    legal: list[str]
    played: str
    record: int
    """The index of its match among the sample's records."""
    deck: int
    """The index of its deck. Decisions that were made on the same deck are not independent."""

    def request(self, seed: int, time_ms: int) -> str:
        fields = self.match, self.deal, self.seat, seed, time_ms, msgspec.Raw(self.view), self.legal, self.played
        return protocol.encode(protocol.JudgeRequest(0, *fields)).decode()


class Stratum(NamedTuple):
    size: int
    """The number of decisions of this kind in the sample's deals, whether chosen or not."""
    chosen: list[SampledDecision]


class DecisionSample(NamedTuple):
    game: Game
    rules: Rules
    records: list[Record]
    deals: list[int]
    """For each deck, the number of times that the bot played it. A deal counts once for each side that it held."""
    strata: list[Stratum]

    @property
    def decisions(self) -> list[SampledDecision]:
        """The chosen decisions of all the strata."""
        return [decision for stratum in self.strata for decision in stratum.chosen]


def draw_sample(records: Iterable[Record], name: str, size: int, rng: Random) -> DecisionSample | None:
    """Draw from whole matches that have the first one's rules. Return None if the bot made no decision."""
    pool: defaultdict[str, list[SampledDecision]] = defaultdict(list)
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
        own_deals = set()
        for step in replay_record(record):
            state = step.match.state
            seat = state.turn
            if step.played is None or step.by_stand_in or (record.seats or [])[seat] != name:
                continue
            deck = decks.setdefault(tuple(record.deals[step.deal].deck or ()), len(decks))
            own_deals.add((step.deal, sides[seat], deck))
            if len(state.legal) > 1:
                view = state.view(seat)
                place = record.match or 0, step.deal, step.move, seat
                legal = list(map(str, state.legal))
                decision = SampledDecision(*place, protocol.encode(view), legal, str(step.played), len(kept), deck)
                pool[judging.kind_of(view, step.played, step.played)].append(decision)
        kept.append(record)
        deals.update(deck for *_, deck in own_deals)
        if sum(map(len, pool.values())) >= POOL_FACTOR * size:
            break
    if not form or not pool:
        return None
    return DecisionSample(*form, kept, [deals[deck] for deck in range(len(decks))], _stratify(pool.values(), size, rng))


def _stratify(pools: Collection[list[SampledDecision]], size: int, rng: Random) -> list[Stratum]:
    """Draw about `size` decisions in all from the pools, one pool for each kind.

    A rare kind gets more than its share, as it may cost as much as a common one. What it cannot fill, the next may.
    """
    strata = []
    weight = sum(len(decisions) ** ALLOCATION_POWER for decisions in pools)
    for decisions in sorted(pools, key=len):
        own_weight = len(decisions) ** ALLOCATION_POWER
        count = min(len(decisions), max(round(size * own_weight / weight), 2))
        strata.append(Stratum(len(decisions), rng.sample(decisions, count)))
        size -= count
        weight -= own_weight
    return strata
