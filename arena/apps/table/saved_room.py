"""A room as it is saved, in format 1. A new one has a computer in every seat, until people take them."""

import secrets
import time
from itertools import cycle, islice

import msgspec
from msgspec.structs import replace

from arena.apps.play import saved
from arena.apps.play.saved import Player, SavedGame
from arena.apps.table.options import OfferedGame
from arena.games.rules import Rules


class Practice(msgspec.Struct):
    """The position of a finished game that a room tries again."""

    room: str
    game: int
    deal: int
    move: int
    points: int
    """What that deal brought the person in the game itself."""


class SavedRoom(msgspec.Struct, kw_only=True):
    format: int = saved.FORMAT
    match: SavedGame
    tokens: list[str | None]
    """By seat, the hash of its person's token, or None if no person holds it."""
    started: bool
    touched: float
    """The Unix time when a person last did something."""
    record: str = ""
    """The file name of the match's record, once it is written."""
    bot: str | None = None
    """The computer that the host chose for the empty seats, in place of the usual ones."""
    host: int = 0
    """The host's seat."""
    hints: bool = False
    """Whether the host allows hints among friends."""
    rematches: int = 0
    rules: Rules | None = None
    """The room's own rules, if the match has been cut short by a lower `max_deals`."""
    practice: Practice | None = None
    left: list[str] = []
    """The token hashes of those who have gone from the match, and take no part in a rematch."""
    displaced: dict[str, str] = {}
    """For each token whose seat another player has given away, the hash of the token that now holds it."""


def new_seed() -> str:
    return str(secrets.randbits(128))


def computers(offer: OfferedGame, bot: str | None) -> list[Player]:
    return [Player(name, name) for name in ([bot] if bot else offer.game.hosting.opponents.values())]


def new_room(offer: OfferedGame, rules: Rules, bot: str | None) -> SavedRoom:
    game = offer.game
    others = list(islice(cycle(computers(offer, bot)), len(game.sides(rules)) - 1))
    players = [others[0], *others]
    match = SavedGame(game=game.name, rules_version=game.rules_version, rules=rules, seed=new_seed(), players=players)
    return SavedRoom(match=match, tokens=[None] * len(players), started=False, touched=time.time(), bot=bot)


def practice_room(offer: OfferedGame, played: SavedGame, seat: int, practice: Practice) -> SavedRoom:
    """Return a room that plays one deal on from a position, with computers in the other seats."""
    deals = [*played.deals[: practice.deal], played.deals[practice.deal][: practice.move]]
    players = [player if player.bot else Player(offer.stand_in, offer.stand_in) for player in played.players]
    players[seat] = Player(played.players[seat].name)
    match = replace(played, rules=played.rules | {"max_deals": len(deals)}, deals=deals, players=players, faults=[])
    tokens: list[str | None] = [None] * len(players)
    return SavedRoom(match=match, tokens=tokens, started=True, touched=time.time(), host=seat, practice=practice)
