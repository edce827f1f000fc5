"""Long stretches of work, and the address that is to wait for them.

What a call costs can lie deep inside it: a match of 100 games is a hundred times the work of one.
Such places measure themselves here, and need not know who is calling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from time import thread_time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pegboard.server.limits.fair_queue import FairQueue

_LONG_SECONDS = 0.002


@dataclass(slots=True)
class Bill:
    turns: FairQueue
    line: str | None
    has_grown: bool = False
    """By a long stretch, since the last `rest`."""


_bill: ContextVar[Bill | None] = ContextVar("bill", default=None)


def charge_to(turns: FairQueue, line: str | None) -> Bill:
    """Whatever this task measures from now on, and the tasks that it starts."""
    _bill.set(bill := Bill(turns, line))
    return bill


def hand_on() -> Callable[[], object]:
    """For a call that works in the background. Any task that calls the result shares its bill."""
    return partial(_bill.set, _bill.get())


@contextmanager
def measured() -> Iterator[None]:
    """Never await inside it: other callers' work would be counted too."""
    began = thread_time()
    try:
        yield
    finally:
        if bill := _bill.get():
            seconds = thread_time() - began
            bill.turns.charge(bill.line, seconds=seconds)
            bill.has_grown |= seconds > _LONG_SECONDS


def count(items: int) -> None:
    """For work that cannot be timed, since it waits for the store: a read of each item."""
    if bill := _bill.get():
        bill.turns.charge(bill.line, items=items)


async def rest() -> None:
    """Before a long stretch, until earlier ones are paid for. Hold no lock: it can be seconds."""
    if bill := _bill.get():
        bill.has_grown = False
        await bill.turns.wait_out(bill.line)
