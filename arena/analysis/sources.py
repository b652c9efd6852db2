"""Find matches by number or by bot, in a stored run or in a file of records."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from msgspec.structs import replace

from arena.analysis.decisions import Decision, find_decision
from arena.analysis.diff.branches import branch_record
from arena.analysis.verify import verify_record
from arena.core.errors import InputError
from arena.core.recordfiles import read_records
from arena.core.records import Record
from arena.core.text import listed, quoted
from arena.games.dealer import match_key
from arena.referee.launch.files import STORE_FILE
from arena.tournament.labels import labelled, run_labels
from arena.tournament.store.folders import find_run
from arena.tournament.store.reader import RunReader

MAX_SAMPLED = 5000
"""The most matches of a file that are held in memory."""
MIN_KEY = 1 << 27
"""The lowest number that is also looked up as a match's key."""


class MatchSource(ABC):
    """A source of records that follow the rules, each with its number and its seats' names."""

    path: Path

    @abstractmethod
    def record(self, number: int) -> Record:
        """Return the match of this number, or else the one that the bots knew by it."""

    def first_number(self) -> int:
        """Return the number of the first match, or 0 if there is none."""
        return 0

    def decision(self, match: int, deal: int, move: int) -> Decision:
        return find_decision(self.record(match), deal, move, None)

    def branch(self, record: Record, deal: int, move: int) -> Record:
        raise InputError(f"{self.path} is a file of records, and only the run of an `arena diff` holds branches")

    def label(self, name: str) -> str:
        return name

    def labelled(self, record: Record) -> Record:
        return labelled(record)

    def full_name(self, name: str) -> str:
        """Return a bot's name, from the way in which it was typed."""
        return name

    @abstractmethod
    def played_by(self, name: str, rng: Random) -> Iterator[Record]:
        """Yield the matches that a bot played, in random order."""

    def _no_match(self, number: int, known: Iterator[int]) -> InputError:
        spans: list[list[int]] = []
        for other in known:
            if spans and other == spans[-1][1] + 1:
                spans[-1][1] = other
            else:
                spans.append([other, other])
        held = listed((str(first) if first == last else f"{first} to {last}" for first, last in spans), 8)
        hint = ""
        if number >= MIN_KEY:
            hint = " Deals that were played on the side, for a branch or a tuning, have keys of their own."
        return InputError(f"{self.path} has no match {number}. It has {held or 'none yet'}.{hint}")


def _no_bot(path: Path, name: str, known: list[str]) -> InputError:
    return InputError(f"{path} has no bot {quoted(name)}. It has {listed(map(quoted, known), 100)}.")


def full_name(run: RunReader, typed: str) -> str:
    """Accept a bot's label, file or folder for its name. In a league, a name without a version means the latest."""
    names = run.settings.names
    known = dict(zip([*run_labels(run.settings), *names], names * 2, strict=True))
    versions = [other for other in names if other.rpartition("@")[0] == typed][-1:]
    for each in (typed, Path(typed).name, Path(typed).stem, *versions):
        if each in known:
            return known[each]
    raise _no_bot(run.folder, typed, run_labels(run.settings))


def is_run_path(source: Path | None) -> bool:
    """Return whether a source names a run, rather than a file of records."""
    return source is None or source.name == STORE_FILE or source.is_dir() or not (source.exists() or str(source) == "-")


@contextmanager
def open_matches(source: Path | None) -> Iterator[MatchSource]:
    if source and not is_run_path(source):
        yield _FileSource(source)
    else:
        with RunReader(find_run(source)) as run:
            yield RunSource(run)


class RunSource(MatchSource):
    def __init__(self, run: RunReader) -> None:
        self.run = run
        self.path = run.folder

    def record(self, number: int) -> Record:
        size = self.run.shape.block_matches
        for record in self.run.block_records(number // size):
            if record.match == number:
                return record
        # A key is almost never so small that it could be taken for a number, and looking for one is slow.
        for other in self.run.stored_match_numbers() if number >= MIN_KEY else ():
            if match_key(self.run.settings.seed, other) == number:
                return self.record(other)
        raise self._no_match(number, self.run.stored_match_numbers())

    def first_number(self) -> int:
        return next(self.run.stored_match_numbers(), 0)

    def decision(self, match: int, deal: int, move: int) -> Decision:
        return find_decision(self.record(match), deal, move, self.run)

    def branch(self, record: Record, deal: int, move: int) -> Record:
        return branch_record(self.run, record, deal, move)

    def label(self, name: str) -> str:
        return run_labels(self.run.settings)[self.run.settings.names.index(name)]

    def labelled(self, record: Record) -> Record:
        return labelled(record, self.run.settings)

    def full_name(self, name: str) -> str:
        return full_name(self.run, name)

    def played_by(self, name: str, rng: Random) -> Iterator[Record]:
        from arena.tournament.results import pages

        names = self.run.settings.names
        blocks: list[int] = []
        for page in pages(self.run, ()):
            blocks += page.numbers[(page.blocks.bots == names.index(name)).any(1)].tolist()
        blocks = list(dict.fromkeys(blocks))  # An opponent is in both rows of a paired block.
        rng.shuffle(blocks)
        # Every block gives one match before any gives a second, because a block's matches share their cards.
        for round_ in range(self.run.shape.block_matches):
            for place, block in enumerate(blocks):
                own = [record for record in self.run.block_records(block) if name in (record.seats or ())]
                if round_ < len(own):
                    yield own[(place + round_) % len(own)]


class _FileSource(MatchSource):
    def __init__(self, path: Path) -> None:
        self.path = path

    def record(self, number: int) -> Record:
        known = []
        for place, record in self._records():
            if number in (record.match, record.key):
                verify_record(record, place)
                return record
            known.append(record.match or 0)
        raise self._no_match(number, iter(sorted(set(known))))

    def first_number(self) -> int:
        return next((record.match or 0 for _, record in self._records()), 0)

    def played_by(self, name: str, rng: Random) -> Iterator[Record]:
        names: dict[str, None] = {}
        sample: list[tuple[str, Record]] = []
        found = 0
        for place, record in self._records():
            names |= dict.fromkeys(record.seats or ())
            if name in (record.seats or ()):
                found += 1
                sample.insert(rng.randrange(found), (place, record))  # A reservoir sample, kept in random order.
                del sample[MAX_SAMPLED:]
        if not found:
            raise _no_bot(self.path, name, list(names))
        for place, record in sample:
            verify_record(record, place)
            yield record

    def _records(self) -> Iterator[tuple[str, Record]]:
        for position, (place, record) in enumerate(read_records(self.path)):
            seats = record.seats or [f"seat {seat}" for seat in range(len(record.scores))]
            yield place, replace(record, match=position if record.match is None else record.match, seats=seats)
