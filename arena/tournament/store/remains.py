"""The rows of a damaged store that still match their checksums."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import msgspec

from arena.tournament.settings import Settings
from arena.tournament.store import format1
from arena.tournament.store.header import seal_of
from arena.tournament.store.rawfile import CellAddress, RawFile, RawRow
from arena.tournament.store.rows import (
    BlockRows,
    BotRow,
    FaultRow,
    Play,
    RunRow,
    TotalsRow,
    checksum,
    decode_play,
    row_checksum,
)
from arena.tournament.store.schema import FORMAT


class IntactBlock(NamedTuple):
    rows: BlockRows
    play: Play


class SalvagedRows:
    """The intact rows of a raw file, assigned to tables by their shapes. Large rows are kept only as addresses."""

    def __init__(self, file: RawFile) -> None:
        self._file = file
        self.format = FORMAT
        self.runs: list[RunRow] = []
        self.totals: TotalsRow | None = None
        # Bots and faults are kept by format, since a row with no checksum counts only in a store of format 1.
        self._bots = defaultdict[int, list[BotRow]](list)
        self._faults = defaultdict[int, dict[tuple[int, int], CellAddress]](dict)
        self._sides: dict[int, CellAddress] = {}
        self._plays: dict[int, CellAddress] = {}
        for row in file.rows():
            with suppress(msgspec.ValidationError):
                self._classify(row)

    @property
    def run(self) -> RunRow:
        """The later of the two copies of `run`, since a lost write leaves an older one."""
        return max(self.runs, key=self._recency)

    @property
    def bots(self) -> list[BotRow]:
        return sorted(self._bots[self.format])

    @property
    def end(self) -> int:
        """The number after the last block of which there is a trace."""
        return max(chain(self._sides, self._plays), default=-1) + 1

    def blocks(self) -> Iterator[IntactBlock]:
        """Yield in order each block whose results, moves and faults are all intact."""
        for number in sorted(self._sides.keys() & self._plays.keys()):
            sides = self._file.row_at(self._sides[number]).values[-1]
            packed = self._file.row_at(self._plays[number]).values[-1]
            play = decode_play(packed)
            if (faults := self._faults_of(play)) is not None:
                yield IntactBlock(BlockRows.of(number, len(play.matches), sides, packed, faults), play)

    def _recency(self, run: RunRow) -> tuple[int, bool, int]:
        """Return a key by which the later copy of `run` sorts last.

        A league only gains bots, so more bots means later. Next, the seal in `totals` vouches for the later copy.
        Failing both, the higher `dealt` is the safer, as no cards are then dealt twice.
        """
        settings = msgspec.json.decode(run.settings, type=Settings)
        is_sealed = self.totals is not None and seal_of(run, self.bots) == self.totals.seal
        dealt = (settings.league.dealt or 0) if settings.league else 0
        return len(settings.bots), is_sealed, dealt

    def _faults_of(self, play: Play) -> list[FaultRow] | None:
        """Return the evidence of all the faults in a play, or None if some is lost."""
        rows = []
        for match in (match for match in play.matches if match.faults):
            for bot, fault in play.faults_in(match.number):
                place = self._faults[self.format].get((match.number, fault.seat))
                row = place and FaultRow._make(self._file.row_at(place).values[: len(FaultRow._fields)])
                if not row or row.charge != (bot, fault):
                    return None
                rows.append(row)
        return rows

    def _classify(self, row: RawRow) -> None:
        """File a row under the table whose shape and checksum it matches, if there is one."""
        match row.values:
            case [None, _, int(expected), bytes(sides)] if checksum(row.rowid, sides) == expected:
                self._sides[row.rowid] = row.place
            case [None, int(expected), bytes(play)] if checksum(row.rowid, play) == expected:
                self._plays[row.rowid] = row.place
            case [*columns, int(expected), str(settings)] if len(columns) == len(RunRow._fields) - 1:
                self._classify_run(msgspec.convert([*columns, settings], RunRow), expected)
            case [None, *columns]:
                if found := _format_of([row.rowid, *columns], len(BotRow._fields)):
                    self._bots[found].append(msgspec.convert([row.rowid, *columns][: len(BotRow._fields)], BotRow))
            case columns if _format_of(columns, len(TotalsRow._fields)) == FORMAT:
                self.totals = msgspec.convert(columns[:-1], TotalsRow)
            case columns if found := _format_of(columns, len(FaultRow._fields)):
                fault = msgspec.convert(columns[: len(FaultRow._fields)], FaultRow)
                self._faults[found][fault.match, fault.seat] = row.place

    def _classify_run(self, run: RunRow, expected: int) -> None:
        if row_checksum(run) == expected:
            self.runs.append(run)
        elif format1.run_checksum(run) == expected:
            self.runs.append(run)
            self.format = 1


def _format_of(values: list[object], columns: int) -> int | None:
    """Return the store format in which these values are a row of `columns` data columns, or None if there is none."""
    if len(values) == columns + 1 and row_checksum(values[:-1]) == values[-1]:
        return FORMAT
    return 1 if len(values) == columns else None
