"""Read the `bots` section of a config."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from arena.core.errors import InputError
from arena.core.resources import bundled
from arena.core.text import did_you_mean, listed, quoted, suggestion
from arena.referee.launch import revisions
from arena.referee.launch.command import RUNTIMES, with_runtime
from arena.referee.launch.files import ARCHIVES
from arena.referee.launch.includes import HEADERS
from arena.referee.launch.repair import is_program
from arena.referee.setup import Bot
from arena.tournament.config import values
from arena.tournament.config.commands import read_command, runnable
from arena.tournament.config.document import Node, Warn
from arena.tournament.config.folders import folder_bot, is_manifest, manifest_in, packed_bot, program_in, read_name
from arena.tournament.config.identity import local_imports, present_fingerprint
from arena.tournament.config.keys import MAX_BOTS, MAX_NAME_CHARS, MAX_OPPONENTS, RANGES, BotEntry
from arena.tournament.config.outlines import has_main
from arena.tournament.config.sources import compiled_language, file_bot
from arena.tournament.settings import LeftOut

BUNDLED = "bundled:"
"""The prefix that makes a name mean the bundled bot, whatever the folder holds."""
_DOCUMENTS = ("", ".md", ".txt", ".pdf", ".html", ".yaml", ".yml", ".json", ".csv", ".log", *HEADERS)


def bundled_bots() -> list[str]:
    return sorted(manifest.parent.name for manifest in bundled("bots").glob("*/bot.yaml"))


def pinned(use: str) -> str:
    """Return a bundled bot's name in the form that no file can shadow, and a path as it is."""
    return BUNDLED + use if use.lower() in bundled_bots() else use


class BotReader:
    """A reader of the bots of one config, whose paths are relative to `folder`.

    `sandbox` is None if the user has not said whether to confine bots. Archives and the matches of a pattern are then
    treated as untrusted.
    """

    def __init__(self, folder: Path, config: str, game: str | None, sandbox: bool | None, warn: Warn) -> None:
        self._folder = folder
        self._config = config
        self._game = game
        self._sandbox = sandbox
        self._warn = warn
        self._matched: set[str] = set()
        self.unplayable: list[LeftOut] = []
        """The programs that a pattern matched, but that cannot be run as they are."""

    def read(self, node: Node) -> tuple[Bot, ...]:
        """Return the bots of a list. Default names that collide get a suffix such as `#2`."""
        if node.items is None and not glob.has_magic(node.text or ""):
            raise node.error("bots must be a list, with a `- ` before each bot")
        entries = self.expanded(node)
        if not 2 <= len(entries) <= MAX_BOTS:
            hint = ". To play a bot against itself, list it twice" if len(entries) == 1 else ""
            raise node.error(f"a run needs 2 to {MAX_BOTS} bots, not {len(entries)}{hint}")
        return self._uniquely_named(entries, {})

    def read_opponents(self, node: Node | None, others: Iterable[Bot]) -> tuple[Bot, ...]:
        """Return the bots of `against`, with names that differ from those of the `others`."""
        if node is None:
            return ()
        entries = self.expanded(node)
        if len(entries) > MAX_OPPONENTS:
            raise entries[-1].error(f"there are {len(entries)} opponents, and the limit is {MAX_OPPONENTS}")
        return self._uniquely_named(entries, {bot.name: node for bot in others})

    def _uniquely_named(self, entries: list[Node], taken: dict[str, Node]) -> tuple[Bot, ...]:
        described = [self._entry(entry) for entry in entries]
        for bot, name in described:
            if name and bot.name in taken:
                also = f"; also on line {taken[bot.name].line}" if name.line else ""
                raise name.error(f"the name {quoted(bot.name)} is given twice{also}")
            if name:
                taken[bot.name] = name
        bots = []
        for entry, (bot, name) in zip(entries, described, strict=True):
            unique = bot.name
            count = 1
            while not name and unique in taken:
                count += 1
                unique = f"{bot.name}#{count}"
            taken[unique] = entry
            bots.append(self._with_fingerprint(replace(bot, name=unique)))
        return tuple(bots)

    def expanded(self, node: Node) -> list[Node]:
        """Return a list's entries, with one for each bot that a pattern such as `subs/*` matches."""
        return [each for entry in values.one_or_more(node) for each in self._matching(entry)]

    def _matching(self, entry: Node) -> list[Node]:
        """Return an entry for each bot that this entry's pattern matches, or the entry itself if it has no pattern."""
        pairs = entry.entries(values.keyword)
        use = pairs["use"][1] if "use" in pairs else entry
        pattern = (use.text or "").strip()
        if not glob.has_magic(pattern) or "\0" in pattern or os.path.lexists(_path(self._folder, pattern)):
            return [entry]
        found = sorted(glob.glob(os.path.expanduser(pattern.replace("\\", "/")), root_dir=self._folder))
        # The shell would pass on a README too, but nobody means that.
        bots = [word for word in found if _is_bot(self._folder / word)]
        if left_out := [word for word in found if word not in bots and Path(word).name != "__pycache__"]:
            self._warn(str(use.error(f"{quoted(pattern)} also matches what is not a bot: {listed(left_out, 5)}")))
            self.unplayable += (
                LeftOut(word, f"{word} matches {pattern}, but needs a folder with a bot.yaml to say how it is run")
                for word in left_out
                if Path(word).suffix.lower() not in _DOCUMENTS
            )
        bots = [word for word in bots if not self._leaves_out_source(use, word)]
        if not bots:
            raise use.error(f"{quoted(pattern)} matches no bot in {self._folder}")
        paths = [Node(use.path, use.line, os.path.join(".", word)) for word in bots]
        self._matched.update(path.text or "" for path in paths)
        if use is entry:
            return paths
        return [Node(entry.path, entry.line, pairs=[(pairs["use"][0], path)], merged=[entry]) for path in paths]

    def _leaves_out_source(self, pattern: Node, word: str) -> bool:
        """Leave out a matched source that cannot be built alone on this machine, so that the others still play."""
        path = self._folder / word
        try:
            if language := compiled_language(path):
                file_bot(path, language)
        except InputError as error:
            self._warn(str(pattern.error(f"{word} is left out: {error}")))
            self.unplayable.append(LeftOut(word, str(error)))
            return True
        return False

    def read_one(self, node: Node, more_options: Node | None = None) -> Bot:
        bot, _ = self._entry(node)
        return self._with_fingerprint(self.with_options(bot, more_options))

    def _with_fingerprint(self, bot: Bot) -> Bot:
        bot = replace(bot, config=self._config, outputs=_own_outputs())
        return replace(bot, fingerprint=present_fingerprint(bot), imports=local_imports(bot))

    def _entry(self, node: Node) -> tuple[Bot, Node | None]:
        """Return an entry's bot, and the node of its `name` if it was given one."""
        if node.text is not None:
            return self._from_use(node), None
        hints = {"build": "A build belongs in the bot.yaml of a folder bot."}
        fields = values.section(node, "a bot", BotEntry.__struct_fields__, hints.get)
        if ("use" in fields) == ("run" in fields):
            raise node.error("a bot needs either `use` (a bundled bot, file or folder) or `run` (a command)")
        if "use" in fields and "files" in fields:
            raise fields["files"].error("`files` goes with `run`. For a bot of several files, `use` their folder")
        bot = self._from_use(fields["use"]) if "use" in fields else self._from_run(fields["run"], fields.get("files"))
        bot = self.with_options(bot, fields.get("options"))
        for key in ("time_ms", "bank_ms"):
            if key in fields:
                bot = replace(bot, **{key: values.whole(fields[key], key, RANGES[key])})
        name = fields.get("name")
        return (replace(bot, name=read_name(name)) if name else bot), name

    def with_options(self, bot: Bot, options: Node | None) -> Bot:
        if options is None:
            return bot
        if options.pairs is None:
            raise options.error("options must be a mapping, such as {depth: 3}")
        given = values.free(options)
        for key in sorted(given):
            self.check_option(bot, key, options)
        return replace(bot, options=bot.options | given)

    def check_option(self, bot: Bot, option: str, place: Node) -> None:
        """Refuse a misspelt option, as the bot would play with its default.

        Any other unknown option only gets a warning, since the bot's list may be incomplete.
        """
        if bot.takes is not None and option not in bot.takes:
            hint = suggestion(option, bot.takes) if bot.takes else "It has none."
            error = place.error(f"bot {quoted(bot.name)} has no option {quoted(option)}. {hint}")
            if did_you_mean(option, bot.takes):
                raise error
            self._warn(str(error))

    def _from_use(self, node: Node) -> Bot:
        word = values.text(node, "a bot")
        if word.lower().startswith(BUNDLED):
            return self._bundled_bot(node, word[len(BUNDLED) :].strip())
        path = _path(self._folder, word)
        if word.lower() not in bundled_bots():
            parts = None if os.path.lexists(path) else revisions.split(self._folder, word)
            bot = self._revision_bot(node, word, *parts) if parts else self._bot_at(node, word, path)
            is_foreign = bot.kind == "archive" or node.text in self._matched
            return replace(bot, untrusted=is_foreign and self._sandbox is None)
        if os.path.isdir(path):
            is_own = bool(manifest_in(path) or program_in(path))
        else:
            is_own = os.path.isfile(path) and (_is_bot(path) or is_program(path))
        if is_own and path.resolve() != bundled("bots") / word.lower():
            raise node.error(
                f"{quoted(word)} names both a bundled bot and one in {self._folder}. "
                f"Write ./{word} for yours, or {BUNDLED}{word.lower()} for the bundled one"
            )
        return self._bundled_bot(node, word)

    def _bundled_bot(self, node: Node, name: str) -> Bot:
        if name.lower() not in bundled_bots():
            raise node.error(f"there is no bundled bot {quoted(name)}. {suggestion(name, bundled_bots())}")
        return replace(folder_bot(node, bundled("bots") / name.lower(), self._game, self._warn), kind="bundled")

    def _revision_bot(self, node: Node, word: str, path: Path, name: str) -> Bot:
        try:
            revision = revisions.find(path, name)
            copy = revisions.checkout(revision)
        except InputError as error:
            raise node.error(f"there is no bot {quoted(word)}: {error}") from None
        except OSError as error:
            raise node.error(f"cannot check {quoted(word)} out into the cache: {error.strerror}") from None
        try:
            bot = self._bot_at(node, word, copy)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), word)) from None  # The user has never seen the cache.
        suffix = f"@{revision.short}"
        name = bot.name[: MAX_NAME_CHARS - len(suffix)] + suffix
        return replace(bot, name=name, revision=revision, by_content=bot.kind == "folder")

    def _bot_at(self, node: Node, word: str, path: Path) -> Bot:
        if os.path.isdir(path):
            return folder_bot(node, path, self._game, self._warn)
        if is_manifest(path) and os.path.isfile(path):
            return folder_bot(node, path.parent, self._game, self._warn)
        if not os.path.isfile(path):
            can_list = os.access(path.parent, os.R_OK) and path.parent.is_dir()
            nearby = os.listdir(path.parent)[:1000] if can_list else []
            advice = "For a command with arguments, write `run:`." if " " in word else ""
            hint = (
                did_you_mean(path.name, [*bundled_bots(), *nearby])
                or advice
                or f"The bundled bots are {listed(bundled_bots())}."
            )
            raise node.error(f"there is no bot {quoted(word)}: it is not bundled, and {path} does not exist. {hint}")
        if path.suffix.lower() in ARCHIVES:
            return self._archive_bot(node, path)
        if language := compiled_language(path):
            try:
                return file_bot(path, language)
            except InputError as error:
                raise node.error(str(error)) from None
        run = runnable(node, (f"./{path.name}",), path.parent, self._warn)
        return Bot(path.stem[:MAX_NAME_CHARS], "file", str(path.parent), run, (path.name,))

    def _archive_bot(self, node: Node, path: Path) -> Bot:
        from arena.referee.launch import archives  # Few runs need this, and it is slow to import.

        try:
            bot = packed_bot(str(path), archives.cached(path), self._game, self._warn)
        except InputError as error:
            raise node.error(str(error)) from None
        except OSError as error:
            raise node.error(f"cannot unpack {path}: {error.strerror}") from None
        return replace(bot, kind="archive", home=str(path.parent), files=(path.name,))

    def _from_run(self, node: Node, files: Node | None) -> Bot:
        folder = self._folder
        run = read_command(node, "run", folder, self._warn)
        # Without `files`, the words that name files are the best guess at what the bot consists of.
        starts_own_file = "/" in run[0] or run[0] != with_runtime(run)[0]
        words = run if starts_own_file else run[1:]
        named = [_path(folder, word) for word in words if os.path.isfile(folder / word)]
        if files is None and self._sandbox:
            raise node.error("in a sandbox, a `run` bot needs `files`: the files and folders that it consists of")
        if files is None and not named:
            self._warn(str(node.error("without `files`, a change to this bot cannot be noticed on resume")))
        paths = named if files is None else [self._listed_file(entry) for entry in values.one_or_more(files)]
        scripts = [path for path in named if path.suffix.lower() in RUNTIMES]
        main_file = (scripts or named or [Path(run[0])])[0]
        relative_paths = tuple(dict.fromkeys(os.path.relpath(path, folder) for path in paths))
        return Bot(main_file.stem[:MAX_NAME_CHARS], "run", str(folder), run, relative_paths)

    def _listed_file(self, node: Node) -> Path:
        path = _path(self._folder, values.text(node, "a file"))
        if not os.path.isfile(path) and not os.path.isdir(path):
            raise node.error(f"the file {path} does not exist")
        return path


def _is_bot(path: Path) -> bool:
    if path.is_dir():
        return path.name != "__pycache__"
    is_source = compiled_language(path) is not None and has_main(path)
    is_runnable = os.access(path, os.X_OK) and path.suffix.lower() not in (".md", ".txt", ".yaml", ".yml")
    return path.suffix.lower() in (*RUNTIMES, *ARCHIVES) or is_manifest(path) or is_runnable or is_source


def _path(folder: Path, word: str) -> Path:
    path = folder / os.path.expanduser(word)
    if "\\" in word and not os.path.exists(path):
        path = folder / word.replace("\\", "/")
    # A link must be followed before `..` is: the parent of its target is meant.
    return Path(os.path.realpath(path.parent), path.name) if path.name != ".." else Path(os.path.realpath(path))


def _own_outputs() -> tuple[str, ...]:
    """Return the files that stdout and stderr are redirected to, on systems that reveal them."""
    return tuple(os.path.realpath(link) for link in ("/proc/self/fd/1", "/proc/self/fd/2") if os.path.isfile(link))
