"""What the formats in which nobody is knocked out have in common: a field, paired by lot."""

from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256

from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats.format import Plan, add_pairing
from pegboard.server.tournaments.formats.pairing import Field, Pair, circle_round
from pegboard.server.tournaments.rounds import RoundKind
from pegboard.server.tournaments.tournament import Tournament


def drawn_field(tournament: Tournament, present: Iterable[int], left_out: Counter[int]) -> Field:
    """Those present, less any fixed pairs. Whoever was left out least may be the odd one out."""
    free = set(present)
    free = free.difference(*[pair for pair in tournament.fixed_pairs if free.issuperset(pair)])
    entrants = [number for number in by_lot(tournament) if number in free]
    fewest = min([left_out[number] for number in entrants], default=0)
    return Field(
        entrants,
        {number for number in entrants if left_out[number] == fewest},
        meetings(tournament),
        _first_deals(tournament),
        {frozenset(p.entrants) for each in tournament.rounds[-1:] for p in each.pairings},
        seed=f"{tournament.secret.hex()}:{len(tournament.pairings)}",
    )


def scheduled_pairs(tournament: Tournament) -> list[Pair]:
    """The next round of a schedule in which everybody in the draw meets once."""
    return circle_round(by_lot(tournament), len(tournament.rounds_of(RoundKind.MAIN)))


def plan(
    tournament: Tournament,
    kind: RoundKind,
    present: Iterable[int],
    field: Field,
    left_over: Callable[[pb.Paired, int], object],
) -> Plan:
    """`left_over` adds to the round whatever becomes of an entrant who gets no opponent."""
    games, available = tournament.settings.games_per_pairing, set(present)
    fixed = [pair for pair in tournament.fixed_pairs if available.issuperset(pair)]

    def make_round(pairs: list[Pair]) -> pb.Paired:
        paired = pb.Paired(kind=kind.name, begun=not tournament.settings.director_starts_rounds)
        for pair in (*fixed, *pairs):
            add_pairing(tournament, paired, pair, games)
        placed = {number for pair in pairs for number in pair}
        for number in (number for number in field.entrants if number not in placed):
            left_over(paired, number)
        return paired

    return Plan(field, make_round)


def meetings(tournament: Tournament) -> Counter[frozenset[int]]:
    return Counter(frozenset(p.entrants) for each in tournament.rounds for p in each.pairings)


def times_left_out(tournament: Tournament) -> Counter[int]:
    pairings = [p for each in tournament.rounds_of(RoundKind.MAIN) for p in each.pairings]
    return Counter(p.entrants[0] for p in pairings if len(p.entrants) == 1)


def by_lot(tournament: Tournament) -> list[int]:
    """An order by lot, with latecomers last. Dropouts stay in it, so that nobody else moves."""
    known = {n for each in tournament.rounds for p in each.pairings for n in p.entrants}

    def lot(number: int) -> tuple[int, bytes]:
        if tournament.entrants[number].is_late:
            return number, b""
        return 0, sha256(tournament.secret + b"draw:%d" % number).digest()

    return sorted(known.union(tournament.active), key=lot)


def _first_deals(tournament: Tournament) -> Counter[int]:
    balance: Counter[int] = Counter()
    for each in tournament.rounds:
        for pairing in each.pairings:
            if len(pairing.entrants) == 2:
                balance[pairing.entrants[0]] += 1
                balance[pairing.entrants[1]] -= 1
    return balance
