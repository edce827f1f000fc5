"""A few places for the calls that wait on one slow worker."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pegboard.server.common.errors import Refusal


class WaitingRoom:
    def __init__(self, places: int, *, for_one_address: int, full: Callable[[], Refusal]) -> None:
        self._places = places
        self._for_one_address = for_one_address
        self._full = full
        self._taken: Counter[str | None] = Counter()

    @contextmanager
    def place(self, address: str | None) -> Iterator[None]:
        """Raises `Refusal`. A program on this machine has no address, and may take any place."""
        has_its_share = address and self._taken[address] >= self._for_one_address
        if has_its_share or self._taken.total() >= self._places:
            raise self._full()
        self._taken[address] += 1
        try:
            yield
        finally:
            self._taken -= Counter([address])
