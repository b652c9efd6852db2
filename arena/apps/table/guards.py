"""These guards decide who may send requests to a server, and how often."""

import ipaddress
import socket
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

from arena.core.errors import InputError
from arena.core.text import quoted


class Refused(Exception):
    """A visitor's request is refused. The argument is a word that the page explains in the visitor's language."""


class Allowance:
    """An allowance is a token bucket: it permits `burst` requests at once, and then `a_second` each second."""

    def __init__(self, burst: int, a_second: float) -> None:
        self._burst = burst
        self._rate = a_second
        self._left = float(burst)
        self._at = monotonic()

    @property
    def full(self) -> bool:
        return self._left + (monotonic() - self._at) * self._rate >= self._burst

    def take(self) -> bool:
        now = monotonic()
        self._left = min(self._left + (now - self._at) * self._rate, self._burst)
        self._at = now
        allowed = self._left >= 1
        self._left -= allowed
        return allowed


class Allowances:
    """Each visitor has an allowance of their own, which is forgotten once it is full again."""

    def __init__(self, burst: int, a_second: float) -> None:
        self._own = defaultdict[object, Allowance](lambda: Allowance(burst, a_second))

    def take(self, visitor: object) -> bool:
        return self._own[visitor].take()

    def tidy(self) -> None:
        for visitor in [visitor for visitor, allowance in self._own.items() if allowance.full]:
            del self._own[visitor]


class Origins:
    """A server answers only to its own origins and host names.

    A page elsewhere must not reach it through a visitor's browser, even under a name of its own that leads here.
    """

    def __init__(self, host: str, public: Sequence[str]) -> None:
        self._public = set()
        self._names = {"localhost", host.lower(), socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        for url in public:
            try:
                parts = urlsplit(url.strip().lower())
                usual = {"http": 80, "https": 443}[parts.scheme]
                self._names.add(parts.hostname or "")
                self._public.add(f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual}')}")
            except (ValueError, KeyError):
                raise InputError(f"--origin: {quoted(url)} is not an address such as https://cards.example") from None

    def knows_host(self, host: str) -> bool:
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        return False

    def allows(self, origin: str | None, host: str) -> bool:
        """Say whether a request may come from this origin. Only a program that is not a browser sends none."""
        return origin is None or origin.lower() in (*self._public, f"http://{host.lower()}", f"https://{host.lower()}")
