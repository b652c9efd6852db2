"""Play each of a bot's commits against one opponent on the same cards, as ordinary runs that are kept for next time."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.core.errors import BotError, InputError
from arena.core.files import digest, write_atomically
from arena.core.text import quoted
from arena.referee.launch import imports
from arena.referee.setup import Bot, Revision
from arena.tournament import runner
from arena.tournament.config.arguments import named_bot
from arena.tournament.config.document import Node
from arena.tournament.settings import Settings
from arena.tournament.store.drafts import holds_store
from arena.tournament.store.reader import RunReader
from arena.tournament.watcher import Watcher

FORMAT = 1
SEED_FILE = "history.json"


class _Kept(msgspec.Struct):
    format: int
    seed: str
    """It is text, because many readers of JSON lose the digits of so long a number."""


class CommitRun(NamedTuple):
    """A commit with the folder of its run, or else with the reason why it has none."""

    revision: Revision
    folder: Path | None
    problem: str = ""


def kept_seed(folder: Path, given: int | None) -> int:
    """Return the given seed, or else the folder's last or a new one. Keep it for later commits."""
    path = folder / SEED_FILE
    if given is not None or not path.exists():
        seed = secrets.randbits(128) if given is None else given
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, msgspec.json.encode(_Kept(FORMAT, str(seed))))
    try:
        kept = msgspec.json.decode(path.read_bytes(), type=_Kept)
        seed = int(kept.seed)
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error}). Give the --seed of its runs, or delete it.") from None
    if kept.format > FORMAT:
        raise InputError(f"{path} has format {kept.format}. Upgrade arena to use it.")
    return seed


def play_commits(
    commits: Sequence[Revision],
    settings: Settings,
    options: Node | None,
    sandbox: bool | None,
    folder: Path,
    watcher: Watcher,
) -> Iterator[CommitRun]:
    """Put each commit in the place of the settings' first bot, and play what is not stored yet. Stop if interrupted."""
    opponent = settings.bots[1]
    for revision in commits:
        try:
            bot = named_bot("BOT", str(revision), settings.game, watcher.warn, options, sandbox)
        except InputError as error:
            yield CommitRun(
                revision, None, str(error).removeprefix("BOT: ").replace(str(revision), revision.path or ".")
            )
            continue
        if bot.name == opponent.name:
            bot = replace(bot, name=f"{bot.name}#2")
        try:
            played = _finished_run(replace(settings, name=bot.name, bots=(bot, opponent)), folder, watcher)
        except BotError as error:
            if quoted(bot.name) not in error.problem:
                raise  # Without the opponent, no commit can be rated.
            yield CommitRun(revision, None, error.problem)
            continue
        if watcher.interrupted:
            return
        yield CommitRun(revision, played)


def _finished_run(settings: Settings, history: Path, watcher: Watcher) -> Path:
    folder = history / _key(settings)
    if not holds_store(folder):
        runner.run(settings, folder, watcher)
        return folder
    with RunReader(folder) as stored:
        is_finished = stored.finished()
    if not is_finished:
        runner.resume(folder, watcher, settings.workers)
    return folder


def _key(settings: Settings) -> str:
    """Return a hash of all that decides a run's matches. So commits with the same files share a run."""

    def identity(bot: Bot) -> object:
        used = imports.files_used(Path(bot.home, *bot.files)) if bot.kind == "file" else []
        neighbours = [(path.name, digest(path)) for path in used]
        if bot.revision and bot.kind == "file":
            neighbours.append(("", bot.home))  # Its name stands for the contents of all files beside this one.
        return bot.fingerprint, bot.imports, bot.options, bot.requirements, bot.time_ms, neighbours

    facts = settings.game, settings.rules, settings.seed, settings.matches, settings.limits
    encoded = msgspec.json.encode([facts, list(map(identity, settings.bots))], order="sorted")
    return hashlib.sha256(encoded).hexdigest()[:16]
