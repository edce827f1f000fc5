"""Standings: by game points, and then by the tie-breaks. It is pure."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from pegboard.server.tournaments.rounds import Pairing
from pegboard.server.tournaments.scoring import Tally, sum_of

Who = TypeVar("Who", bound=Hashable)

Meeting = tuple[Who, Who, int]
"""A player, their opponent in one pairing, and the player's wins less their losses in it."""

TIE_BREAKS = "wins", "spread", "plus-spread", "skunks", "head-to-head"


class Standing(NamedTuple, Generic[Who]):
    place: int
    who: Who
    tally: Tally


def totals_of(pairings: Iterable[Pairing]) -> dict[int, Tally]:
    """By entrant number."""
    parts: dict[int, list[Tally]] = defaultdict(list)
    for pairing in pairings:
        for number, tally in zip(pairing.entrants, pairing.tallies, strict=True):
            if number != pairing.extra_for:
                parts[number].append(tally)
    return {number: sum_of(parts[number]) for number in sorted(parts)}


def meetings_of(pairings: Iterable[Pairing]) -> Iterator[Meeting[int]]:
    for pairing in pairings:
        if pairing.table and not pairing.extra_for:
            (first, second), (firsts, seconds) = pairing.entrants, pairing.tallies
            yield first, second, firsts.wins - firsts.losses
            yield second, first, seconds.wins - seconds.losses


def rank(
    totals: Mapping[Who, Tally],
    meetings: Iterable[Meeting[Who]],
    tie_breaks: Sequence[str],
    points: Mapping[Who, int] | None = None,
) -> list[Standing[Who]]:
    """Players who are level on everything share a place, and keep the order that they came in.

    `points` come first in place of game points, if they are given.
    """
    merit: dict[Who, tuple[int, ...]] = {
        who: (points[who] if points else total.game_points,) for who, total in totals.items()
    }
    for tie_break in tie_breaks:
        if len(set(merit.values())) == len(merit):
            break
        figures = _figures(tie_break, totals, merit, meetings)
        merit = {who: (*so_far, figures[who]) for who, so_far in merit.items()}

    standings: list[Standing[Who]] = []
    for _, level in groupby(sorted(totals, key=merit.__getitem__, reverse=True), merit.get):
        place = len(standings) + 1
        standings += [Standing(place, who, totals[who]) for who in level]
    return standings


def _figures(
    tie_break: str,
    totals: Mapping[Who, Tally],
    merit: Mapping[Who, tuple[int, ...]],
    meetings: Iterable[Meeting[Who]],
) -> dict[Who, int]:
    if tie_break == "head-to-head":
        net = dict.fromkeys(totals, 0)
        for who, opponent, net_wins in meetings:
            if merit[who] == merit.get(opponent):
                net[who] += net_wins
        return net
    figures = {who: getattr(total, tie_break.replace("-", "_")) for who, total in totals.items()}
    if tie_break == "plus-spread":
        # A card that was entered by its totals may have none, and must not lose the tie by that.
        unknown = {
            merit[who] for who, total in totals.items() if total.wins and not total.plus_spread
        }
        figures |= {who: 0 for who in totals if merit[who] in unknown}
    return figures


def win_rate_interval(tally: Tally) -> tuple[float, float]:
    """Wilson's 95% interval."""
    games, z = tally.wins + tally.losses, 1.959964
    if not games:
        return 0, 1
    middle = (tally.wins + z**2 / 2) / (games + z**2)
    margin = z * math.sqrt(tally.wins * tally.losses / games + z**2 / 4) / (games + z**2)
    # Rounding would leave an unbeaten player's own rate just outside it.
    return middle - margin if tally.wins else 0, middle + margin if tally.losses else 1
