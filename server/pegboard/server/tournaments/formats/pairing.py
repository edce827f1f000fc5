"""Who meets whom in one round. It is pure, and for a large field it runs in the process pool."""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

Pair = tuple[int, int]
"""The first deals first."""

_ODD_ONE_OUT = 0  # no entrant has this number: whoever is matched with it has no opponent
# Each outweighs any sum of those below it.
_COST_OF_A_REPEAT = 10**24
_COST_OF_TWICE_IN_A_ROW = 10**20
_COST_OF_A_PLACE = 10**16  # for the odd one out, who should be the last in the order
_COST_OF_A_POINT = 10**7
_COST_OF_A_DEAL = 10**3
_REACHES = (24, 96, sys.maxsize)
"""How far down the order to look for an opponent. Looking at everyone takes n³ time."""


@dataclass
class Field:
    entrants: list[int]
    """Those to be paired. In a Swiss round, in the order of the standings."""
    may_be_left: set[int]
    """Those who may be the odd one out."""
    meetings: Counter[frozenset[int]] = field(default_factory=Counter)
    first_deals: Counter[int] = field(default_factory=Counter)
    """How many more first deals each has had than their opponents."""
    just_met: set[frozenset[int]] = field(default_factory=set)
    """The pairs of the latest round."""
    points: Counter[int] = field(default_factory=Counter)
    """For a Swiss round, game points. Like meets like."""
    preferred: list[Pair] = field(default_factory=list)
    """Taken as they are, wherever they are new and leave a way to pair the rest."""
    repeats_allowed: bool = True
    """If not, anyone with nobody new to meet is left out."""
    seed: str = ""


def pair(field: Field) -> list[Pair]:
    """Nobody meets again while any other way exists. Those not in a pair are left out."""
    present = set(field.entrants)
    kept = [
        p for p in field.preferred if present.issuperset(p) and not field.meetings[frozenset(p)]
    ]
    placed = {entrant for kept_pair in kept for entrant in kept_pair}
    rest = [entrant for entrant in field.entrants if entrant not in placed]
    for fixed, free, reach, repeats in _attempts(field, kept, rest):
        found = _match(field, free, reach, repeats=repeats)
        pairs = [*fixed, *[found_pair for found_pair in found if _ODD_ONE_OUT not in found_pair]]
        if len(found) == (len(free) + 1) // 2:
            break
    balance = field.first_deals
    return [(b, a) if balance[a] > balance[b] else (a, b) for a, b in pairs]


def circle_round(order: Sequence[int], number: int) -> list[Pair]:
    """A round of the schedule in which everybody meets, and the first deal mostly alternates."""
    size = len(order) - 1 + len(order) % 2
    pairs = []
    for step in range(1, size // 2 + 1):
        ahead, behind = order[(number + step) % size], order[(number - step) % size]
        pairs.append((ahead, behind) if step % 2 else (behind, ahead))
    if size < len(order):
        centre = order[number % size]
        pairs.append((order[-1], centre) if number % size % 2 else (centre, order[-1]))
    return pairs


def _attempts(
    field: Field, kept: list[Pair], rest: list[int]
) -> Iterator[tuple[list[Pair], list[int], int, bool]]:
    """Ways to pair everyone, from the best and cheapest down."""
    for reach in _REACHES:
        yield kept, rest, reach, False
    if field.repeats_allowed:
        if kept:
            yield [], field.entrants, _REACHES[0], False
        yield [], field.entrants, sys.maxsize, True


def _match(field: Field, entrants: list[int], reach: int, *, repeats: bool) -> list[Pair]:
    if len(entrants) < 2:
        return [(entrant, _ODD_ONE_OUT) for entrant in entrants if entrant in field.may_be_left]
    import rustworkx  # slow to import, and a field that has not changed never needs it

    chance = random.Random(field.seed)
    points, deals = field.points, field.first_deals
    costs: dict[tuple[int, int], int] = {}
    for n, a in enumerate(entrants):
        for m, b in enumerate(entrants[n + 1 : n + 1 + reach], n + 1):
            if (met := field.meetings[frozenset((a, b))]) and not repeats:
                continue
            costs[n, m] = (
                _COST_OF_A_REPEAT * met**2
                + _COST_OF_TWICE_IN_A_ROW * (met and frozenset((a, b)) in field.just_met)
                + _COST_OF_A_POINT * (points[a] - points[b]) ** 2
                + _COST_OF_A_DEAL * min(abs(deals[a] + deals[b]), 9)
                + chance.randrange(100)
            )
    if len(entrants) % 2:
        for n, a in enumerate(entrants):
            if a in field.may_be_left or not field.repeats_allowed:
                costs[n, len(entrants)] = _COST_OF_A_PLACE * (len(entrants) - n)

    nodes = [*entrants, _ODD_ONE_OUT]
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(nodes)
    most = max(costs.values(), default=0) + 1
    # Without repeats, a real pair must never be given up so that somebody can be the odd one out.
    graph.add_edges_from(
        [(n, m, most - c + most * (m < len(entrants))) for (n, m), c in costs.items()]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(nodes[n], nodes[m]) for n, m in sorted(map(sorted, matching))]
