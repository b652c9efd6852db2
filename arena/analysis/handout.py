"""A handout gives each entrant a folder of what is theirs: results, logs, faults and matches."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from arena.analysis import output
from arena.analysis.match_index import MatchIndex, Search
from arena.analysis.privacy import published, redacted, without_paths
from arena.analysis.private import log_text, own_faults, own_log
from arena.analysis.reports.build import build_report
from arena.analysis.reports.sections import fault_lines, introduction, standings
from arena.analysis.sources import InRun
from arena.core.errors import InputError
from arena.core.text import printable_lines
from arena.tournament.contest.final import latest_final
from arena.tournament.contest.intake import moment_text
from arena.tournament.league import ladder
from arena.tournament.league.registry import Registry, Ticket
from arena.tournament.store.database import explained
from arena.tournament.store.folders import safe_name, safe_names
from arena.tournament.store.reader import RunReader

HANDOUT = "handout"


def hand_out(league: Path, out: Path | None, matches: int) -> tuple[Path, int]:
    """Write the folders, and return where and how many. A version gets its latest `matches`, and its forfeits."""
    with ladder.read(league) as run, explained(out or league, writing=True):
        if out is None:
            shutil.rmtree(out := league / HANDOUT, ignore_errors=True)
        if out.exists() and any(out.iterdir()):  # Its folders might be other entrants' now.
            raise InputError(f"{out} is not empty. Give a new folder.")
        tickets = Registry(league).tickets()
        names = list(dict.fromkeys([*ladder.entrants(run.settings), *(ticket.entrant for ticket in tickets)]))
        folders = {name: out / own for name, own in zip(names, safe_names(names), strict=True)}
        for name, folder in folders.items():
            folder.mkdir(parents=True)
            _write_submissions([ticket for ticket in tickets if ticket.entrant == name], league, folder)
        _write_results(run, league, folders, matches)
        if final := latest_final(league):
            with RunReader(final) as run:
                _write_results(run, league, {name: folder / "final" for name, folder in folders.items()}, matches)
    return out, len(folders)


def _write(path: Path, text: str) -> None:
    path.write_text(printable_lines(text), encoding="utf-8")


def _write_submissions(tickets: Sequence[Ticket], league: Path, folder: Path) -> None:
    parts = []
    for ticket in tickets:
        heading = (
            f"Submission {ticket.id}, {ticket.file}, {moment_text(ticket.received)}: {ticket.state} {ticket.entry}"
        )
        parts.append(f"{heading.rstrip()}\n{without_paths(ticket.message, league)}".rstrip() + "\n")
        if ticket.log:
            _write(folder / f"refused-{ticket.id}.log", log_text(league / ticket.log, league))
    _write(folder / "submissions.txt", "\n".join(parts))


def _write_results(run: RunReader, league: Path, folders: dict[str, Path], matches: int) -> None:
    report, index = published(build_report(run)), MatchIndex(run, whole_only=True)
    table, names = (
        output.as_prose([*introduction(report), *standings(report), report.summary], "table"),
        run.settings.names,
    )
    for entrant, folder in folders.items():
        folder.mkdir(exist_ok=True)
        _write(folder / "standings.txt", table)
        own = [bot for bot, name in enumerate(names) if name.rpartition("@")[0] == entrant]
        if not own:
            continue
        for bot in own:
            _write(folder / f"{safe_name(entrant)}-{names[bot].rpartition('@')[2]}.log", own_log(run, bot, league))
        _write(folder / "faults.txt", "".join(_faults(run, own, league)) or "No faults.\n")
        searches = Search(sort="newest"), Search(fault="own", sort="newest")
        numbers = {each.match for bot in own for search in searches for each in index.find(bot, search, 0, matches)[1]}
        with (folder / "matches.jsonl").open("wb") as file:
            for record in map(InRun(run).record, sorted(numbers)):
                file.write(msgspec.json.encode(redacted(record, [names[bot] for bot in own])) + b"\n")


def _faults(run: RunReader, bots: Sequence[int], league: Path) -> Iterator[str]:
    for fault in (fault for bot in bots for fault in own_faults(run, bot, league)):
        yield f"{fault.bot}, " + "\n".join(fault_lines(fault)) + "\n\n"
