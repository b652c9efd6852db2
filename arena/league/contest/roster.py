"""Decide under which entrant's name each collected bot is entered."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.league import ladder
from arena.league.contest.collected import CollectedBot, Student
from arena.league.contest.file_names import FileNames, Label
from arena.league.registry import Registry, Ticket, folded
from arena.tournament.config.keys import MAX_NAME_CHARS


class Assigned(NamedTuple):
    entrant: str
    bots: list[CollectedBot]
    """The entrant's bots, oldest first."""
    remark: str = ""


class Roster(NamedTuple):
    entrants: list[Assigned]
    absent: list[str]
    """The invited entrants who have no bot, either here or in the league."""


def assign(bots: Sequence[CollectedBot], folder: Path, names: FileNames) -> Roster:
    """Give each student a name of their own: that of an earlier run, of their invitation, or of their files."""
    with ladder.read(folder) as league:
        entered = ladder.entrants(league.settings)
    registry = Registry(folder)
    invited = registry.entrants()
    by_student = dict[tuple[str, str], list[CollectedBot]]()
    for bot in bots:
        by_student.setdefault(bot.student.key, []).append(bot)
    students = [own[0].student for own in by_student.values()]
    systems = {bot.label.system for bot in bots if bot.label}  # Each system numbers the students in its own way.
    earlier = {
        Student(label.name, label.id).key: ticket.entrant
        for ticket, label in labelled_tickets(registry.tickets(), names)
        if label.id and label.system in systems
    }
    wanted = {each: earlier.get(each.key) or _usual_name(each, invited, entered) for each in students}
    claims = Counter(folded(name) for name in wanted.values())
    taken = set(map(folded, earlier.values()))
    entrants = []
    for student, name in wanted.items():
        is_contested = claims[folded(name)] > 1 or (student.id and folded(name) in taken)
        remark = ""
        if is_contested and student.key not in earlier and (distinct := _distinct_name(student)) != name:
            name = ladder.known_spelling(distinct, entered)
            remark = "another student has the same name"
        elif invited and name not in invited:
            remark = "not invited"
        entrants.append(Assigned(name, by_student[student.key], remark))
    present = {folded(name) for name in (*entered, *(each.entrant for each in entrants))}
    return Roster(entrants, [name for name in invited if folded(name) not in present and registry.has_token(name)])


def labelled_tickets(tickets: Iterable[Ticket], names: FileNames) -> list[tuple[Ticket, Label]]:
    """Return the tickets of collected files, with their labels. An upload's name is the entrant's own invention."""
    labels = ((ticket, names.read(ticket.file)) for ticket in tickets if not ticket.upload)
    return [(ticket, label) for ticket, label in labels if label]


def as_entrant(name: str, suffix: str = "") -> str:
    return (name[: max(MAX_NAME_CHARS - len(suffix), 0)] + suffix).replace("@", "_")[:MAX_NAME_CHARS].strip()


def _distinct_name(student: Student) -> str:
    return as_entrant(student.name, f" ({student.id})" if student.id else "")


def _usual_name(student: Student, invited: list[str], entered: list[str]) -> str:
    """Return the invited entrant who is plainly this student, or else the name in the student's files."""
    name = ladder.known_spelling(as_entrant(student.name), [*invited, *entered])
    if name in invited or name in entered:
        return name
    letters = "".join(_words(student.name))
    alike = [entrant for entrant in invited if letters in _spellings(entrant, student.id)]
    return alike[0] if len(alike) == 1 else name


def _words(name: str) -> list[str]:
    """Return a name's words, without capitals, accents and punctuation."""
    decomposed = unicodedata.normalize("NFD", folded(name))
    return re.findall(r"[^\W_]+", "".join(char for char in decomposed if not unicodedata.combining(char)))


def _spellings(name: str, student_id: str) -> set[str]:
    """Return the ways to run a name together, with the surname first or last. Đ has two spellings in ASCII.

    The student's id is left out, as a class list may add it to tell namesakes apart.
    """
    words = [word for word in _words(name) if word != folded(student_id)]
    orders = {"".join(words[at:] + words[:at]) for at in range(len(words))}
    return {order.replace("đ", ascii_form) for order in orders for ascii_form in ("đ", "d", "dj")}
