"""Compiled code replaces these operations on bytes by the C in buffers.pxd, which checks no bounds."""


def copy(into: bytearray, at: int, source: bytes | bytearray, start: int, size: int) -> None:
    into[at : at + size] = source[start : start + size]


def holds(text: bytes, at: int, piece: bytes, size: int) -> bool:
    return text[at : at + size] == piece


def line_end(text: bytes, start: int, end: int) -> int:
    """Return the place of the first newline from `start` on, or -1 if there is none before `end`."""
    return text.find(b"\n", start, end)
