# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Write a network's inputs as named blocks. features.pxd gives the C types.

Each call of a writer adds one block after the last, so no offset is ever written by hand. The same calls on a
`recorder` give the layout, as OpenSpiel's observers do.
"""

from typing import Any, NamedTuple

from arena.games import bits

BYTE_SCALE = _BYTE_SCALE = 32
"""In an int8 row, a feature of 1 is this byte, so features run from about -4 to 4. The second name is a C number."""


class FeatureBlock(NamedTuple):
    name: str
    offset: int
    size: int


class FeatureWriter:
    """Fill the rows of a two-dimensional array: int8 for quantised features, or float32 for ones from -1 to 1.

    Nothing is ever written outside the present block and row. `finish_row` reports blocks that do not fit.
    """

    def __init__(self, rows: Any = None) -> None:
        self.blocks: list[FeatureBlock] | None = [] if rows is None else None
        """A writer without an array only records its blocks here."""
        self.muted = False
        self._prefix = ""
        self._end = self._row_end = 0
        self._limit = -1
        """A block is written only if it ends by this offset."""
        self._open_start = self._open_size = 0
        """This is the block that `set` and `increment` fill."""
        self._rows = 0 if rows is None else rows.shape[0]
        self._width = 0 if rows is None else rows.shape[1]
        self._is_quantised = rows is not None and rows.itemsize == 1
        if self._is_quantised:
            self._bytes = rows.reshape(-1)
        elif rows is not None:
            self._floats = rows.reshape(-1)

    def start_row(self, row: int) -> None:
        """Clear a row, and write the next blocks into it."""
        if not 0 <= row < self._rows:
            raise IndexError(f"there is no row {row} among {self._rows}")
        start = row * self._width
        end = start + self._width
        self._end = start
        self._row_end = self._limit = end
        self._open_size = 0
        if self._is_quantised:
            _clear_bytes(self._bytes, start, end)
        else:
            _clear_floats(self._floats, start, end)

    def finish_row(self) -> None:
        if self._end != self._row_end:
            raise ValueError(f"{self._width + self._end - self._row_end} features do not fit a row of {self._width}")

    def group(self, name: str, index: int) -> None:
        """Name the following blocks `name[index].block`, until the next group or `end_group`."""
        if self.blocks is not None:
            self._set_prefix(name, index)

    def _set_prefix(self, name: str, index: int) -> None:
        self._prefix = f"{name}[{index}]."

    def end_group(self) -> None:
        if self.blocks is not None:
            self._prefix = ""

    def mute(self, muted: bool) -> None:
        """While a writer is muted, blocks keep their offsets and stay zero."""
        self.muted = muted
        self._limit = -1 if muted or self.blocks is not None else self._row_end

    def _reserve(self, name: str, size: int) -> int:
        """Add a block, and return its offset, or -1 if it must not be written."""
        start = self._end
        self._end = start + size
        if self._end <= self._limit and size > 0:
            return start
        if self.blocks is not None:
            self._record(name, size)
        self._end = max(self._end, start)
        return -1

    def _record(self, name: str, size: int) -> None:
        assert self.blocks is not None
        self.blocks.append(FeatureBlock(self._prefix + name, self._end - size, size))

    def _write(self, offset: int, value: float) -> None:
        if self._is_quantised:
            self._bytes[offset] = int(max(min(value * _BYTE_SCALE, 127.0), -127.0))
        else:
            self._floats[offset] = max(min(value, 1.0), -1.0)

    def block(self, name: str, size: int) -> None:
        """Add a block of zeros, for `set` and `increment` to fill."""
        self._open_start = self._reserve(name, size)
        self._open_size = size if self._open_start >= 0 else 0

    def set(self, index: int, value: float) -> None:
        """Set a feature of the last `block`. An index outside it sets none."""
        if 0 <= index < self._open_size:
            self._write(self._open_start + index, value)

    def increment(self, index: int) -> None:
        """Add 1 to a quantised feature of the last `block`, which can count up to three."""
        if 0 <= index < self._open_size and self._is_quantised:
            self._bytes[self._open_start + index] += _BYTE_SCALE

    def scalar(self, name: str, value: float) -> None:
        if (offset := self._reserve(name, 1)) >= 0:
            self._write(offset, value)

    def flags(self, name: str, mask: int, size: int) -> None:
        """Add the lowest `size` bits of a mask, which must be fewer than 64."""
        if (start := self._reserve(name, size)) < 0:
            return
        mask &= bits.bit(size) - 1
        if self._is_quantised:
            while mask:
                self._bytes[start + bits.lowest(mask)] = _BYTE_SCALE
                mask &= mask - 1
        else:
            while mask:
                self._floats[start + bits.lowest(mask)] = 1
                mask &= mask - 1

    def one_hot(self, name: str, index: int, size: int) -> None:
        """Add `size` features, with a 1 at `index` if that is among them."""
        if (start := self._reserve(name, size)) >= 0 and 0 <= index < size:
            self._write(start + index, 1.0)

    def thermometer(self, name: str, count: int, size: int) -> None:
        """Add `size` features, of which the first `count` are 1."""
        self.flags(name, bits.bit(max(min(count, size), 0)) - 1, size)


def _clear_bytes(values: Any, start: int, end: int) -> None:
    """A C compiler turns this loop into `memset`, which is quicker than to make a slice."""
    for index in range(start, end):
        values[index] = 0


def _clear_floats(values: Any, start: int, end: int) -> None:
    for index in range(start, end):
        values[index] = 0


def recorder() -> FeatureWriter:
    return FeatureWriter()
