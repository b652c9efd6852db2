"""The files that an entrant downloads: a starter in each language, and the arena itself to test with at home."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

import arena
from arena.core.resources import bundled
from arena.games.registry import BUNDLED, find_game
from arena.tournament.config.languages import LANGUAGES, starter_files

STARTER_FOLDER = "my_bot"
_RELEASE = f"skopa_arena-{arena.__version__}"
WHEEL = f"{_RELEASE}-py3-none-any.whl"
_CARRIED = ".py", ".yaml", ".json", ".npz", ".html", ".css", ".js", ".typed"
_WHEEL_FILE = b"Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def starter_zip(language: str) -> bytes:
    return _zipped({f"{STARTER_FOLDER}/{name}": content for name, content in starter_files(language).items()})


@cache
def wheel() -> bytes:
    """Return this very arena as a wheel. Nothing in it is compiled, so it installs on any machine."""
    installed = metadata.distribution("skopa-arena")
    files = dict(_package_files())
    for name in ("METADATA", "entry_points.txt"):
        files[f"{_RELEASE}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{_RELEASE}.dist-info/WHEEL"] = _WHEEL_FILE
    record = f"{_RELEASE}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    return _zipped(files | {record: "".join([*lines, f"{record},,\n"]).encode()})


def _package_files() -> Iterator[tuple[str, bytes]]:
    """Yield the code, and of the bots and configs only the arena's own. A clone's may include the organiser's."""
    package = Path(arena.__file__).parent
    for name, content in _files_in(package):
        if name.partition("/")[0] not in ("bots", "configs", "docs"):
            yield f"arena/{name}", content
    for game in map(find_game, BUNDLED):
        yield f"arena/configs/{game.name}.yaml", (bundled("configs") / f"{game.name}.yaml").read_bytes()
        for bot in {*game.hosting.anchors, *game.hosting.opponents, game.hosting.adviser}:
            yield from ((f"arena/bots/{bot}/{name}", content) for name, content in _files_in(bundled("bots") / bot))
    for key in LANGUAGES:
        yield from ((f"arena/bots/kits/{key}/{name}", content) for name, content in starter_files(key).items())


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in _CARRIED:
            yield path.relative_to(folder).as_posix(), path.read_bytes()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
