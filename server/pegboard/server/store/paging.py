"""Pages of an index or of a log, for the RPCs that list things."""

import math
from typing import NamedTuple, Protocol

from pegboard.server.common.errors import Refusal, bad_request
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
    size = _size(request)
    rows = await store.index_page(index, size + 1, _place(request.page_token))
    if len(rows) <= size:
        return Page(rows, "")
    member, score = rows[size - 1]
    return Page(rows[:size], f"{score!r}_{member}")


def page_of_numbers(numbers: range, request: PageRequest) -> tuple[range, str]:
    """A page of places in a log, and the token of the next page."""
    if token := request.page_token:
        if not (token.isascii() and token.isdigit() and len(token) < 12 and int(token) in numbers):
            raise _bad_token()
        numbers = numbers[numbers.index(int(token)) :]
    size = _size(request)
    return numbers[:size], str(numbers[size]) if len(numbers) > size else ""


def _size(request: PageRequest) -> int:
    if request.page_size < 0:
        raise bad_request("page_size", f"page_size cannot be {request.page_size}.")
    return min(request.page_size or USUAL_PAGE, LONGEST_PAGE)


def _place(token: str) -> tuple[str, float] | None:
    if not token:
        return None
    score, _, member = token.partition("_")
    try:
        if member and math.isfinite(float(score)):
            return member, float(score)
    except ValueError:
        pass
    raise _bad_token()


def _bad_token() -> Refusal:
    return bad_request("page_token", "page_token must be a next_page_token from this list.")
