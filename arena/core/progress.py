"""The hook through which a pass over stored matches tells how far it is. Only the commands listen to it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from contextvars import ContextVar
from typing import Protocol, TypeVar

ItemT = TypeVar("ItemT")


class Meter(Protocol):
    def progress(self, done: int, total: int) -> None: ...

    def close(self) -> None: ...


NEW_METER = ContextVar[Callable[[str], Meter] | None]("NEW_METER", default=None)
"""The function that makes a meter, from the name of the unit that it counts."""


def metered(items: Iterable[ItemT], done_after: Callable[[ItemT], int], total: int, unit: str) -> Iterator[ItemT]:
    """Yield the items. Once the caller has dealt with one, `done_after` says how many units of the total are done."""
    new_meter = NEW_METER.get()
    if new_meter is None:
        yield from items
        return
    with closing(new_meter(unit)) as meter:
        for item in items:
            yield item
            meter.progress(min(done_after(item), total), total)
