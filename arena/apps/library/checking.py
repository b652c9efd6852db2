"""`check`, which tries a bot in every phase and form of a game."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any

import msgspec

from arena.apps.library.progress import Progress, watcher_for
from arena.apps.library.stored import PathLike, as_path
from arena.core.errors import InputError
from arena.games.registry import find_game, game_names
from arena.games.rules import PRESET
from arena.referee.setup import Limits, Setup
from arena.tournament.checking import check_bot
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python, named_bot
from arena.tournament.config.keys import RANGES
from arena.tournament.config.load import read_rules
from arena.tournament.store.folders import RESULTS


def check(
    bot: PathLike,
    *,
    game: str | None = None,
    rules: Mapping[str, object] | None = None,
    options: Mapping[str, object] | None = None,
    positions: PathLike | None = None,
    time_ms: int | None = None,
    start_ms: int = 10_000,
    sandbox: bool | None = None,
    progress: Progress = False,
) -> dict[str, Any]:
    """Test a bot as [`arena check`](docs/commands.md#arena-check) does, and return the checklist.

    The result is what `--format json` prints, with the keys `passed` and `items`. If you give `rules`, you must give
    the `game` too, and only those rules are tried. With a file of `positions`, the bot is tested on those instead.
    `time_ms` is 1,000 by default, or for a position the limit that it was pinned with.
    """
    if rules and not game:
        raise InputError("rules need a game")
    if rules and positions is not None:
        raise InputError("positions have their own rules, so give no others")
    with closing(watcher_for(progress)) as watcher:
        chosen = values.game(from_python("game", game)) if game else None
        tested = named_bot(
            "BOT", str(bot), chosen.name if chosen else None, watcher.warn, from_python("options", options), sandbox
        )
        if time_ms is not None:
            time_ms = values.whole(from_python("", time_ms), "time_ms", RANGES["time_ms"])
        start_ms = values.whole(from_python("", start_ms), "start_ms", RANGES["start_ms"])
        limits = Limits(time_ms or Limits().time_ms, start_ms, sandbox=bool(sandbox))
        if path := as_path("positions", positions):
            from arena.analysis.pins.checking import check_file

            return dict(msgspec.to_builtins(check_file(tested, path, chosen, limits, time_ms, watcher)))
        variants = []
        if chosen and rules:
            forms = [(chosen, read_rules(chosen, from_python("rules", rules)))]
        else:
            games = [chosen] if chosen else list(map(find_game, tested.games or game_names()))
            forms = [(each, each.rules(form)) for each in games for form in each.scenarios().forms]
            variants = [(each, each.rules({PRESET: name})) for each in games for name in each.scenarios().variants]
        setups = [Setup(each.name, form, (tested,), limits) for each, form in (*forms, *variants)]
        found, _ = check_bot(setups, RESULTS, watcher)
    found = found.forgiving({each.title(form) for each, form in variants})
    checklist: dict[str, Any] = msgspec.to_builtins(found)
    return checklist
