"""The bench runs real commands on the awkward bots, and keeps each result so that a calibration can be resumed."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from arena.core.files import write_atomically

T = TypeVar("T")
Bot = str | Mapping[str, Any]
"""A bot is a bundled one, or the options of an awkward one."""


class Form(NamedTuple):
    game: str
    rules: Mapping[str, int] = {}

    @property
    def words(self) -> list[str]:
        return ["--game", self.game, *(f"--rule={key}={value}" for key, value in self.rules.items())]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        (self.folder / "bots").mkdir(parents=True, exist_ok=True)

    def kept(self, key: object, work: Callable[[], T]) -> T:
        """Return the JSON that some work gives, which is done only the first time."""
        path = self.folder / f"{digest(key)}.json"
        if not path.exists():
            write_atomically(path, json.dumps(work()).encode())
        result: T = json.loads(path.read_bytes())
        return result

    def name(self, bot: Bot) -> str:
        return bot if isinstance(bot, str) else f"bot-{digest(bot)}"

    def path(self, bot: Bot) -> str:
        """Return what to give a command for a bot. An awkward one becomes a file that holds its options."""
        if isinstance(bot, str):
            return bot
        path = self.folder / "bots" / f"{self.name(bot)}.py"
        here = str(Path(__file__).resolve().parent)
        source = f"import sys\nimport arena.sdk\nsys.path.append({here!r})\nimport awkward\nawkward.main({dict(bot)})\n"
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                draft.write(source)
            Path(draft.name).rename(path)
        return str(path)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            yield Path(name)

    def run(self, folder: Path, form: Form, bots: Sequence[Bot], seed: int, **keys: object) -> Any:
        """Play a run into `folder`/run, and return its report."""
        config = {"game": form.game, "rules": form.rules, "bots": list(map(self.path, bots)), "seed": seed, **keys}
        (folder / "config.yaml").write_text(json.dumps(config))
        return played(folder, "run", "config.yaml", "--out", "run")


def digest(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


def arena(folder: Path, *words: object) -> str:
    done = subprocess.run([sys.executable, "-m", "arena", *map(str, words)], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"arena {words[0]} failed: {done.stderr}")
    return done.stdout


def played(folder: Path, *words: object) -> Any:
    """Return the JSON of a command that plays. It gets one core, as trials run side by side."""
    return json.loads(arena(folder, *words, "--workers", 1, "--format", "json"))
