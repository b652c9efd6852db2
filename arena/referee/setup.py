"""A setup is all that the referee needs to start bots and ask them: the game, the bots and their limits."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec

from arena.core import protocol
from arena.games.rules import Rules

TRUST_CURE = (
    "A bot from an archive or a pattern is confined by default, and sees only its own files. If you trust it, set "
    "`sandbox: false` in the config, add --no-sandbox, or name its own folder or file."
)


class Bot(msgspec.Struct, frozen=True):
    """A bot is described by its files, the commands that build and run it, and its options."""

    name: str
    kind: Literal["bundled", "file", "folder", "run", "archive"]
    home: str
    """The home is the absolute path of the folder in which the bot starts."""
    run: tuple[str, ...]
    files: tuple[str, ...]
    """The bot consists of these files and folders, relative to `home`."""
    build: tuple[str, ...] = ()
    options: dict[str, Any] = {}
    config: str = ""
    """The config that named the bot is no part of it, even if it lies in the bot's folder."""
    outputs: tuple[str, ...] = ()
    """The files that the arena's own output went to are no part of the bot either."""
    fingerprint: str = ""
    games: tuple[str, ...] = ()
    """The bot's bot.yaml lists these games."""
    takes: tuple[str, ...] | None = None
    """The bot takes the options that its bot.yaml lists. None means that it has no such list."""
    by_content: bool = False
    """Such a bot is a copy that never changes, so its build is kept by its fingerprint, wherever it lies."""
    requirements: tuple[str, ...] = ()
    """The bot runs in a Python environment that has these packages, each written as pip would take it."""
    requirements_are: Literal["declared", "implied", "pinned"] = "implied"
    """Its bot.yaml declares them, its files only imply them, or a league has allowed and pinned them."""
    optional: bool = False
    """If such a bot cannot be built or started, the others play on without it."""
    imports: dict[str, str] = {}
    """Its script imports these files from beside it, which are given with their digests. They are not among `files`."""
    untrusted: bool = False
    """Such a bot is confined even if the limits do not ask for it."""
    visible_packages: tuple[str, ...] | None = None
    """The bot may import these of the packages in the arena's Python. None means all."""

    @property
    def has_own_python(self) -> bool:
        return bool(self.requirements) or self.visible_packages is not None


class Limits(msgspec.Struct, frozen=True):
    time_ms: int = 1000
    start_ms: int = 10_000
    in_flight: int = 64
    memory_mb: int = 1024
    sandbox: bool = False
    """With this, every bot is confined, and otherwise only the untrusted ones."""
    log_mb: int = 1

    def confine(self, bot: Bot) -> bool:
        return self.sandbox or bot.untrusted


class Setup(NamedTuple):
    game: str
    rules: Rules
    bots: tuple[Bot, ...]
    """Everywhere else a bot is known by its place in this tuple."""
    limits: Limits

    def hello(self, bot: int) -> protocol.Hello:
        return protocol.Hello(protocol.HELLO_ID, protocol.VERSION, self.game, self.rules, self.bots[bot].options)


class Seating(NamedTuple):
    """A seating names the bot on each side of the match with this number."""

    match: int
    bots: Sequence[int]
