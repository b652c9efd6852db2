"""Views as dictionaries that take little memory, because equal lists in them are one object."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any, NoReturn

import msgspec

from arena.games.state import State

LISTS_KEPT = 1 << 14
LONGEST_TRICK = 3


class SharedList(list[Any]):
    """A list that several views may hold. It refuses to be changed, as that would change them all."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("the views of a frame share their lists. To change a view, take copy.deepcopy(view) first.")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __deepcopy__(self, memo: object) -> list[Any]:
        return [deepcopy(item) for item in self]

    def __copy__(self) -> list[Any]:
        return list(self)

    def __reduce__(self) -> tuple[type["SharedList"], tuple[tuple[Any, ...]]]:
        return SharedList, (tuple(self),)


class ListPool:
    """A maker of shared lists, which reuses a recent one if it is equal and for the same field.

    No two fields of a view share a list, so those of a deep copy are independent.
    """

    def __init__(self) -> None:
        self._pooled = lru_cache(LISTS_KEPT)(self._new_list)
        self._move = lru_cache(LISTS_KEPT)(SharedList)

    def view_of(self, state: State) -> dict[str, Any]:
        """Return the view of the seat to move, equal to its parsed JSON."""
        # Unlike parsing, this keeps the pack's one string for each card.
        view: dict[str, Any] = msgspec.to_builtins(state.view(state.turn), str_keys=True)
        for name, value in view.items():
            if type(value) in (list, tuple):
                view[name] = self.shared(name, value)
        return view

    def shared(self, field: str, items: Sequence[Any]) -> SharedList:
        try:
            if items and type(items[0]) is tuple and len(items) > LONGEST_TRICK:  # A history is never seen twice.
                return SharedList(tuple(map(self._move, items)))
            if items and type(items[0]) is list:
                return self._pooled(field, tuple(map(tuple, items)))
            return self._pooled(field, tuple(items))
        except TypeError:  # It holds something that cannot be hashed.
            return SharedList(msgspec.json.decode(msgspec.json.encode(items)))

    def _new_list(self, field: str, items: tuple[Any, ...]) -> SharedList:
        return SharedList(tuple(self._pooled(field, item) if type(item) is tuple else item for item in items))
