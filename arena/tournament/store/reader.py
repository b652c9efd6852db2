"""Read a stored run, even while it is being played.

A reader sees the run as it stood when the reader was made. It takes the header then, and from there on only the blocks
that the header lists, in short reads with no lock between them. So it may take any time, and no writer waits for it.
Every row is checked as it is read.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar

import msgspec
from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.progress import metered
from arena.core.records import Fault, Record
from arena.core.resources import bundled
from arena.games.dealer import match_key
from arena.games.driver import Driver
from arena.games.registry import find_game
from arena.games.replayer import replay_whole
from arena.games.rules import RulesError
from arena.referee.conduct import FaultLedger
from arena.referee.launch.files import STORE_FILE
from arena.referee.setup import Bot
from arena.tournament.settings import Settings
from arena.tournament.store import format1
from arena.tournament.store.database import Damaged, DamagedStore, connect, explaining_errors, stored_format
from arena.tournament.store.header import Header, read_header, read_run
from arena.tournament.store.legacy_fingerprints import with_present_fingerprints
from arena.tournament.store.rows import (
    FaultRow,
    Play,
    PlayedMatch,
    checksum,
    checksums,
    decode_play,
    match_bytes,
    row_checksum,
)
from arena.tournament.store.schema import table_with_wrong_columns

# The most rows that one query fetches.
PLAYS_A_PAGE = 200
FAULTS_A_PAGE = 200

ValueT = TypeVar("ValueT")
MatchReader = Callable[[int, list[bytes], PlayedMatch], ValueT]
"""A function that makes something of a stored match. It is given the match's block and that block's decks first."""


class PackedSides(NamedTuple):
    """Some blocks' numbers, and their values of `blocks.sides` joined in that order."""

    numbers: list[int]
    packed: bytes


class RunReader:
    def __init__(self, folder: Path, writing: bool = False) -> None:
        self.folder = folder
        self.path = folder / STORE_FILE
        with explaining_errors(self.path, writing):
            self._connection = connect(self.path, writing)
        try:
            with explaining_errors(self.path, writing):
                self._header = self._read_header()
                self._read_settings()
                if self._header.format == 1:
                    format1.check_header(self._header, self.settings)
        except BaseException:
            self._connection.close()
            raise
        self.started = self._header.run.started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def finished(self) -> bool:
        return bool(self._header.run.finished)

    def discipline(self) -> FaultLedger:
        return self._header.discipline

    def stored_matches(self) -> int:
        return self._header.matches

    def next_block(self) -> int:
        return self._header.next_block

    def stored_blocks(self) -> Iterator[int]:
        return iter(self._header.blocks)

    def stored_match_numbers(self) -> Iterator[int]:
        size = self.shape.block_matches
        for rows in self._sides_pages(10_000):
            for block, count, *_ in rows:
                whole = range(block * size, (block + 1) * size)
                yield from whole if count == size else (record.match or 0 for record in self.block_records(block))

    def sides(self, page: int = 10_000, whole_only: bool = True) -> Iterator[PackedSides]:
        """Yield the blocks in order, `page` at a time. A block that a disqualification cut short is not whole."""
        size = self.shape.block_matches
        for rows in self._sides_pages(page):
            kept = [row for row in rows if row[1] == size] if whole_only else rows
            yield PackedSides([row[0] for row in kept], b"".join([row[3] for row in kept]))

    def faults(self, bot: int, most: int) -> list[FaultRow]:
        return list(islice(self._faults_of(bot), most))

    def faults_in(self, match: int) -> list[FaultRow]:
        played = self._played_faults(match)
        where = "bot = ? AND match = ? AND seat = ?"
        rows = [row for bot, fault in played for row in self._fault_rows(where, bot, match, fault.seat)]
        if [row.charge for row in rows] != played:
            raise DamagedStore(self.path, f"a fault of match {match} is missing")
        return rows

    def fault_kinds(self, bot: int) -> dict[str, int]:
        return dict(sorted(Counter(row.kind for row in self._faults_of(bot)).items()))

    def records(self, blocks: Iterable[int] | None = None) -> Iterator[Record]:
        """Yield every record in `match` order, or only those of some stored blocks."""
        return self.each_match(self._record, blocks)

    def each_match(self, read: MatchReader[ValueT], blocks: Iterable[int] | None = None) -> Iterator[ValueT]:
        """Yield what `read` makes of every match in order, or only of those of some stored blocks."""
        for rows in self._pages("plays", "checksum, play", PLAYS_A_PAGE, blocks):
            for row in rows:
                yield from self._read_block(read, row[0], self._checked(*row))

    def block_records(self, block: int) -> list[Record]:
        """Return a block's records, or none if it is not stored."""
        return self._read_block(self._record, block, self._play(block)) if block in self._header.blocks else []

    def plays(self) -> Iterator[PlayedMatch]:
        """Yield every match as it is stored, in order."""
        return self.each_match(lambda block, decks, match: match)

    def played(self, match: int) -> PlayedMatch | None:
        if not self._holds_match(match):
            return None
        play = self.block_play(match // self.shape.block_matches)
        return next((each for each in play.matches if each.number == match), None)

    def block_play(self, block: int) -> Play:
        """Return the decks and the moves of a stored block."""
        with explaining_errors(self.path):
            return decode_play(self._play(block))

    def metered(self, pages: Iterable[list[int]], skipped: int = 0) -> Iterator[list[int]]:
        """Yield these pages of block numbers, which follow the `skipped` blocks, and report the progress."""
        blocks = skipped

        def matches_after(page: list[int]) -> int:
            nonlocal blocks
            blocks += len(page)
            return blocks * self.shape.block_matches

        return metered(pages, matches_after, self.stored_matches(), "match")

    def check_pages(self) -> None:
        """Look for damage in the whole file."""
        ((problem,),) = self._rows("PRAGMA quick_check(1)")
        if problem != "ok":
            raise DamagedStore(self.path, str(problem).splitlines()[-1])
        for _ in self._sides_pages(10_000):
            pass
        for rows in self._pages("plays", "checksum, play", PLAYS_A_PAGE):
            for row in rows:
                self._checked(*row)
        for bot in range(len(self._header.bots)):
            self.fault_kinds(bot)
        if self._header.format > 1:
            with explaining_errors(self.path):
                read_run(self._connection, "spare_run")
            # One statement asks for all three, since a writer may be adding to them.
            counts = "SELECT blocks, (SELECT count(*) FROM blocks), (SELECT count(*) FROM plays) FROM totals"
            if any(len(set(row)) > 1 for row in self._rows(counts)):
                raise DamagedStore(self.path, "it holds a block that it does not list")

    def _read_header(self) -> Header:
        connection = self._connection
        with connection:
            connection.execute("BEGIN")
            version = stored_format(connection)
            if table := table_with_wrong_columns(connection, version):
                raise Damaged(f"its table `{table}` does not have the right columns")
            header = format1.read_header(connection) if version == 1 else read_header(connection)
            listed = dict(connection.execute("SELECT bot, count(*) FROM faults GROUP BY bot"))
        for row in header.bots:
            if row.faults != listed.get(row.bot, 0):
                raise Damaged(f"the totals of bot {row.bot} do not match its faults")
        return header

    def _read_settings(self) -> None:
        stored = msgspec.json.decode(self._header.run.settings, type=Settings)
        self.stored_fingerprints = [bot.fingerprint for bot in stored.bots]
        """The bots' fingerprints as the store holds them. Those in `settings` may have been translated."""
        settings = under_present_rules(stored, self._header.run.rules_version, self.path)
        self.settings = _relocated(with_present_fingerprints(settings), self.folder)
        self.game = find_game(stored.game)
        self.shape = self.settings.shape
        self.scoring = self.game.scoring(self.settings.rules)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with explaining_errors(self.path):
            return self._connection.execute(query, values).fetchall()

    def _pages(
        self, table: Literal["blocks", "plays"], columns: str, size: int, blocks: Iterable[int] | None = None
    ) -> Iterator[list[Any]]:
        """Yield the rows of these blocks, or of all the header's. Each row begins with its block's number."""
        numbers = self.stored_blocks() if blocks is None else iter(blocks)
        pages = iter(lambda: list(islice(numbers, size)), [])
        for wanted in self.metered(pages) if blocks is None else pages:
            yield self._rows_of(table, columns, wanted)

    def _rows_of(self, table: Literal["blocks", "plays"], columns: str, wanted: list[int]) -> list[Any]:
        query = f"SELECT block, {columns} FROM {table} WHERE block BETWEEN ? AND ? ORDER BY block"
        rows = self._rows(query, wanted[0], wanted[-1])
        if [row[0] for row in rows] == wanted:
            return rows
        found = {row[0]: row for row in rows}  # A writer may have filled some gaps since the header was read.
        try:
            return [found[block] for block in wanted]
        except KeyError as missing:
            raise DamagedStore(self.path, f"block {missing} is missing") from None

    def _sides_pages(self, size: int) -> Iterator[list[tuple[int, int, int, bytes]]]:
        match_size = match_bytes(
            self.scoring, self.shape.sides, bool(self.settings.branching), self.settings.worst_deals
        )
        for rows in self._pages("blocks", "matches, checksum, sides", size):
            numbers, counts, sums, packed = map(list, zip(*rows, strict=True))
            # The whole page is checked at once for speed, and row by row only to name the damaged block.
            if set(map(type, packed)) != {bytes} or checksums(numbers, packed) != sums:
                for block, _, expected, data in rows:
                    self._checked(block, expected, data)
            if counts != [len(data) // match_size for data in packed]:
                block = next(block for block, count, _, data in rows if count != len(data) // match_size)
                raise DamagedStore(self.path, f"block {block} has the wrong number of matches")
            yield rows

    def _checked(self, block: int, expected: int, data: bytes) -> bytes:
        if type(data) is not bytes or checksum(block, data) != expected:
            raise DamagedStore(self.path, f"block {block} does not match its checksum")
        return data

    def _play(self, block: int) -> bytes:
        return self._checked(*self._rows_of("plays", "checksum, play", [block])[0])

    def _faults_of(self, bot: int) -> Iterator[FaultRow]:
        """Yield a bot's faults by match and seat."""
        left = self._header.bots[bot].faults
        after = (-1, -1)
        while left:
            rows = self._fault_rows("bot = ? AND (match, seat) > (?, ?)", bot, *after)
            if not rows:
                raise DamagedStore(self.path, f"a fault of bot {bot} is missing")
            for row in rows:
                if row.bot != bot or (row.match, row.seat) <= after:
                    raise DamagedStore(self.path, f"the faults of bot {bot} are out of order")
                after = row.match, row.seat
                if left and self._holds_match(row.match):
                    left -= 1
                    yield row

    def _fault_rows(self, where: str, *values: object) -> list[FaultRow]:
        """Return a page of faults. Those of the header's blocks are checked: in format 1, against their plays."""
        has_checksums = self._header.format > 1
        columns = f"{', '.join(FaultRow._fields)}, {'checksum' if has_checksums else 'NULL'}"
        query = f"SELECT {columns} FROM faults WHERE {where} ORDER BY match, seat LIMIT {FAULTS_A_PAGE}"
        rows = []
        for *stored, expected in self._rows(query, *values):
            with explaining_errors(self.path):
                row = msgspec.convert(stored, FaultRow)
            if has_checksums and row_checksum(row) != expected:
                raise DamagedStore(self.path, f"a fault of bot {row.bot} does not match its checksum")
            if not has_checksums and self._holds_match(row.match) and row.charge not in self._played_faults(row.match):
                raise DamagedStore(self.path, f"a fault of bot {row.bot} is not in its match")
            rows.append(row)
        return rows

    def _holds_match(self, match: int) -> bool:
        return match // self.shape.block_matches in self._header.blocks

    def _played_faults(self, match: int) -> list[tuple[int, Fault]]:
        if not self._holds_match(match):
            return []
        return self.block_play(match // self.shape.block_matches).faults_in(match)

    def _read_block(self, read: MatchReader[ValueT], block: int, data: bytes) -> list[ValueT]:
        with explaining_errors(self.path):
            play = decode_play(data)
            try:
                return [read(block, play.decks, match) for match in play.matches]
            except IndexError:
                raise Damaged(f"block {block} holds a move that the rules do not allow") from None

    def _record(self, block: int, decks: list[bytes], match: PlayedMatch) -> Record:
        game = self.game
        settings = self.settings
        driver = Driver(game, settings.rules, decks.__getitem__)
        replay_whole(driver, match.choices, match.notes, match.stats)
        options = [settings.bots[bot].options for bot in match.bots]
        return Record(
            game=game.name,
            rules_version=self._header.run.rules_version,
            rules=settings.rules,
            match=match.number,
            key=match_key(settings.seed, match.number),
            block=block,
            seats=[settings.bots[bot].name for bot in match.bots],
            options=options if any(options) else msgspec.UNSET,
            deals=driver.deal_records(),
            scores=match.scores,
            ranks=match.ranks,
            faults=match.faults,
        )


def under_present_rules(stored: Settings, rules_version: int, path: Path) -> Settings:
    """Return a store's settings with the rule options that have been added since."""
    try:
        return replace(stored, rules=find_game(stored.game).stored_rules(stored.rules, rules_version))
    except RulesError as error:
        raise InputError(f"{path} was stored under rules that are not installed here: {error}") from None


def entry_folder(league: Path, bot: Bot) -> Path:
    """Return the folder in which a league keeps its copy of a submitted bot."""
    return league.resolve() / "bots" / bot.fingerprint[:16]


def _relocated(settings: Settings, folder: Path) -> Settings:
    """Return the settings with each bot's present paths.

    Bundled bots are wherever the arena is installed now, and others may have moved along with the run.
    """

    def moved(path: str) -> str:
        return path and os.path.normpath(folder.resolve() / os.path.relpath(path, settings.stored_in))

    def found(bot: Bot) -> Bot:
        if bot.kind == "bundled":
            return replace(bot, home=str(bundled("bots") / Path(bot.home).name))
        if settings.league:
            return replace(bot, home=str(entry_folder(folder, bot)))
        if settings.stored_in and not os.path.isdir(bot.home) and os.path.isdir(moved(bot.home)):
            return replace(bot, home=moved(bot.home), config=moved(bot.config), outputs=tuple(map(moved, bot.outputs)))
        return bot

    tuning = settings.tuning and replace(settings.tuning, against=tuple(map(found, settings.tuning.against)))
    return replace(settings, bots=tuple(map(found, settings.bots)), tuning=tuning)
