"""The real matches of a training's bot, without search. Each trial gets as many as fit into the time that it has."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from arena.apps import library
from arena.apps.library import Run
from arena.apps.train.folder import Training
from arena.core.errors import ArenaError
from arena.core.text import printable_lines, quoted
from arena.games.dealer import derived_seed
from arena.games.registry import find_game
from arena.tournament.config.bots import pinned
from arena.tournament.store.reader import RunReader
from arena.tournament.watcher import Watcher

MAX_DEALS = 30
"""The cap on a match's deals. A beginner's Preferans matches would go on far longer."""
LEARNER_NAME = "the learner"
ON_SIGHT = {"effort": 0}
MIN_MATCHES = 6
MAX_MATCHES = 60_000
"""Every number of matches is a multiple of the least, which makes whole blocks at any table."""
MAX_FAULTED_SHARE = 0.5
SHORTEST_TRIAL_SECONDS = 60
"""Matches are shortened if the least number of them would take longer than this."""


class _SilentWatcher(Watcher):
    """The watcher of a trial, which shows no progress but stops with the training."""

    def __init__(self, outer: Watcher) -> None:
        super().__init__()
        self._outer = outer

    @property
    def interrupted(self) -> bool:
        return self._outer.interrupted

    def warn(self, message: str) -> None:
        """Each trial reads the opponent's settings again, and names another place for what the arguments caused."""
        cause = message.split(": ", 1)[-1]
        if not any(shown.endswith(cause) for shown in self._outer.warnings):
            self._outer.warn(message)


class Trials:
    def __init__(self, training: Training, workers: int, watcher: Watcher) -> None:
        self._training = training
        self._workers = workers
        self._watcher = _SilentWatcher(watcher)
        self._rules = training.rules | {"max_deals": min(training.rules["max_deals"], MAX_DEALS)}
        self._opponent = {"use": pinned(training.against), "options": training.against_options}
        self._played = 0
        self._matches_a_second = 0.0
        self.overrun = 0.0
        """By these seconds in all, trials have taken longer than they were given."""

    def fit_to_opponent(self, folder: Path) -> int | None:
        """Play a few single deals. If they show that whole matches would take too long, shorten those to some deals."""
        whole = self._rules["max_deals"]
        self._rules = self._rules | {"max_deals": 1}
        with self.against_opponent(folder, 0) as run:
            report = run.report()
        require_few_faults(report)
        thinking = sum(bot["decisions"] * (bot["think_ms"] or 0) for bot in report["bots"]) / 1000
        deals = min(max(int(SHORTEST_TRIAL_SECONDS * self._workers / max(thinking, 1e-3)), 1), whole)
        self._rules = self._rules | {"max_deals": deals}
        self._matches_a_second = 0.0
        return deals if deals < whole else None

    @contextmanager
    def against_opponent(self, folder: Path, seconds: float) -> Iterator[Run]:
        """Play the bot in a folder against the training's opponent. The run is deleted afterwards."""
        learner = {"use": str(folder.resolve()), "name": LEARNER_NAME, "options": ON_SIGHT}
        with self._scratch_run([learner, self._opponent], seconds) as run:
            yield run

    @contextmanager
    def against_itself(self, folder: Path, seconds: float) -> Iterator[Run]:
        bots = [{"use": str(folder.resolve()), "name": name} for name in (LEARNER_NAME, "its copy")]
        with self._scratch_run(bots, seconds) as run:
            yield run

    def diff_with_champion(self, folder: Path, seconds: float) -> Run:
        """Find what the bot gains over the champion when each plays the opponent. The diff is kept under results/."""
        training = self._training
        self._matches_a_second = 0.0
        return self._for_seconds(
            seconds,
            lambda matches: library.diff(
                folder.resolve(),
                pinned(find_game(training.game).hosting.adviser),
                game=training.game,
                against=[self._opponent],
                rules=self._rules,
                options_b=ON_SIGHT,
                matches=matches,
                time_ms=training.time_ms,
                sandbox=training.sandbox,
                seed=self._fresh_seed(),
                workers=self._workers,
                progress=self._watcher,
            ),
        )

    @contextmanager
    def _scratch_run(self, bots: list[Any], seconds: float) -> Iterator[Run]:
        config = {"game": self._training.game, "rules": self._rules, "bots": bots, "seed": self._fresh_seed()}
        if self._training.time_ms:
            config["time_ms"] = self._training.time_ms
        with tempfile.TemporaryDirectory() as scratch:
            yield self._for_seconds(
                seconds,
                lambda matches: library.run(
                    config,
                    out=Path(scratch, "run"),
                    matches=matches,
                    workers=self._workers,
                    sandbox=self._training.sandbox,
                    progress=self._watcher,
                ),
            )

    def _fresh_seed(self) -> int:
        """Return a seed for cards that no training and no earlier trial has used."""
        self._played += 1
        return derived_seed(int(self._training.seed), f"trial {self._played} after {self._training.steps}")

    def _for_seconds(self, seconds: float, play: Callable[[int], Run]) -> Run:
        """Play a few matches, and extend the run as their pace allows.

        To cut a run off by the clock would drop long matches more often than short ones.
        """
        started = monotonic()
        matches = _in_blocks(self._matches_a_second * seconds)
        run = play(matches)
        while (spent := monotonic() - started) < 0.6 * seconds and _can_go_on(run):
            if (fitting := _in_blocks(matches * seconds / spent)) == matches:
                break
            matches = fitting
            library.resume(run, matches=matches, workers=self._workers, progress=self._watcher)
        self._matches_a_second = matches / spent
        self.overrun += max(spent - seconds, 0)
        return run


def require_few_faults(report: dict[str, Any]) -> None:
    """Raise ArenaError if a bot is disqualified, or has faulted in so many matches that little can be learned."""
    for bot in report["bots"]:
        if bot["disqualified"] or bot["faults"] > MAX_FAULTED_SHARE * report["stored_matches"]:
            fault = next(each for each in report["first_faults"] if each["bot"] == bot["name"])
            stderr = printable_lines(fault["stderr"] or "")
            raise ArenaError(f"{quoted(bot['name'])} keeps faulting: {fault['detail']}\n{stderr}".rstrip())


def _in_blocks(matches: float) -> int:
    return max(min(int(matches), MAX_MATCHES) // MIN_MATCHES, 1) * MIN_MATCHES


def _can_go_on(run: Run) -> bool:
    with RunReader(run.folder) as stored:
        return not stored.discipline().disqualified and not stored.settings.edited
