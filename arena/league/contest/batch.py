"""Enter a class's collected bots. An older file never becomes an entrant's latest version."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from arena.core.errors import InputError
from arena.league import ladder
from arena.league.contest.collected import CollectedBot, staged
from arena.league.contest.entering import enter
from arena.league.contest.file_names import FileNames
from arena.league.contest.roster import Assigned, labelled_tickets
from arena.league.registry import Registry, Ticket, TicketState
from arena.league.submission import Submission, Submitted
from arena.league.unpack import unpacked
from arena.referee.launch import files
from arena.referee.launch.scratch import scratch_folder
from arena.tournament.settings import Settings
from arena.tournament.watcher import Watcher


class Outcome(NamedTuple):
    file: str
    entrant: str
    state: TicketState | Literal["superseded"]
    entry: str = ""
    message: str = ""


def enter_all(
    entrants: list[Assigned], folder: Path, names: FileNames, workers: int | None, watcher: Watcher
) -> Iterator[Outcome]:
    """Enter each bot under its entrant's name. A class's bots often all call themselves `my_bot`."""
    total = sum(len(each.bots) for each in entrants)
    done = 0
    for assigned in entrants:
        passed_over = _passed_over(assigned, folder, names, watcher)
        for at, bot in enumerate(assigned.bots):
            done += 1
            watcher.tell(f"{done} of {total}: {bot.file}")
            yield passed_over.get(at) or _enter(bot, assigned.entrant, folder, workers, watcher)


def _enter(bot: CollectedBot, entrant: str, folder: Path, workers: int | None, watcher: Watcher) -> Outcome:
    with scratch_folder() as scratch:
        try:
            source = staged(bot, scratch, ladder.league_of(_settings(folder)).max_mb)
        except InputError as error:
            ticket = Registry(folder).put(Ticket(None, entrant, bot.file, time.time(), "refused", message=str(error)))
        else:
            ticket, _ = enter(Submission(source, entrant, workers, among_rivals=True), folder, watcher, bot.file)
    return Outcome(ticket.file, ticket.entrant, ticket.state, ticket.entry, ticket.message)


def _passed_over(assigned: Assigned, folder: Path, names: FileNames, watcher: Watcher) -> dict[int, Outcome]:
    """Return the outcomes of the bots that would displace a later one if they were submitted, by their indices."""
    entrant, bots, _ = assigned
    settings = _settings(folder)
    places = ladder.versions_of(settings, entrant)
    if not places and len(bots) == 1:
        return {}
    known = {settings.bots[place].fingerprint: place for place in places}
    fingerprints = [_fingerprint(bot, settings) for bot in bots]
    placed = [ticket for ticket in Registry(folder).tickets(entrant) if ticket.state == "placed"]
    newest = max((label.version for _, label in labelled_tickets(placed, names)), default=())
    outcomes = {}
    for at, (bot, fingerprint) in enumerate(zip(bots, fingerprints, strict=True)):
        later = set(filter(None, fingerprints[at + 1 :]))
        is_older = bot.label and bot.label.version and bot.label.version < newest
        if fingerprint in known:
            name = settings.bots[known[fingerprint]].name
            if ladder.league_of(settings).entries[known[fingerprint]].outgrown:
                outcomes[at] = Outcome(bot.file, entrant, "placed", name, Submitted(name, "known").remark)
            if at == len(bots) - 1 and known[fingerprint] != places[-1] and not is_older:
                latest = settings.bots[places[-1]].name
                watcher.warn(
                    f"{bot.file} is {name}, but {latest} came later. `arena league choose` picks the finalist."
                )
        elif is_older or not later.isdisjoint(known):
            outcomes[at] = Outcome(bot.file, entrant, "superseded", message="The league has a later version.")
        elif fingerprint in later:
            outcomes[at] = Outcome(bot.file, entrant, "superseded", message="The same bot was handed in again later.")
    return outcomes


def _fingerprint(bot: CollectedBot, settings: Settings) -> str:
    """Return the fingerprint that a bot has in a league, or "" if it would be refused."""
    max_mb = ladder.league_of(settings).max_mb
    with suppress(InputError), scratch_folder() as scratch:
        source = staged(bot, scratch, max_mb)
        return files.fingerprint(unpacked(source, scratch, settings.game, max_mb, lambda warning: None, as_sent=True))
    return ""


def _settings(folder: Path) -> Settings:
    with ladder.read(folder) as league:
        return league.settings
