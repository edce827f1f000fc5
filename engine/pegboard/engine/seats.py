"""The two seats at the table."""

from __future__ import annotations

from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Seat(IntEnum):
    """A player keeps one seat for a whole match. It indexes every pair of values."""

    FIRST = 0
    SECOND = 1

    other: Seat
    """The opponent's seat."""


Seat.FIRST.other = Seat.SECOND
Seat.SECOND.other = Seat.FIRST

SEATS = (Seat.FIRST, Seat.SECOND)


def with_seat(pair: tuple[T, T], seat: Seat, value: T) -> tuple[T, T]:
    """`pair` with that seat's value replaced."""
    return (pair[0], value) if seat else (value, pair[1])


def by_seat(seat: Seat, own: T, others: T) -> tuple[T, T]:
    """A pair with `own` at that seat."""
    return (others, own) if seat else (own, others)
