"""A surface is a set of facts, each a line such as `pegboard play --to: defaults to 121`.

A fact that is lost is a break, and a new one is not. Requirements go the other way round.
"""

from collections.abc import Iterable

_REQUIRES = ": requires "


def breaks(released: Iterable[str], present: Iterable[str]) -> list[str]:
    before, now = set(released), set(present)
    subjects = {fact.partition(": ")[0] for fact in before}
    lost = [fact for fact in before - now if _REQUIRES not in fact]
    demanded = [
        fact for fact in now - before if _REQUIRES in fact and fact.partition(": ")[0] in subjects
    ]
    return sorted([*(f"no longer true: {f}" for f in lost), *(f"new: {f}" for f in demanded)])
