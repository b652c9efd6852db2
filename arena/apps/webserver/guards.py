"""Rate limits, and the checks of a request's Host and Origin headers."""

import ipaddress
import socket
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

from arena.core.errors import InputError
from arena.core.text import quoted


class TokenBucket:
    """A rate limit that permits `burst` requests at once, and then `per_second` each second."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._rate = per_second
        self._tokens = float(burst)
        self._refilled_at = monotonic()

    @property
    def full(self) -> bool:
        return self._tokens + (monotonic() - self._refilled_at) * self._rate >= self._burst

    def take(self) -> bool:
        """Spend a token if there is one, and return whether there was."""
        now = monotonic()
        self._tokens = min(self._tokens + (now - self._refilled_at) * self._rate, self._burst)
        self._refilled_at = now
        allowed = self._tokens >= 1
        self._tokens -= allowed
        return allowed


class RateLimiter:
    """A token bucket for each visitor."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._buckets = defaultdict[object, TokenBucket](lambda: TokenBucket(burst, per_second))

    def take(self, visitor: object) -> bool:
        return self._buckets[visitor].take()

    def tidy(self) -> None:
        """Forget the buckets that are full again."""
        for visitor in [visitor for visitor, bucket in self._buckets.items() if bucket.full]:
            del self._buckets[visitor]


class Origins:
    """The origins and host names that a server answers to.

    A page elsewhere must not reach the server through a visitor's browser, either directly (cross-site request
    forgery) or under a name of its own that leads here (DNS rebinding).
    """

    def __init__(self, host: str, public: Sequence[str]) -> None:
        self._public = set()
        self._names = {"localhost", host.lower(), socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
        for url in public:
            try:
                parts = urlsplit(url.strip().lower())
                default_port = {"http": 80, "https": 443}[parts.scheme]
                self._names.add(parts.hostname or "")
                self._public.add(f"{parts.scheme}://{parts.netloc.removesuffix(f':{default_port}')}")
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
