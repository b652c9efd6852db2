"""Split a stored match into rows: one for the match, one for each deal, or one for each decision."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import sub
from typing import Any

import msgspec

from arena.analysis.decisions import seed_of
from arena.games.dealer import Dealer, match_key
from arena.games.driver import Driver
from arena.games.replayer import ReplayStep, finish, replay_choices, replay_deals
from arena.games.state import State
from arena.referee.match import ProtocolMatch
from arena.tournament.store.reader import RunReader
from arena.tournament.store.rows import PlayedMatch

Row = dict[str, Any]
_KEPT_WHOLE = ("view", "legal")
"""The lists and mappings that stay in one cell of a flat row. Any other list is by seat."""


def _view_as_json(state: State) -> object:
    return msgspec.Raw(state.view_json(state.turn))


class RowMaker:
    """The maker of a run's rows, for all its bots or for one. `view_of` gives a decision's `view` from the state."""

    def __init__(
        self, run: RunReader, bot: str | None = None, view_of: Callable[[State], object] = _view_as_json
    ) -> None:
        self._run = run
        self._settings = run.settings
        self._names = run.settings.names
        self._bot = bot
        self._view_of = view_of

    def rows(self, level: str, blocks: Iterable[int] | None = None) -> Iterator[list[Row]]:
        """Yield the rows of each match, in the whole run or in some blocks."""
        make = {"match": self._match_rows, "deal": self._deal_rows, "decision": self._decision_rows}[level]

        def rows_of(block: int, decks: list[bytes], played: PlayedMatch) -> list[Row]:
            seats = [self._names[bot] for bot in played.bots]
            if self._bot is not None and self._bot not in seats:
                return []
            names = {"match": played.number, "key": match_key(self._settings.seed, played.number), "block": block}
            return make(names, seats, decks, played)

        return self._run.each_match(rows_of, blocks)

    def _match_rows(self, names: Row, seats: list[str], decks: list[bytes], played: PlayedMatch) -> list[Row]:
        match = Driver(self._run.game, self._settings.rules, decks.__getitem__)
        finish(replay_deals(match, played.choices))
        faults = {fault.seat: fault.kind for fault in played.faults}
        row = {
            **names,
            "deals": len(match.deals),
            "seats": seats,
            "scores": played.scores,
            "ranks": played.ranks,
            "faults": [faults.get(seat) for seat in range(len(seats))],
            "options": [self._settings.bots[bot].options or None for bot in played.bots],
        }
        return [row]

    def _deal_rows(self, names: Row, seats: list[str], decks: list[bytes], played: PlayedMatch) -> list[Row]:
        match = Driver(self._run.game, self._settings.rules, decks.__getitem__)
        state = match.state
        deal_facts = self._run.scoring.deal_facts
        before = [0] * len(seats)
        rows = []
        for _ in replay_deals(match, played.choices):
            scores = match.scores()
            rows.append(
                {
                    **names,
                    "deal": state.deals - 1,
                    "dealer": state.dealer,
                    "seats": seats,
                    "points": list(map(sub, scores, before)),
                    "scores": scores,
                    **deal_facts(state),
                }
            )
            before = scores
        return rows

    def _decision_rows(self, names: Row, seats: list[str], decks: list[bytes], played: PlayedMatch) -> list[Row]:
        """Return a row for each move that a bot was asked for and made. Forced moves and a stand-in's are left out."""
        game = self._run.game
        seed = seed_of(self._settings)
        match = ProtocolMatch(game, self._settings.rules, Dealer(game.pack, seed or 0, names["block"], decks), 0)
        match.forfeit(*played.faults)
        state = match.state
        rows = []
        for number, choice in enumerate(replay_choices(match, played.choices)):
            if not state.has_choice() or self._bot not in (None, seats[state.turn]):
                continue
            move = len(state.history)
            if played.faults and ReplayStep(match, state.deals - 1, move, None).by_stand_in:
                continue
            legal = [each.text for each in state.legal]
            rows.append(
                {
                    **names,
                    "deal": state.deals - 1,
                    "move": move,
                    "seat": state.turn,
                    "bot": seats[state.turn],
                    "view": self._view_of(state),
                    "legal": legal,
                    "played": legal[choice],
                    "note": played.notes.get(number, ""),
                    "seed": None if seed is None else match.seed(),
                    "stats": played.stats.get(number),
                }
            )
        return rows


def flat_columns(rows: Sequence[Row]) -> dict[str, Sequence[Any]]:
    """Return the columns of some rows. Each list that is by seat is spread over columns such as `points_0`."""
    columns: dict[str, Sequence[Any]] = {}
    for name, cells in zip(rows[0], zip(*map(dict.values, rows), strict=True), strict=True):
        if isinstance(cells[0], list) and name not in _KEPT_WHOLE:
            columns |= {f"{name}_{seat}": own for seat, own in enumerate(zip(*cells, strict=True))}
        else:
            columns[name] = cells
    return columns
