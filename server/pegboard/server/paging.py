"""Pages of an index, for the RPCs that list things."""

import math
from typing import NamedTuple, Protocol

from pegboard.server.errors import bad_request
from pegboard.server.store import Store

USUAL_PAGE = 20
LONGEST_PAGE = 100


class PageRequest(Protocol):
    page_size: int
    page_token: str


class Page(NamedTuple):
    rows: list[tuple[str, float]]
    next_token: str


async def read_page(store: Store, index: str, request: PageRequest) -> Page:
    if request.page_size < 0:
        raise bad_request("page_size", f"page_size cannot be {request.page_size}.")
    size = min(request.page_size or USUAL_PAGE, LONGEST_PAGE)
    rows = await store.index_page(index, size + 1, _place(request.page_token))
    if len(rows) <= size:
        return Page(rows, "")
    member, score = rows[size - 1]
    return Page(rows[:size], f"{score!r}_{member}")


def _place(token: str) -> tuple[str, float] | None:
    if not token:
        return None
    score, _, member = token.partition("_")
    try:
        if member and math.isfinite(float(score)):
            return member, float(score)
    except ValueError:
        pass
    raise bad_request("page_token", "page_token must be a next_page_token from this list.")
