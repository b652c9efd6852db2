"""Invitations: a room's address as another device can open it, with a QR code."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import segno

from arena.apps.webserver.addresses import is_private_to_this_machine, network_origin


class Invitations:
    def __init__(self, host: str, public: Sequence[str]) -> None:
        self._host = host
        self._public = [urlsplit(url.strip()) for url in public]

    def shared_origin(self, origin: str, port: int) -> str | None:
        """Return where others reach the server that a browser has reached at `origin`, or None if they cannot."""
        if not is_private_to_this_machine(urlsplit(origin).hostname or ""):
            return origin
        public = (f"{parts.scheme}://{parts.netloc}" for parts in self._public)
        return next(public, None) or network_origin(self._host, port)

    def to(self, room: str, origin: str, port: int) -> dict[str, Any]:
        """Return the invitation to a room that its host's browser has reached at `origin`."""
        shared = self.shared_origin(origin, port)
        url = f"{shared or origin}/room/{room}"
        return {"url": url, "qr": _qr_code(url) if shared else None}


@lru_cache(256)
def _qr_code(url: str) -> str:
    return segno.make_qr(url).svg_data_uri(light="#fff", omitsize=True)
