"""`arena submit` sends a bot to a contest's server, and follows it there even if the server restarts meanwhile."""

import http.client
import tarfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

import msgspec

from arena.apps.site.answers import Receipt, Standing, Terms
from arena.core.errors import ArenaError, InputError
from arena.core.text import quoted, shorten
from arena.core.textfiles import open_bytes
from arena.referee.launch.scratch import scratch_folder
from arena.tournament.config.folders import MANIFESTS
from arena.tournament.league.registry import folded
from arena.tournament.league.unpack import copied_folder

FIRST_PATIENCE_SECONDS, PATIENCE_SECONDS = 10, 600
"""A server that does not answer is tried for so long: at first, and once it has answered."""
POLL_SECONDS, TIMEOUT_SECONDS = 0.5, 60
_STAGES = {"building": "Unpacking and building", "checking": "Checking", "placing": "Playing its placement matches"}

ShapeT = TypeVar("ShapeT")


class _Refusal(msgspec.Struct):
    error: str


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A token goes only to the address that the user gave."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


class Client:
    def __init__(self, url: str, token: str | None, tell: Callable[[str], None]) -> None:
        self.url, self._tell, self._patience = (
            url.strip().rstrip("/").removesuffix("/submit"),
            tell,
            FIRST_PATIENCE_SECONDS,
        )
        self._token = (token or "").strip()
        if not self._token:
            raise InputError("a league's server needs your token. Give it with --token, or in ARENA_TOKEN.")
        if not (self._token.isascii() and self._token.isalnum()):
            raise InputError("the token has signs that no token has. Copy it again, with nothing around it.")

    def submit(self, source: str, name: str | None) -> Receipt:
        """Upload a file as it is, or a folder as a tar."""
        path = Path(source).expanduser()
        if path.name in MANIFESTS:
            source = str(path := path.parent)
        if not path.exists():
            raise InputError(f"{source} does not exist")
        terms, standing = self.ask("/api/league", Terms), self.ask("/api/me", Standing)
        if name and folded(name.strip()) != folded(standing.name):
            raise InputError(f"--name: this token enters bots as {quoted(standing.name)}, and under no other name")
        if standing.closed:
            raise ArenaError(standing.closed)
        with scratch_folder() as scratch:
            if path.is_dir():
                path = _packed(
                    copied_folder(source, scratch, terms.max_mb, self._tell), scratch / f"{path.resolve().name}.tar.gz"
                )
            with open_bytes(path) as file:
                content = file.read((terms.max_mb << 20) + 1)
        if len(content) > terms.max_mb << 20:
            raise InputError(f"{source} is refused: it holds more than this league's limit of {terms.max_mb:,} MB")
        query = urlencode({"file": path.name}, errors="replace")
        receipt = self.ask(f"/api/submissions?{query}", Receipt, content)
        self._tell(f"Accepted as submission {receipt.id} of {standing.name}: {self.url}/submissions/{receipt.id}")
        return receipt

    def follow(self, receipt: Receipt) -> Receipt:
        told = ""
        while not receipt.done:
            if told != (stage := _STAGES.get(receipt.state) or f"Number {(receipt.ahead or 0) + 1} in the queue"):
                self._tell(told := stage)
            time.sleep(POLL_SECONDS * (1 + min(receipt.ahead or 0, 5)))
            receipt = self.ask(f"/api/submissions/{receipt.id}", Receipt)
        return receipt

    def ask(self, path: str, shape: type[ShapeT], content: bytes | None = None) -> ShapeT:
        deadline, warned = time.monotonic() + self._patience, False
        while True:
            try:
                answer = self._send(path, content)
                break
            except (OSError, http.client.HTTPException) as error:
                reason = getattr(error, "reason", error)
                if time.monotonic() > deadline:
                    raise ArenaError(f"cannot reach {self.url}: {reason}") from None
                if not warned:
                    warned = True
                    self._tell(f"{self.url} does not answer ({reason}); trying again.")
                time.sleep(2 * POLL_SECONDS)
        self._patience = PATIENCE_SECONDS
        try:
            return msgspec.json.decode(answer, type=shape)
        except (ValueError, RecursionError, msgspec.DecodeError):
            raise InputError(f"{self.url} does not answer as a league's server does") from None

    def _send(self, path: str, content: bytes | None) -> bytes:
        """Return the body of an answer. Raise OSError for a failure that may pass."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/octet-stream"}
        try:
            if urlsplit(self.url).port == 0 or not urlsplit(self.url).hostname:  # A wrong port raises this too.
                raise ValueError
            request = urllib.request.Request(self.url + path, content, headers)
            with urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
                return bytes(response.read())
        except (ValueError, http.client.InvalidURL):
            raise InputError(f"--league: {quoted(self.url)} is not an address such as https://cards.example") from None
        except HTTPError as error:
            is_too_fast = error.code == 429 and error.headers["Retry-After"] == "1"
            if is_too_fast or error.code in (502, 503, 504) or (error.code == 500 and content is None):
                raise
            raise self._refusal(error) from None

    def _refusal(self, error: HTTPError) -> ArenaError:
        body = error.read(10_000)
        if target := error.headers["Location"]:
            return InputError(f"{self.url} leads on to {shorten(target, 200)}. Give that server's address.")
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            if error.code != 404:
                reason = msgspec.json.decode(body, type=_Refusal).error
                return InputError(reason) if error.code in (400, 401, 413) else ArenaError(reason)
        said = body.decode(errors="replace") if error.headers.get_content_type() == "text/plain" else ""
        return InputError(
            f"{self.url} is not a league's server, or refuses: {error.code} {shorten(said or error.reason, 200)}"
        )


def _packed(folder: Path, archive: Path) -> Path:
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, "bot")
    return archive
