"""Standings: by game points, games won, net spread, plus spread, then head to head. It is pure."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from pegboard.server.tournaments.rounds import Pairing
from pegboard.server.tournaments.scoring import Tally, sum_of

Who = TypeVar("Who", bound=Hashable)

Meeting = tuple[Who, Who, int]
"""A player, their opponent in one pairing, and the player's wins less their losses in it."""


class Standing(NamedTuple, Generic[Who]):
    place: int
    who: Who
    tally: Tally


def totals_of(pairings: Iterable[Pairing], others: Iterable[int] = ()) -> dict[int, Tally]:
    """By entrant number. `others` are listed even if they have no pairing."""
    parts: dict[int, list[Tally]] = defaultdict(list, {number: [Tally()] for number in others})
    for pairing in pairings:
        for number, tally in zip(pairing.entrants, pairing.tallies, strict=True):
            parts[number].append(tally)
    return {number: sum_of(parts[number]) for number in sorted(parts)}


def meetings_of(pairings: Iterable[Pairing]) -> Iterator[Meeting[int]]:
    for pairing in pairings:
        if pairing.table:
            (first, second), (firsts, seconds) = pairing.entrants, pairing.tallies
            yield first, second, firsts.wins - firsts.losses
            yield second, first, seconds.wins - seconds.losses


def rank(totals: Mapping[Who, Tally], meetings: Iterable[Meeting[Who]]) -> list[Standing[Who]]:
    """Players who are level on everything share a place, and keep the order that they came in."""
    merit = {who: total[:4] for who, total in totals.items()}
    head_to_head = dict.fromkeys(totals, 0)
    if len(set(merit.values())) < len(merit):
        for who, opponent, net_wins in meetings:
            if merit[who] == merit[opponent]:
                head_to_head[who] += net_wins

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
