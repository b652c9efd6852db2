"""Starting, saving and finishing a game in the terminal."""

import secrets
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace

from arena.analysis.replay.renderer import wants_colour
from arena.apps.play import saved
from arena.apps.play.match import InteractiveMatch
from arena.apps.play.saved import Player, SavedGame
from arena.apps.play.terminal import Terminal
from arena.core.errors import InputError
from arena.core.text import counted
from arena.games.rules import Game, Rules
from arena.referee.botlog import MAX_LOG_BYTES
from arena.referee.replies import Answers
from arena.referee.setup import Bot, Limits, Setup
from arena.tournament.config.arguments import named_bot
from arena.tournament.config.bots import pinned
from arena.tournament.config.document import Warn
from arena.tournament.store.folders import RESULTS
from arena.tournament.table_bots import TableBots

FOLDER = RESULTS / "games"
SAVED_SUFFIX = ".saved.json"


def table_name(game: Game, bot: Bot) -> str:
    """Return the name that people see for a bot."""
    return game.hosting.opponents.get(bot.name, bot.name) if bot.kind == "bundled" else bot.name


def explaining(adviser: Bot, language: str = "en") -> Bot:
    """Return an adviser with the options that make it give a learner its reasons, if its bot.yaml lists them."""
    options = {"explain": True, "language": language}
    return replace(adviser, options={key: value for key, value in options.items() if key in (adviser.takes or ())})


def new_game(
    game: Game, rules: Rules, against: Sequence[str], name: str, seat: int, seed: int | None, warn: Warn
) -> SavedGame:
    seats = len(game.sides(rules))
    if seat >= seats:
        raise InputError(f"--seat: the seats are 0 to {seats - 1}, not {seat}")
    if len(against) >= seats:
        raise InputError(f"--against: there is room for {counted(seats - 1, 'bot')}, not {len(against)}")
    players = [Player(name)] * seats
    for step, use in zip(range(1, seats), cycle(against or map(pinned, game.hosting.opponents))):
        bot = named_bot("--against", use, game.name, warn)
        path = bot.name if bot.kind == "bundled" else str(bot.revision or Path(bot.home, *bot.files))
        players[(seat + step) % seats] = Player(table_name(game, bot), path)
    seed = secrets.randbits(128) if seed is None else seed
    return SavedGame(game=game.name, rules_version=game.rules_version, rules=rules, seed=str(seed), players=players)


def unfinished(game: str | None) -> list[Path]:
    """Return the paths of the saved games, the latest first."""
    return sorted(FOLDER.glob(f"{game or ''}*{SAVED_SUFFIX}"), key=lambda path: -path.stat().st_mtime)


class LocalGame:
    def __init__(
        self,
        game: SavedGame,
        path: Path | None,
        time_ms: int,
        sandbox: bool | None,
        warn: Warn,
        adviser: str | None = None,
    ) -> None:
        self.path = path or FOLDER / (saved.new_name(game.game) + SAVED_SUFFIX)
        self.record_path = self.path.with_name(self.path.name.removesuffix(SAVED_SUFFIX) + ".jsonl")
        self.match = InteractiveMatch(game, str(self.path))
        game = self.match.saved()
        if [player.bot for player in game.players].count(None) != 1:
            raise InputError(f"{self.path} is not a game of one person's")
        # The person's own seat gets the adviser, which gives the hints.
        use = adviser or pinned(self.match.game.hosting.adviser)
        hinting = explaining(named_bot("--adviser", use, game.game, warn, sandbox=sandbox))
        bots = tuple(
            named_bot(str(self.path), pinned(player.bot), game.game, warn, sandbox=sandbox) if player.bot else hinting
            for player in game.players
        )
        self._has_own_adviser = adviser is not None
        limits = Limits(time_ms, sandbox=game.sandbox)
        self._setup = Setup(game.game, game.rules, bots, limits)

    def play(self) -> None:
        """Play to the end of the match, when its record takes the place of the saved game."""
        players = self.match.players
        with closing(TableBots(self._setup, [str(RESULTS.resolve()), str(self.path.resolve())])) as bots:
            bots.try_out([seat for seat, player in enumerate(players) if player.bot or self._has_own_adviser])

            def ask(seat: int, requests: Sequence[str]) -> Answers:
                answers, log = bots.ask(seat, 0, requests)
                self._log(log)
                return answers

            self._save()
            Terminal(self.match, ask, self._save, self._setup.limits.time_ms, wants_colour()).play()
        saved.write(self.record_path, self.match.record())
        self.path.unlink(missing_ok=True)

    def _save(self) -> None:
        saved.write(self.path, self.match.saved())

    def _log(self, output: bytes) -> None:
        if output:
            with suppress(OSError), self.record_path.with_suffix(".log").open("ab") as log:
                log.write(output[: max(MAX_LOG_BYTES - log.tell(), 0)])
