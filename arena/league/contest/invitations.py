"""Check entrants' names, and give them tokens."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import InputError
from arena.core.files import make_private
from arena.core.text import quoted
from arena.league import ladder
from arena.league.registry import ORGANISER, Invitation, Registry, folded
from arena.tournament.settings import Settings


class Roll(NamedTuple):
    """The names of a class list, by what inviting them would do."""

    to_invite: dict[str, str]
    """All but the revoked, keyed by where each was written."""
    new: list[str]
    revoked: list[str]


def invite(folder: Path, names: Mapping[str, str], again: bool) -> list[Invitation]:
    """Invite all these entrants or none.

    The keys of `names` say where each name was written, for messages. Unless `again`, no entrant may have a token yet.
    """
    with ladder.read(folder) as league:
        settings = league.settings
    make_private(folder)
    registry = Registry(folder)
    clean = _checked(settings, names).values()
    if not again and (known := next(filter(registry.has_token, clean), None)):
        raise InputError(
            f"{quoted(known)} has a token already. To print it, add --again. "
            "For a new one, first use `arena league revoke`."
        )
    return registry.invite(clean, settings.seed)


def organiser_token(folder: Path) -> str:
    with ladder.read(folder) as league:
        key = league.settings.seed
    make_private(folder)
    (invitation,) = Registry(folder).invite([ORGANISER], key)
    return invitation.token


def check_roll(folder: Path, names: Mapping[str, str]) -> Roll:
    """Check the names as `invite` would, and invite nobody."""
    with ladder.read(folder) as league:
        clean = _checked(league.settings, names)
    registry = Registry(folder)
    has_token = {folded(name): registry.has_token(name) for name in registry.entrants()}
    to_invite = {place: name for place, name in clean.items() if has_token.get(folded(name), True)}
    new = [name for name in clean.values() if folded(name) not in has_token]
    return Roll(to_invite, new, [name for place, name in clean.items() if place not in to_invite])


def _checked(settings: Settings, names: Mapping[str, str]) -> dict[str, str]:
    """Return the names as the league will spell them, or raise InputError at the first that it cannot take."""
    entered = ladder.entrants(settings)
    anchors = {folded(entry.family) for entry in ladder.league_of(settings).entries if entry.anchor}
    places = dict[str, str]()
    clean = {}
    for place, typed in names.items():
        try:
            name = ladder.require_name(unicodedata.normalize("NFC", " ".join(typed.split())), "Give another.")
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if folded(name) in anchors:
            raise InputError(f"{place}: {quoted(name)} is an anchor of this league. Give another name.")
        if (earlier := places.setdefault(folded(name), place)) != place:
            raise InputError(
                f"{place}: {quoted(name)} is also at {earlier}. Give each entrant a name of their own, "
                "or use --column to add a column that tells them apart."
            )
        clean[place] = ladder.known_spelling(name, entered)
    return clean
