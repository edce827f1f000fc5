"""Logs in this process's memory. A long one is slow to fold, so it should not be read twice."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Cache(Generic[T]):
    """Each id has one value for as long as anything uses it. The latest few are kept longer."""

    def __init__(self, kept_unused: int) -> None:
        self.in_use: WeakValueDictionary[str, T] = WeakValueDictionary()
        self._kept_unused = kept_unused
        self._recent: OrderedDict[str, T] = OrderedDict()

    def keep(self, key: str, value: T) -> None:
        self._recent[key] = value
        self._recent.move_to_end(key)
        if len(self._recent) > self._kept_unused:
            self._recent.popitem(last=False)

    def trim(self, size_of: Callable[[T], int], most: int) -> None:
        """Keep only the latest whose sizes come to no more than that."""
        for key, value in reversed(list(self._recent.items())):
            if (size := size_of(value)) > most:
                del self._recent[key]
            else:
                most -= size
