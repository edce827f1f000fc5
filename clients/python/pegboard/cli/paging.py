"""Reading no more of one of the server's lists than is wanted."""

from collections.abc import AsyncIterator
from typing import TypeVar

T = TypeVar("T")


async def first(limit: int, items: AsyncIterator[T]) -> list[T]:
    found = []
    async for item in items:
        found.append(item)
        if len(found) == limit:
            break
    return found
