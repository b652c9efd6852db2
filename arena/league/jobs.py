"""A league's jobs: a newcomer's placement matches, and further matches wherever the ranking is least certain."""

import secrets
from collections.abc import Callable, Sequence
from math import ceil, inf
from random import Random

import numpy as np

from arena.league import ladder
from arena.league.matchmaker import Matchmaker
from arena.league.recorder import Recorder
from arena.referee.check.scenarios import new_match
from arena.tournament.executors.sharing import Account
from arena.tournament.executors.tasks import Batch, BatchResult
from arena.tournament.jobs import Job
from arena.tournament.schedule.queue import TableBlocks
from arena.tournament.schedule.seatings import Table
from arena.tournament.settings import Settings
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import BlockRows
from arena.tournament.watcher import Watcher

BLOCKS_WITH_EACH_ANCHOR = 5
MIN_BATCH_BLOCKS = 2
QUICK_SECONDS = 0.02
"""The time for a decision up to which a bot counts as quick."""
REFEREE_SECONDS = 0.00002
"""About what a decision costs besides the bot's own thinking."""
MAX_OPPONENTS = 12
"""The number of entries that a placement chooses its opponents from, besides the anchors. Each is started first."""


class LeagueJob(Job):
    """A job that plays up to `matches` league matches. With an `account`, it shares the machine with other jobs."""

    isolated = True
    more_log = "To keep more, use `arena league set --log-mb`."
    _batch_divisor = 3
    """A batch grows with the blocks that its least known bot has played, divided by this."""

    def __init__(
        self, league: RunReader, settings: Settings, matches: int, watcher: Watcher, account: Account | None = None
    ) -> None:
        super().__init__(league, settings)
        self.recorder = Recorder(league, watcher)
        self.is_wanted: Callable[[], bool] = lambda: True
        """Once this returns False, the job finishes the batches that it has begun, and no more."""
        self.account = account
        self._league = league
        self._matchmaker = Matchmaker(league, settings)
        self._budget = league.shape.blocks_for(matches)
        # The seed is never stored, so that no copy of the league, and no earlier state of it, can deal these cards.
        self.deck_seed = secrets.randbits(128)
        self._in_play: list[TableBlocks] = []
        # Where jobs share the machine, an entry whose placement goes on has a job of its own.
        placing = ladder.provisional(league.settings, ()) if account else []
        self.roster = [bot for bot in ladder.active(settings, self.discipline.disqualified) if bot not in placing]
        """The bots that may be seated."""

    @property
    def left(self) -> int:
        return self._budget

    @property
    def is_outdated(self) -> bool:
        """Whether a bot has come into play since the job began."""
        known = ladder.league_of(self.settings).entries
        now = ladder.league_of(self.recorder.settings).entries
        return len(now) > len(known) or any(was.retired > entry.retired for was, entry in zip(known, now, strict=True))

    def take(self, size_for: Callable[[Table], int]) -> TableBlocks | None:
        playing = self._playing()
        size = self._league.shape.table_size
        if not self._budget or len(playing) < size or not self._goes_on():
            return None
        # A bot's next seating waits for all its processes, and another job's table may be slow.
        busy = self.account.share.bots_in_play(except_for=self.account) if self.account else set[int]()
        free = [bot for bot in playing if bot not in busy or self._must_be_seated(bot)]
        table = self._choose(free if len(free) >= size else playing)
        # A batch is small while one of its bots is little known, so that the next choice can use its results.
        fewest_played = min(map(self._matchmaker.blocks_of, table))
        most = min(size_for(table), self._budget, MIN_BATCH_BLOCKS + fewest_played // self._batch_divisor)
        blocks = TableBlocks(table, self.recorder.deal(most, self._budget))
        self._budget -= len(blocks.numbers)
        self._set_in_play([*self._in_play, blocks])
        return blocks

    def drop(self, bot: int) -> int:
        return 0

    def note(self, played: BatchResult) -> None:
        disqualified = self.discipline.disqualified.intersection(played.batch.table)
        self.recorder.add(played.blocks, played.conduct, disqualified)

    def keep(self, batch: Batch, blocks: Sequence[BlockRows]) -> None:
        self._set_in_play([pending for pending in self._in_play if pending.numbers[0] != batch.blocks[0]])
        if not blocks:
            self._budget += len(batch.blocks)  # Its worker died. Other cards are played in their place.
        self.done += sum(rows.matches for rows in blocks)
        self._matchmaker.learn(blocks)
        self._update()

    def is_abandoned(self) -> bool:
        """Return False. As this is polled, it also saves the blocks that would otherwise wait for a slow batch."""
        if self.recorder.is_due:
            self.save()
        return False

    def finish(self) -> None:
        """Do nothing, because a league is never finished."""

    def save(self, is_last: bool = False) -> None:
        with self.recorder.writing() as store:
            self.recorder.save(store, self._with_progress(store.settings), is_last)

    def _playing(self) -> list[int]:
        """Return the bots of the roster that nobody has retired, suspended or disqualified meanwhile."""
        entries = ladder.league_of(self.recorder.settings).entries
        known = len(self._league.settings.bots)  # A newcomer's number may by now be another bot's in the store.
        out = {bot for bot in range(known) if not entries[bot].in_play or bot in self.recorder.disqualified}
        return [bot for bot in self.roster if bot not in out and bot not in self.discipline.disqualified]

    def _goes_on(self) -> bool:
        return self.is_wanted() and not self.is_outdated

    def _must_be_seated(self, bot: int) -> bool:
        return self.settings.bots[bot].kind == "bundled"

    def _choose(self, among: list[int]) -> Table:
        # Quick bots all cost the same, as the ranking needs a strong one's matches as much as any.
        return self._matchmaker.table(among, self._in_play, np.maximum(self._matchmaker.paces(), QUICK_SECONDS))

    def _update(self) -> None:
        """Take note of new results."""

    def _with_progress(self, settings: Settings) -> Settings:
        """Return the settings with the end of each placement that these matches have settled."""
        entries = ladder.league_of(settings).entries
        playing = self._playing()
        ended = [bot for bot in playing if entries[bot].is_provisional and not self._blocks_left(bot, playing)]
        return ladder.with_entries(settings, ended, placement_seconds=None)

    def _blocks_left(self, bot: int, others: Sequence[int]) -> int:
        return min(self._matchmaker.blocks_to_settle(bot, others), self._matchmaker.blocks_allowed(bot))

    def _set_in_play(self, pending: list[TableBlocks]) -> None:
        self._in_play = pending
        if self.account:
            stored = len(self._league.settings.bots)
            self.account.bots = frozenset(bot for blocks in pending for bot in blocks.table if bot < stored)


class PlacementJob(LeagueJob):
    """A job that plays one entry until its rating is settled.

    Its opponents are the anchors and quick entries, so that a slow bot delays no placement but its own.
    """

    _batch_divisor = 10

    def __init__(
        self, league: RunReader, settings: Settings, newcomer: int, watcher: Watcher, account: Account | None = None
    ) -> None:
        super().__init__(league, settings, settings.matches, watcher, account)
        self.newcomer = newcomer
        self._budget = self._matchmaker.blocks_allowed(newcomer)
        self._others = [bot for bot in self.roster if bot != newcomer]
        self.roster = [*self._opponents(), newcomer]
        self._seconds = 0.0
        self._blocks = 0
        self._quickest_start = inf
        self._update()

    @property
    def settled(self) -> bool:
        return not self._blocks_to_settle

    def seconds_left(self) -> int | None:
        """Estimate the CPU time that the placement still needs, or return None if it is over."""
        blocks = min(self._blocks_to_settle, self._matchmaker.blocks_allowed(self.newcomer))
        if not blocks or self.newcomer in self.discipline.disqualified:
            return None
        if self._blocks:
            return ceil(blocks * self._seconds / self._blocks)
        stored = ladder.league_of(self.settings).entries[self.newcomer].placement_seconds
        return stored or ceil(blocks * self._slowest_block_seconds())

    def note(self, played: BatchResult) -> None:
        super().note(played)
        if played.blocks:
            self._seconds += played.seconds + played.starting
            self._blocks += len(played.blocks)
            # The others at its table start too, and a busy machine is slower. So the quickest start is the truest.
            self._quickest_start = min(self._quickest_start, played.starting / self._league.shape.block_matches)

    def _opponents(self) -> list[int]:
        """Return the anchors, and quick entries from all over the standings."""
        entries = ladder.league_of(self.settings).entries
        paces = self._matchmaker.paces()
        anchors = [bot for bot in self._others if entries[bot].anchor]
        candidates = [bot for bot in self._others if not entries[bot].anchor and not entries[bot].is_provisional]
        quick = sorted((bot for bot in candidates if paces[bot] <= QUICK_SECONDS), key=self._matchmaker.rating)
        ranks = np.linspace(0, len(quick) - 1, min(len(quick), MAX_OPPONENTS)).round().astype(int)
        return [*anchors, *(quick[rank] for rank in ranks)]

    def _goes_on(self) -> bool:
        return self.is_wanted() and not self.settled and self.newcomer in self._playing()

    def _must_be_seated(self, bot: int) -> bool:
        return bot == self.newcomer or super()._must_be_seated(bot)

    def _choose(self, among: list[int]) -> Table:
        """Choose the newcomer's next table. It meets every anchor first, so its rating never rests on one opponent."""
        size = self._league.shape.table_size
        entries = ladder.league_of(self.settings).entries

        def has_met(bot: int) -> bool:
            pending = sum(len(blocks.numbers) for blocks in self._in_play if bot in blocks.table)
            return self._matchmaker.blocks_between(self.newcomer, bot) + pending >= BLOCKS_WITH_EACH_ANCHOR

        # The workers play one anchor at a time, because each of the newcomer's seatings waits for the slowest of them.
        anchors = sorted((bot for bot in among if entries[bot].anchor), key=has_met)
        if len(anchors) >= size - 1 and not has_met(anchors[0]):
            return tuple(sorted([*anchors[: size - 1], self.newcomer]))
        costs = self._matchmaker.paces() + REFEREE_SECONDS
        opponents = self._matchmaker.worth_playing(self.newcomer, among, costs)
        return self._matchmaker.table([*opponents, self.newcomer], self._in_play, costs, self.newcomer)

    def _update(self) -> None:
        others = [bot for bot in self._others if bot not in self.discipline.disqualified]
        self._blocks_to_settle = self._matchmaker.blocks_to_settle(self.newcomer, others)

    def _with_progress(self, settings: Settings) -> Settings:
        return self._with_progress_at(settings, self.newcomer)

    def _with_progress_at(self, settings: Settings, place: int) -> Settings:
        start = {"start_ms": round(1000 * self._quickest_start)} if self._blocks else {}
        return ladder.with_entries(settings, [place], placement_seconds=self.seconds_left(), **start)

    def _slowest_block_seconds(self) -> float:
        """Return what a block takes if the bot uses its whole clock, as one that has not finished any probably does."""
        match = new_match(self._league.game, self.settings.rules, chance := Random(0))
        decisions = 0
        while not match.state.over:
            if match.between_deals:
                match.next_deal()
            decisions += match.needs_decision
            match.play(chance.randrange(len(match.state.legal)))
        shape = self._league.shape
        return decisions / shape.sides * shape.block_matches * self.settings.limits.time_ms / 1000
