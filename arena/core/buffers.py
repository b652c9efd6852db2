"""Operations on bytes. Compiled code uses the C macros in buffers.pxd instead, which do not check bounds."""


def copy(into: bytearray, at: int, source: bytes | bytearray, start: int, size: int) -> None:
    into[at : at + size] = source[start : start + size]


def holds(text: bytes, at: int, piece: bytes, size: int) -> bool:
    """Return whether `text` contains the `size` bytes of `piece` at index `at`."""
    return text[at : at + size] == piece


def line_end(text: bytes, start: int, end: int) -> int:
    """Return the index of the first newline in `text[start:end]`, or -1 if there is none."""
    return text.find(b"\n", start, end)
