"""All that the referee needs to start bots and ask them: the game, the bots and their limits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from arena.core import protocol
from arena.games.rules import Rules

TRUST_ADVICE = (
    "A bot from an archive or a pattern is confined by default, and sees only its own files. If you trust it, set "
    "`sandbox: false` in the config, add --no-sandbox, or name its own folder or file."
)


class Revision(msgspec.Struct, frozen=True):
    """A file or folder as it was in one commit of a git repository."""

    repository: str
    path: str
    """It is relative to the repository, and empty for the whole of that."""
    commit: str
    subject: str

    @property
    def short(self) -> str:
        return self.commit[:7]

    def __str__(self) -> str:
        """Return the `PATH@REVISION` that names it from any folder, wherever its branch moves."""
        return f"{Path(self.repository, self.path)}@{self.commit}"


class Bot(msgspec.Struct, frozen=True):
    """A bot's files, the commands that build and run it, and its options."""

    name: str
    kind: Literal["bundled", "file", "folder", "run", "archive"]
    home: str
    """The absolute path of the folder in which the bot starts."""
    run: tuple[str, ...]
    files: tuple[str, ...]
    """The files and folders that make up the bot, relative to `home`."""
    build: tuple[str, ...] = ()
    options: dict[str, Any] = {}
    config: str = ""
    """The config that named the bot. It is not part of the bot, even if it lies in the bot's folder."""
    outputs: tuple[str, ...] = ()
    """The files that the arena's own output went to. They are not part of the bot either."""
    fingerprint: str = ""
    games: tuple[str, ...] = ()
    """The games that its bot.yaml lists."""
    takes: tuple[str, ...] | None = None
    """The options that its bot.yaml lists, or None if it has no such list."""
    by_content: bool = False
    """Whether it is a copy that never changes, so that its build is cached by fingerprint rather than by path."""
    requirements: tuple[str, ...] = ()
    """The packages of its Python environment, each written as pip would take it."""
    requirements_are: Literal["declared", "implied", "pinned"] = "implied"
    """Whether its bot.yaml declares them, its files only imply them, or a league has allowed and pinned them."""
    optional: bool = False
    """Whether the others play on without it if it cannot be built or started."""
    imports: dict[str, str] = {}
    """The files that its script imports from beside it, with their digests. They are not among `files`."""
    untrusted: bool = False
    """Whether it is confined even if the limits do not ask for that."""
    visible_packages: tuple[str, ...] | None = None
    """The packages of the arena's Python that it may import, or None for all."""
    revision: Revision | None = None
    """The commit that it was taken from. Its `home` is then in the cache, and can be checked out again."""
    time_ms: int | None = None
    """Its own time for a move, in place of the run's."""
    bank_ms: int | None = None
    """Likewise its own time bank."""
    renames: dict[str, str] = {}
    """The names that its build needs for some of its files, such as that of a Java class. Only its copy gets them."""

    @property
    def is_source_file(self) -> bool:
        """Whether it is one source that the arena compiles. The headers that it includes are then its files too."""
        return self.kind == "file" and bool(self.build)

    @property
    def has_own_python(self) -> bool:
        return bool(self.requirements) or self.visible_packages is not None


class Limits(msgspec.Struct, frozen=True):
    time_ms: int = 1000
    start_ms: int = 10_000
    in_flight: int = 64
    memory_mb: int = 1024
    sandbox: bool = False
    """Whether every bot is confined, and not only the untrusted ones."""
    log_mb: int = 1
    bank_ms: int = 0
    """Each seat's reserve for one match, which pays for the moves that take longer than `time_ms`."""

    def confine(self, bot: Bot) -> bool:
        """Return whether this bot is to run in a sandbox."""
        return self.sandbox or bot.untrusted


class Setup(NamedTuple):
    game: str
    rules: Rules
    bots: tuple[Bot, ...]
    """Everywhere else a bot is known by its index in this tuple."""
    limits: Limits

    def time_ms_of(self, bot: int) -> int:
        return self.bots[bot].time_ms or self.limits.time_ms

    def bank_ms_of(self, bot: int) -> int:
        own = self.bots[bot].bank_ms
        return self.limits.bank_ms if own is None else own

    def hello(self, bot: int) -> protocol.Hello:
        return protocol.Hello(protocol.HELLO_ID, protocol.VERSION, self.game, self.rules, self.bots[bot].options)


class Seating(NamedTuple):
    """The bot on each side of the match with this number."""

    match: int
    bots: Sequence[int]
