"""`rule_vectors`, which gives test cases for a model of a game's rules."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any

from arena.apps.library.progress import Progress, watcher_for
from arena.games.rules import Game, Rules
from arena.referee.check.vectors import vectors
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python
from arena.tournament.config.keys import RANGES
from arena.tournament.config.load import read_rules

DEALS = range(1_000_001)


def rule_vectors(
    game: str,
    *,
    rules: Mapping[str, object] | None = None,
    deals: int = 10,
    seed: int = 0,
    progress: Progress = False,
) -> Iterator[dict[str, Any]]:
    """Yield the [rule test vectors](docs/formats.md#rule-test-vectors-format-1) that `arena export --vectors` prints.

    They hold every move of `deals` whole deals, and then examples of the rare situations. With `progress=True`, a
    warning names any situation that did not arise.
    """
    chosen = values.game(from_python("game", game))
    complete = read_rules(chosen, from_python("rules", rules) if rules else None)
    deals = values.whole(from_python("", deals), "deals", DEALS)
    seed = values.whole(from_python("", seed), "seed", RANGES["seed"])
    return _watched(chosen, complete, deals, seed, progress)


def _watched(game: Game, rules: Rules, deals: int, seed: int, progress: Progress) -> Iterator[dict[str, Any]]:
    """The generator is apart, so that a wrong argument is refused by the call and not by the first `next`."""
    with closing(watcher_for(progress)) as watcher:
        yield from vectors(game, rules, deals, seed, watcher.warn)
