"""Things that one thread may use at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from queue import LifoQueue
from typing import Generic, TypeVar

T = TypeVar("T")


class Pool(Generic[T]):
    """The one last used is lent first, so that no process is started until it is needed."""

    def __init__(self, items: Iterable[T]) -> None:
        self._idle: LifoQueue[T] = LifoQueue()
        for item in items:
            self._idle.put(item)

    @contextmanager
    def borrowed(self) -> Iterator[T]:
        item = self._idle.get()
        try:
            yield item
        finally:
            self._idle.put(item)
