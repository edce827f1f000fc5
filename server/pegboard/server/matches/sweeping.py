"""Wake-ups can be lost, so whatever waits for one also reads the store from time to time."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

_AT_ONCE = 32
_PAUSE_SECONDS = 0.01


async def sweep(items: Iterable[T], wake: Callable[[T], None]) -> None:
    """A few at a time: those share a trip to the store, and no move waits behind them all."""
    for number, item in enumerate(list(items), 1):
        wake(item)
        if number % _AT_ONCE == 0:
            await asyncio.sleep(_PAUSE_SECONDS)
