"""Refuse to run a checkout in which an edited module is shadowed by its old compiled copy.

A build in place notes the checksum of each source; see setup.py. An installed wheel has no such note.
"""

import os
import sys
import zlib

from arena.core.errors import ArenaError

PACKAGE = os.path.dirname(os.path.dirname(__file__))


class StaleBuild(ArenaError, ImportError):
    """A compiled module's source has changed since the build."""


def require_fresh_build() -> None:
    try:
        with open(os.path.join(PACKAGE, f"{sys.implementation.cache_tag}.checksums"), encoding="utf-8") as note:
            built = dict(line.split() for line in note)
    except FileNotFoundError:
        return
    edited = [name for name, checksum in built.items() if _checksum(name) != checksum]
    if edited and any(name.endswith(".so") for _, _, names in os.walk(PACKAGE) for name in names):
        raise StaleBuild(
            f"arena/{edited[0]} has changed since it was compiled, and the old build would run in its place. "
            f"Build again in {os.path.dirname(PACKAGE)}: pip install -e ."
        )


def _checksum(name: str) -> str | None:
    try:
        with open(os.path.join(PACKAGE, name), "rb") as source:
            return str(zlib.crc32(source.read()))
    except FileNotFoundError:
        return None
