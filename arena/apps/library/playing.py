"""The functions that play runs, comparisons, tunings and diffs. Each takes the options of the command of its name."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from arena.apps.library.progress import Progress, watcher_for
from arena.apps.library.stored import PathLike, Run, Study, as_path
from arena.core.errors import ArenaError, InputError
from arena.referee.branching.findings import BranchPlan
from arena.tournament import runner
from arena.tournament.config import values
from arena.tournament.config.arguments import from_python, mapping, words
from arena.tournament.config.document import Node
from arena.tournament.config.keys import MAX_NAME_CHARS, RANGES
from arena.tournament.config.load import ConfigSource, settings_from, settings_of
from arena.tournament.config.tuning import tuning_settings
from arena.tournament.config.vary import read_study
from arena.tournament.executors.cores import usable_cores
from arena.tournament.settings import Settings
from arena.tournament.store.folders import find_stored, holds_study
from arena.tournament.study import running as study
from arena.tournament.tuning import running
from arena.tournament.watcher import Watcher

Workers = int | Literal["auto"] | None
Opponents = PathLike | Sequence[PathLike | Mapping[str, object]] | None
_BotArguments = tuple[PathLike, Mapping[str, object] | None, str | None]
"""A bot's path or bundled name, its options, and the name to show."""

DIFF_BUDGET = 2000
"""The most matches that a diff plays when it is not given a number."""


class Interrupted(ArenaError):
    """The `stop` event was set during play. A command exits with status 130 when it is interrupted."""

    exit_status = 130

    def __init__(self, run: Run | None) -> None:
        super().__init__(run)
        self.run = run
        """The `Run` with the matches stored so far, or None if no match had begun."""

    def __str__(self) -> str:
        return (
            f"the run in {self.run.folder} was interrupted" if self.run else "interrupted before any match was played"
        )


def run(
    config: PathLike | Mapping[str, Any],
    *,
    rules: Mapping[str, object] | None = None,
    out: PathLike | None = None,
    workers: Workers = None,
    seed: int | None = None,
    matches: int | None = None,
    skip_broken: bool = False,
    sandbox: bool | None = None,
    cluster: str | None = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> Run:
    """Play a tournament as [`arena run`](docs/commands.md#arena-run) does.

    `config` is the path of a [config file](docs/config.md), or a dictionary with the same keys. Paths in a dictionary
    are relative to the current folder. `rules`, `workers`, `seed`, `matches`, `skip_broken` and `sandbox` override the
    config's keys. A config with `vary` gives a `Study`.
    """
    with watching(progress, stop) as watcher:
        if isinstance(config, str | os.PathLike):
            source = ConfigSource.read(as_path("config", config) or Path())
        else:
            source = ConfigSource(from_python("config", config), "run", Path.cwd())
        fixed = as_nodes(rules=rules).get("rules")
        fields = source.fields(sandbox, fixed)
        given = {"workers": workers, "seed": seed, "matches": matches}
        overrides: dict[str, Any] = {
            key: _whole_number(key, value) for key, value in given.items() if value is not None
        }
        if skip_broken:
            overrides["skip_broken"] = True
        if "vary" not in fields:
            return _play(replace(settings_from(source, fields, watcher.warn), **overrides), out, cluster, watcher)
        plan, runs = read_study(source, fields, fixed, watcher.warn)
        runs = [replace(settings, **overrides) for settings in runs]
        watcher.raises_on_signal = False
        return _result(study.run(plan, runs, as_path("out", out), watcher, cluster), watcher)


def compare(
    first: PathLike,
    second: PathLike,
    *,
    game: str,
    against: Opponents = None,
    rules: Mapping[str, object] | None = None,
    options_a: Mapping[str, object] | None = None,
    options_b: Mapping[str, object] | None = None,
    name_a: str | None = None,
    name_b: str | None = None,
    bounds: tuple[float, float] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    matches: int | None = None,
    luck: bool | None = None,
    branch: bool | None = None,
    time_ms: int | None = None,
    bank_ms: int | None = None,
    sandbox: bool | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: Workers = None,
    cluster: str | None = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> Run:
    """Test whether the first bot is better than the second, as [`arena compare`](docs/commands.md#arena-compare) does.

    The answer is under `verdict` in the run's report. `options_a` and `name_a` belong to the first bot, and `options_b`
    and `name_b` to the second. `against` is a bot, or a list of bots, that both play in place of each other.
    """
    with watching(progress, stop) as watcher:
        test = mapping("", as_nodes(bounds=bounds, alpha=alpha, beta=beta, branch="auto" if branch is None else branch))
        keys = as_nodes(game=game, rules=rules, matches=matches, luck=luck, seed=seed, workers=workers)
        keys |= as_nodes(time_ms=time_ms, bank_ms=bank_ms, sandbox=sandbox, stop=test, against=against)
        settings = _two_bot_settings((first, options_a, name_a), (second, options_b, name_b), keys, watcher)
        return _play(settings, out, cluster, watcher)


def diff(
    first: PathLike,
    second: PathLike,
    *,
    game: str,
    against: Opponents = None,
    rules: Mapping[str, object] | None = None,
    options_a: Mapping[str, object] | None = None,
    options_b: Mapping[str, object] | None = None,
    name_a: str | None = None,
    name_b: str | None = None,
    matches: int | None = None,
    time_ms: int | None = None,
    sandbox: bool | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: Workers = None,
    cluster: str | None = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> Run:
    """Find where two bots choose differently and what that is worth, as [`arena diff`](docs/commands.md#arena-diff)
    does.

    The run's report is the [diff's JSON](docs/improving.md#arena-diff). Without `matches`, it plays until it has found
    enough differences, or 2,000 matches.
    """
    with watching(progress, stop) as watcher:
        keys = as_nodes(game=game, rules=rules, matches=DIFF_BUDGET if matches is None else matches, seed=seed)
        keys |= as_nodes(workers=workers, time_ms=time_ms, sandbox=sandbox, against=against, luck=False)
        settings = _two_bot_settings((first, options_a, name_a), (second, options_b, name_b), keys, watcher)
        plan = BranchPlan(every_move=True)
        settings = replace(settings, stop=None, duplicate=False, branching=plan, until_enough=matches is None)
        return _play(settings, out, cluster, watcher)


def tune(
    bot: PathLike | None = None,
    *,
    game: str | None = None,
    params: Mapping[str, object] | None = None,
    config: PathLike | None = None,
    options: Mapping[str, object] | None = None,
    against: Opponents = None,
    rules: Mapping[str, object] | None = None,
    matches: int | None = None,
    optimiser: str | None = None,
    branch: bool | None = None,
    time_ms: int | None = None,
    sandbox: bool | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: Workers = None,
    cluster: str | None = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> Run:
    """Search for good values of a bot's options and test them, as [`arena tune`](docs/commands.md#arena-tune) does.

    The run's report has the values under `best`, and the result of the test under `verdict`. In `params`, a tuple
    `(low, high)` is a range and a list holds choices. The other arguments override those of a `config` file.
    """
    with watching(progress, stop) as watcher:
        if isinstance(params, Mapping):
            params = {name: _as_range(given) for name, given in params.items()}
        given = as_nodes(bot=bot, game=game, params=params, options=options, against=against, rules=rules, seed=seed)
        given |= as_nodes(matches=matches, optimiser=optimiser, branch=branch, time_ms=time_ms, sandbox=sandbox)
        settings = tuning_settings(as_path("config", config), given | as_nodes(workers=workers), watcher.warn)
        watcher.raises_on_signal = False
        return _result(running.tune(settings, as_path("out", out), watcher, cluster), watcher)


def resume(
    folder: PathLike | Run | None = None,
    *,
    matches: int | None = None,
    workers: Workers = None,
    skip_broken: bool = False,
    cluster: str | None = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> Run:
    """Finish an interrupted run, study, comparison, tuning or diff. By default it is the latest under `results/`.

    `matches` [extends](docs/running.md#extending-a-run) it to that many matches in total, even if it has finished.
    """
    with watching(progress, stop) as watcher:
        found = find_stored(folder.folder if isinstance(folder, Run) else as_path("folder", folder))
        count = None if workers is None else _whole_number("workers", workers)
        total = None if matches is None else _whole_number("matches", matches)
        watcher.raises_on_signal = False
        if holds_study(found):
            study.resume(found, watcher, count, cluster, skip_broken, total)
        elif total is None and running.is_searching(found):
            running.resume_search(found, watcher, count, cluster)
        else:
            runner.resume(found, watcher, count, cluster, skip_broken, total)
        return _result(found, watcher)


def _two_bot_settings(
    first: _BotArguments, second: _BotArguments, keys: Mapping[str, Node], watcher: Watcher
) -> Settings:
    """Return the settings for two bots, each given by its path, options and name."""
    bots = []
    for side, (use, options, name) in zip("ab", (first, second), strict=True):
        entry = {"use": from_python(f"bot {side.upper()}", use), "options": from_python(f"options_{side}", options)}
        named = {} if name is None else {"name": from_python(f"name_{side}", name)}
        bots.append(mapping(f"bot {side.upper()}", entry | named))
    settings = settings_of(mapping("", {**keys, "bots": words("the bots", bots)}), "", watcher.warn)
    one, other, *opponents = settings.bots
    first_path = first[0]
    second_path = second[0]
    if other.name == f"{one.name}#2" and first_path != second_path:
        # Their paths tell them apart better than a number, as with `old/bot.py new/bot.py`.
        one = replace(one, name=str(first_path)[-MAX_NAME_CHARS:])
        other = replace(other, name=str(second_path)[-MAX_NAME_CHARS:])
    return replace(settings, name=f"{one.name} vs {other.name}", bots=(one, other, *opponents))


def _as_range(given: object) -> object:
    """Turn a `(low, high)` tuple into the config's form of a range, and leave anything else as it is."""
    match given:
        case tuple((Real() as low, Real() as high)) if not isinstance(low, bool):
            return {"low": low, "high": high}
        case tuple((Real(), Real(), Real())):
            raise InputError(f"a range in params is (low, high), with no step, not {given}. Choices go in a list")
    return given


@contextmanager
def watching(progress: Progress, stop: threading.Event | None) -> Iterator[Watcher]:
    with closing(watcher_for(progress, stop)) as watcher:
        watcher.raises_on_signal = True  # Reading a config looks at no flag, and may wait on a pipe.
        try:
            yield watcher
        except KeyboardInterrupt as interrupt:
            if watcher.folder:
                interrupt.add_note(f"To finish the run: arena.resume({str(watcher.folder)!r})")
            raise


def _play(settings: Settings, out: PathLike | None, cluster: str | None, watcher: Watcher) -> Run:
    watcher.raises_on_signal = False
    return _result(runner.run(settings, as_path("out", out), watcher, cluster), watcher)


def _result(folder: Path | None, watcher: Watcher) -> Run:
    stored = (Study if holds_study(folder) else Run)(folder, watcher.warnings) if folder else None
    if stored is None or watcher.interrupted:
        raise Interrupted(stored)
    return stored


def _whole_number(key: str, value: object) -> int:
    if key == "workers" and value == "auto":
        return usable_cores()
    return values.whole(from_python("", value), key, RANGES[key], "auto or " if key == "workers" else "")


def as_nodes(**arguments: object) -> dict[str, Node]:
    """Turn the arguments that were given into config nodes, so that they are checked like a config's keys."""
    return {name: from_python(name, value) for name, value in arguments.items() if value is not None}
