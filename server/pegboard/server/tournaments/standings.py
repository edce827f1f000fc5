"""Standings: by game points, games won, net spread, plus spread, then head to head. It is pure."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from pegboard.server.tournaments.scoring import Tally

Who = TypeVar("Who", bound=Hashable)

Meeting = tuple[Sequence[Who], Sequence[Tally]]
"""A pairing's one or two players, and what it came to for each."""


class Standing(NamedTuple, Generic[Who]):
    place: int
    who: Who
    tally: Tally


def rank(players: Iterable[Who], meetings: Sequence[Meeting[Who]]) -> list[Standing[Who]]:
    """Players who are level on everything share a place, and keep the order that they came in."""
    parts: dict[Who, list[Tally]] = {who: [Tally()] for who in players}
    for sides, tallies in meetings:
        for side, who in enumerate(sides):
            parts[who].append(tallies[side])
    totals = {who: Tally(*map(sum, zip(*tallies, strict=True))) for who, tallies in parts.items()}
    merit = {who: total[:4] for who, total in totals.items()}

    head_to_head: Counter[Who] = Counter()
    for sides, tallies in meetings:
        if len(sides) == 2 and merit[sides[0]] == merit[sides[1]]:
            for who, tally in zip(sides, tallies, strict=True):
                head_to_head[who] += tally.wins - tally.losses

    def key(who: Who) -> tuple[int, ...]:
        return *merit[who], head_to_head[who]

    standings: list[Standing[Who]] = []
    for _, level in groupby(sorted(totals, key=key, reverse=True), key):
        place = len(standings) + 1
        standings += [Standing(place, who, totals[who]) for who in level]
    return standings


def win_rate_interval(tally: Tally) -> tuple[float, float]:
    """Wilson's 95% interval."""
    games, z = tally.wins + tally.losses, 1.959964
    if not games:
        return 0, 1
    middle = (tally.wins + z**2 / 2) / (games + z**2)
    margin = z * math.sqrt(tally.wins * tally.losses / games + z**2 / 4) / (games + z**2)
    # Rounding would leave an unbeaten player's own rate just outside it.
    return middle - margin if tally.wins else 0, middle + margin if tally.losses else 1
