"""The client of `arena submit`, which sends a bot to a contest's server and follows it there across restarts."""

import ssl
import tarfile
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlencode

import httpx
import msgspec

from arena.apps.site.answers import ContestTerms, EntrantStatus, Receipt
from arena.core.errors import ArenaError, InputError
from arena.core.text import quoted, shorten
from arena.core.textfiles import open_bytes
from arena.league.registry import folded
from arena.league.unpack import copied_folder
from arena.referee.launch.scratch import scratch_folder
from arena.tournament.config.folders import is_manifest

FIRST_RETRY_SECONDS = 10
"""How long to retry a server that has never answered."""
RETRY_SECONDS = 600
"""How long to retry a server that has answered before."""
POLL_SECONDS = 0.5
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 16
_STAGES = {"building": "Unpacking and building", "checking": "Checking", "placing": "Playing its placement matches"}

ShapeT = TypeVar("ShapeT")


class _Refusal(msgspec.Struct):
    error: str


class _Busy(Exception):
    """The server, or its proxy, cannot answer for now."""


class Client:
    """A connection to a contest's server. With `allow_http`, the token may go to another machine without TLS."""

    def __init__(self, url: str, token: str | None, tell: Callable[[str], None], allow_http: bool = False) -> None:
        self.url = url.strip().rstrip("/").removesuffix("/submit")
        self.path = ""
        """The path of the last upload's page."""
        self._tell = tell
        self._retry_seconds = FIRST_RETRY_SECONDS
        token = (token or "").strip()
        if not token:
            raise InputError("a league's server needs your token. Give it with --token, or in ARENA_TOKEN.")
        if not (token.isascii() and token.isalnum()):
            raise InputError("the token has signs that no token has. Copy it again, with nothing around it.")
        address = _address(self.url)
        is_local = _is_this_machine(address.host)
        if address.scheme == "http" and not (is_local or allow_http):
            raise InputError(
                f"--league: over http://, anyone on the way to {quoted(address.host)} could read your token. "
                "Use its https:// address or, on a network that you trust, add --allow-http."
            )
        # No redirect is followed, so the token goes only to the address that the user gave.
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {token}"},
            timeout=TIMEOUT_SECONDS,
            verify=ssl.create_default_context(),  # A school's own authority is in the system's store.
            trust_env=not is_local,
        )

    def close(self) -> None:
        self._http.close()

    def submit(self, source: str, name: str | None, only_check: bool = False) -> Receipt:
        """Upload a file as it is, or a folder as a tar."""
        path = Path(source).expanduser()
        if is_manifest(path):
            path = path.parent
            source = str(path)
        if not path.exists():
            raise InputError(f"{source} does not exist")
        terms = self.ask("/api/league", ContestTerms)
        entrant = self.ask("/api/me", EntrantStatus)
        if name and folded(name.strip()) != folded(entrant.name):
            raise InputError(f"--name: this token enters bots as {quoted(entrant.name)}, and under no other name")
        if only_check and not terms.checks_per_hour:
            raise InputError(f"{self.url} runs an older arena, which cannot only check a bot")
        if entrant.closed and not only_check:
            raise ArenaError(entrant.closed)
        with scratch_folder() as scratch:
            if path.is_dir():
                copy = copied_folder(source, scratch, terms.max_mb, self._tell)
                path = _pack_as_tar(copy, scratch / f"{path.resolve().name}.tar.gz")
            with open_bytes(path) as file:
                content = file.read((terms.max_mb << 20) + 1)
        if len(content) > terms.max_mb << 20:
            raise InputError(f"{source} is refused: it holds more than this league's limit of {terms.max_mb:,} MB")
        query = urlencode({"file": path.name}, errors="replace")
        noun = "check" if only_check else "submission"
        receipt = self.ask(f"/api/{noun}s?{query}", Receipt, content)
        self.path = f"/{noun}s/{receipt.id}"
        self._tell(f"Accepted as {noun} {receipt.id} of {entrant.name}: {self.url}{self.path}")
        return receipt

    def follow(self, receipt: Receipt) -> Receipt:
        """Poll a submission until it is done, and tell the user of each new stage."""
        last_stage = ""
        while not receipt.done:
            stage = _STAGES.get(receipt.state) or f"Number {(receipt.ahead or 0) + 1} in the queue"
            if stage != last_stage:
                self._tell(stage)
                last_stage = stage
            time.sleep(POLL_SECONDS * (1 + min(receipt.ahead or 0, 5)))
            receipt = self.ask(f"/api{self.path}", Receipt)
        return receipt

    def ask(self, path: str, shape: type[ShapeT], content: bytes | None = None) -> ShapeT:
        """GET a path, or POST `content` to it, retrying while the server is away. Decode the answer as `shape`."""
        deadline = None
        while True:
            try:
                answer = self._send(path, content)
                break
            except (_Busy, httpx.RequestError) as reason:
                if deadline is None:  # It runs from the first failure, as an upload may have taken long until then.
                    deadline = time.monotonic() + self._retry_seconds
                    self._tell(f"{self.url} does not answer ({reason}); trying again.")
                elif time.monotonic() > deadline:
                    raise ArenaError(f"cannot reach {self.url}: {reason}") from None
                time.sleep(2 * POLL_SECONDS)
        self._retry_seconds = RETRY_SECONDS
        try:
            return msgspec.json.decode(answer, type=shape)
        except (ValueError, RecursionError, msgspec.DecodeError):
            raise InputError(f"{self.url} does not answer as a league's server does") from None

    def _send(self, path: str, content: bytes | None) -> bytes:
        """Return the body of an answer. Raise _Busy or a RequestError for a failure that may pass."""
        if content is None:
            answer = self._http.get(self.url + path)
        else:
            # The timeout holds for each chunk, so an upload may take any time while it moves.
            chunks = (content[at : at + CHUNK_BYTES] for at in range(0, len(content), CHUNK_BYTES))
            headers = {"Content-Type": "application/octet-stream", "Content-Length": str(len(content))}
            # The last megabytes are still in the system's buffers when the wait for the answer begins.
            timeout = httpx.Timeout(TIMEOUT_SECONDS, read=RETRY_SECONDS)
            answer = self._http.post(self.url + path, content=chunks, headers=headers, timeout=timeout)
        status = answer.status_code
        is_too_fast = status == 429 and answer.headers.get("Retry-After") == "1"
        if is_too_fast or status in (502, 503, 504) or (status == 500 and content is None):
            raise _Busy(answer.reason_phrase)
        if not answer.is_success:
            raise self._refusal(answer)
        return answer.content

    def _refusal(self, answer: httpx.Response) -> ArenaError:
        status = answer.status_code
        if target := answer.headers.get("Location"):
            return InputError(f"{self.url} leads on to {shorten(target, 200)}. Give that server's address.")
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            if status != 404:
                reason = msgspec.json.decode(answer.content[:10_000], type=_Refusal).error
                return InputError(reason) if status in (400, 401, 413) else ArenaError(reason)
        said = answer.text if answer.headers.get("Content-Type", "").startswith("text/plain") else ""
        return InputError(
            f"{self.url} is not a league's server, or refuses: {status} {shorten(said or answer.reason_phrase, 200)}"
        )


def _address(url: str) -> httpx.URL:
    with suppress(ValueError, httpx.InvalidURL):
        address = httpx.URL(url)
        if address.host and "%" not in address.host and (address.port is None or 0 < address.port < 1 << 16):
            return address
    raise InputError(f"--league: {quoted(url)} is not an address such as https://cards.example")


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost"


def _pack_as_tar(folder: Path, archive: Path) -> Path:
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, "bot")
    return archive
