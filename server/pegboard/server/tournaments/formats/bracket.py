"""A knockout's bracket. It is pure."""

from collections.abc import Sequence

Places = list[int | None]
"""Who is at each place of a round, from the top down. Places 2n and 2n + 1 meet."""


def qualifiers(entrants: int) -> int:
    """The top quarter, rounded up, and always enough for a final."""
    return max(-(-entrants // 4), 2)


def seed_order(size: int) -> list[int]:
    """The seeds from the top of the bracket down: 1, 8, 4, 5, 3, 6, 2, 7.

    If the better seed always wins, each round has the best left against the worst left.
    """
    order = [1]
    while len(order) < size:
        both = 2 * len(order) + 1
        # Every other pair is turned over, which carries the second seed to the bottom.
        pairs = [(s, both - s) if n % 2 == 0 else (both - s, s) for n, s in enumerate(order)]
        order = [seed for pair in pairs for seed in pair]
    return [seed for pair in zip(order[::2], order[1::2], strict=True) for seed in sorted(pair)]


def first_places(seeded: Sequence[int]) -> Places:
    """From the entrants, top seed first. The empty places give the top seeds their byes."""
    size = max(1 << (len(seeded) - 1).bit_length(), 2)
    return [seeded[seed - 1] if seed <= len(seeded) else None for seed in seed_order(size)]
