"""`history`, which rates a bot's commits."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from arena.apps.library.playing import Interrupted, Workers, as_nodes, watching
from arena.apps.library.progress import Progress
from arena.apps.library.stored import PathLike, as_path, checked_format
from arena.core.errors import InputError
from arena.referee.launch import revisions
from arena.referee.setup import Revision
from arena.tournament.commit_runs import CommitRun, kept_seed, play_commits
from arena.tournament.config.arguments import from_python, mapping, words
from arena.tournament.config.folders import is_manifest
from arena.tournament.config.load import settings_of
from arena.tournament.settings import Settings
from arena.tournament.store.folders import RESULTS, safe_name

DEFAULT_COMMITS = 10
MAX_COMMITS = 1000
DEFAULT_MATCHES = 600


class History:
    """The ratings of a bot's commits."""

    def __init__(self, bot: str, settings: Settings, runs: list[CommitRun]) -> None:
        from arena.analysis.commit_history import build_history  # This loads numpy.

        self._history = build_history(bot, settings, runs)

    def report(self) -> dict[str, Any]:
        """Return what `--format json` prints. Its `revisions` are the commits, oldest first."""
        report: dict[str, Any] = msgspec.to_builtins(self._history)
        return report

    def render(self, format: str = "table") -> str:
        """Return the history as `table`, `json`, `csv`, `markdown`, `latex` or `html`."""
        from arena.analysis.commit_history import format_history

        return format_history(self._history, checked_format(format))


def history(
    bot: PathLike,
    *,
    game: str,
    against: PathLike | Mapping[str, object],
    commits: int | str = DEFAULT_COMMITS,
    rules: Mapping[str, object] | None = None,
    options: Mapping[str, object] | None = None,
    matches: int | None = None,
    time_ms: int | None = None,
    sandbox: bool | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: Workers = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> History:
    """Rate a bot's commits against one opponent, as [`arena history`](docs/commands.md#arena-history) does.

    `commits` is a number of the latest commits that changed the bot, or a range such as `"v1..main"`.
    """
    with watching(progress, stop) as watcher:
        found = _commits(os.fsdecode(bot), str(commits).strip())
        name = Path(found[0].repository, found[0].path).name
        folder = as_path("out", out) or RESULTS / f"history-{safe_name(name)}"
        keys = as_nodes(game=game, rules=rules, matches=DEFAULT_MATCHES if matches is None else matches, seed=seed)
        keys |= as_nodes(workers=workers, time_ms=time_ms, sandbox=sandbox, luck=False)
        # The opponent holds the commit's place too, so that a mistake here is never blamed on a commit.
        bots = words("against", [from_python("against", against)] * 2)
        settings = settings_of(mapping("", keys | {"bots": bots}), "", watcher.warn)
        opponent = settings.bots[0]
        settings = msgspec.structs.replace(
            settings, bots=(opponent, opponent), seed=kept_seed(folder, None if seed is None else settings.seed)
        )
        watcher.raises_on_signal = False
        runs = list(play_commits(found, settings, from_python("options", options), sandbox, folder, watcher))
        if watcher.interrupted:
            raise Interrupted(None)
        return History(name, settings, runs)


def _commits(bot: str, wanted: str) -> list[Revision]:
    """Return the commits that changed a bot, oldest first."""
    path, tip = revisions.split(Path.cwd(), bot) or (Path(bot).expanduser(), "HEAD")
    newest = revisions.find(path.parent if is_manifest(path) else path, tip)
    is_count = wanted.isascii() and wanted.isdigit()
    if (is_count and not 1 <= int(wanted[:9]) <= MAX_COMMITS) or (not is_count and ".." not in wanted):
        raise InputError(f"--commits takes a number from 1 to {MAX_COMMITS:,}, or a range such as v1..main")
    found = revisions.changes(newest, *((newest.commit, int(wanted)) if is_count else (wanted, MAX_COMMITS + 1)))
    if not 1 <= len(found) <= MAX_COMMITS:
        many = f"more than {MAX_COMMITS:,} commits" if found else "no commit"
        raise InputError(f"{many} changed {bot}" + ("" if is_count else f" in {wanted}"))
    return found
