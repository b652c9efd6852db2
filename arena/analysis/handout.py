"""Write a folder for each entrant with their own results, logs, faults and matches."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.analysis import output
from arena.analysis.match_index import MatchIndex, MatchQuery
from arena.analysis.privacy import published, redacted, without_paths
from arena.analysis.private import log_text, own_faults, own_log
from arena.analysis.reports.build import build_report
from arena.analysis.reports.sections import fault_lines, introduction, standings
from arena.analysis.sources import RunSource
from arena.core.errors import InputError
from arena.core.files import digest, draft_folder, draft_path, write_atomically
from arena.core.text import json_for_terminal, printable_lines
from arena.league import ladder
from arena.league.contest.final import latest_final
from arena.league.contest.intake import format_timestamp
from arena.league.registry import Registry, Ticket
from arena.tournament.store.database import explaining_errors
from arena.tournament.store.folders import safe_name, safe_names
from arena.tournament.store.reader import RunReader

HANDOUT = "handout"
MANIFEST = "handout.json"


class HandoutManifest(msgspec.Struct):
    """What the arena has written into a league's own handout. All else there is the organiser's."""

    format: int = 1
    entrants: list[str] = []
    """The entrants, in the order that fixes the names of their folders."""
    digests: dict[str, set[str]] = {}
    """The digests by which each file is known as the arena's own. It has two while it is being replaced."""


class Handout(NamedTuple):
    folder: Path
    entrants: int
    kept: list[Path]
    """The new paths of files that were in the way and not the arena's own."""


def hand_out(league: Path, out: Path | None, matches: int) -> Handout:
    """Write the folders. A version gets its latest `matches`, and its forfeits."""
    target = out or league / HANDOUT
    manifest_path = None if out else league / MANIFEST
    with ladder.read(league) as run, explaining_errors(target, writing=True):
        if out and out.exists() and set(out.iterdir()) - {draft_path(out, HANDOUT)}:
            raise InputError(f"{out} is not empty. Give a new folder.")  # Its folders might be other entrants' now.
        target.mkdir(0o700, parents=True, exist_ok=True)
        with draft_folder(target, HANDOUT) as draft:
            manifest = _read_manifest(manifest_path)
            tickets = Registry(league).tickets()
            names = [*manifest.entrants, *ladder.entrants(run.settings), *(ticket.entrant for ticket in tickets)]
            manifest.entrants = list(dict.fromkeys(names))
            folders = dict(zip(manifest.entrants, map(draft.joinpath, safe_names(manifest.entrants)), strict=True))
            _fill(folders, run, tickets, matches)
            kept = _move_in(draft, target, manifest, manifest_path)
    return Handout(target, len(folders), kept)


def _fill(folders: dict[str, Path], run: RunReader, tickets: Sequence[Ticket], matches: int) -> None:
    league = run.folder
    for name, folder in folders.items():
        folder.mkdir()
        _write_submissions([ticket for ticket in tickets if ticket.entrant == name], league, folder)
    _write_results(run, league, folders, matches)
    if final := latest_final(league):
        with RunReader(final) as played:
            _write_results(played, league, {name: folder / "final" for name, folder in folders.items()}, matches)


def _read_manifest(path: Path | None) -> HandoutManifest:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        if path:
            return msgspec.json.decode(path.read_bytes(), type=HandoutManifest)
    return HandoutManifest()


def _move_in(draft: Path, target: Path, manifest: HandoutManifest, manifest_path: Path | None) -> list[Path]:
    """Replace the arena's own files by the draft's. Set any other that is in the way aside, and return those."""

    def save_manifest(digests: dict[str, set[str]]) -> None:
        if manifest_path:
            write_atomically(manifest_path, msgspec.json.encode(replace(manifest, digests=digests)))

    new = {path.relative_to(draft).as_posix(): {digest(path)} for path in draft.rglob("*") if path.is_file()}
    own = {name: manifest.digests.get(name, set()) | new.get(name, set()) for name in manifest.digests | new}
    save_manifest(own)
    kept = []
    for name, digests in own.items():
        path = target / name
        is_own = path.is_file() and digest(path) in digests
        if name in new:
            if not is_own and os.path.lexists(path):
                names = (path.with_stem(f"{path.stem}.kept-{number}") for number in count(1))
                kept.append(path.rename(next(each for each in names if not os.path.lexists(each))))
            path.parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(path)
        elif is_own:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
    save_manifest(new)
    return kept


def _write(path: Path, text: str) -> None:
    path.write_text(printable_lines(text), encoding="utf-8")


def _write_submissions(tickets: Sequence[Ticket], league: Path, folder: Path) -> None:
    parts = []
    for ticket in tickets:
        heading = (
            f"Submission {ticket.id}, {ticket.file}, {format_timestamp(ticket.received)}: {ticket.state} {ticket.entry}"
        )
        parts.append(f"{heading.rstrip()}\n{without_paths(ticket.message, league)}".rstrip() + "\n")
        if ticket.log:
            _write(folder / f"refused-{ticket.id}.log", log_text(league / ticket.log, league))
    _write(folder / "submissions.txt", "\n".join(parts))


def _write_results(run: RunReader, league: Path, folders: dict[str, Path], matches: int) -> None:
    report = published(build_report(run))
    index = MatchIndex(run, whole_only=True)
    table = output.as_prose([*introduction(report), *standings(report), report.summary], "table")
    names = run.settings.names
    for entrant, folder in folders.items():
        folder.mkdir(exist_ok=True)
        _write(folder / "standings.txt", table)
        own = [bot for bot, name in enumerate(names) if ladder.entrant_of(name) == entrant]
        if not own:
            continue
        for bot in own:
            _write(folder / f"{safe_name(entrant)}-{names[bot].rpartition('@')[2]}.log", own_log(run, bot, league))
        _write(folder / "faults.txt", "".join(_faults(run, own, league)) or "No faults.\n")
        queries = MatchQuery(sort="newest"), MatchQuery(fault="own", sort="newest")
        numbers: set[int] = set()
        for bot in own:
            for query in queries:
                _, found = index.find(bot, query, 0, matches)
                numbers.update(each.match for each in found)
        with (folder / "matches.jsonl").open("wb") as file:
            for record in map(RunSource(run).record, sorted(numbers)):
                line = msgspec.json.encode(redacted(record, [names[bot] for bot in own]))
                file.write(json_for_terminal(line) + b"\n")


def _faults(run: RunReader, bots: Sequence[int], league: Path) -> Iterator[str]:
    for fault in (fault for bot in bots for fault in own_faults(run, bot, league)):
        yield f"{fault.bot}, " + "\n".join(fault_lines(fault)) + "\n\n"
