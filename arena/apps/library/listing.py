"""`runs`, which lists what is stored under results/."""

from typing import TYPE_CHECKING, Any

import msgspec

from arena.apps.library.stored import PathLike, as_path
from arena.core.errors import InputError
from arena.core.text import path_text
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python
from arena.tournament.store.folders import RESULTS

if TYPE_CHECKING:
    from arena.apps.listing.model import Listing


def runs(
    folder: PathLike | None = None,
    *,
    kind: str | None = None,
    game: str | None = None,
    bot: str | None = None,
    last: int | None = None,
) -> list[dict[str, Any]]:
    """List what is stored under `results/` or another folder, as [`arena runs`](docs/commands.md#arena-runs) does.

    The newest comes first. Each is a dictionary with the
    [fields of the JSON](docs/formats.md#the-list-of-runs-format-1). `open_run` takes the `path` of a run or a league.
    """
    items: list[dict[str, Any]] = msgspec.to_builtins(listing(folder, kind, game, bot, last).runs)
    return items


def listing(
    folder: PathLike | None, kind: str | None, game: str | None, bot: str | None, last: int | None
) -> "Listing":
    from arena.apps.listing.finding import stored_items
    from arena.apps.listing.model import KINDS, Listing

    given = as_path("folder", folder)
    if given and not given.is_dir():
        raise InputError(f"{given} {'is not a folder' if given.exists() else 'does not exist'}")
    if kind is not None:
        kind = values.choice(from_python("", kind), "kind", KINDS)
    if game is not None:
        game = values.game(from_python("", game)).name
    if bot is not None:
        bot = values.text(from_python("", bot), "bot").casefold()
    if last is not None:
        last = values.whole(from_python("", last), "last", range(1, 1_000_000_001))
    root = given or RESULTS
    items = [
        item
        for item in stored_items(root)
        if kind in (None, item.kind)
        and game in (None, item.game)
        and (bot is None or any(bot in label.casefold() for label in item.bots))
    ]
    return Listing(folder=path_text(root), runs=items[:last])
