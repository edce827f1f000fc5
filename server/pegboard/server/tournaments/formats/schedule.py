"""What round comes next, and who is in it. It is pure."""

from collections import Counter
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import combinations

from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import bracket, places
from pegboard.server.tournaments.formats.pairing import Field, Pair, circle_round
from pegboard.server.tournaments.rounds import RoundKind
from pegboard.server.tournaments.settings import Format, OddField
from pegboard.server.tournaments.tournament import Tournament


@dataclass
class Plan:
    """The next round. A knockout's is settled already, and any other has a field to be paired."""

    kind: RoundKind
    to_pair: Field = field(default_factory=lambda: Field([], set()))
    places: bracket.Places = field(default_factory=list)
    seeds: list[int] = field(default_factory=list)


def is_between_rounds(tournament: Tournament) -> bool:
    latest = tournament.latest
    return (
        tournament.has_started and not tournament.was_ended and (not latest or latest.is_complete)
    )


def is_finished(tournament: Tournament) -> bool:
    return tournament.was_ended or (is_between_rounds(tournament) and not next_kind(tournament))


def next_kind(tournament: Tournament) -> RoundKind | None:
    """Of the round that would follow the latest."""
    settings, active, latest = tournament.settings, tournament.active, tournament.latest
    if latest and latest.kind is RoundKind.KNOCKOUT:
        return RoundKind.KNOCKOUT if latest.bracket_size > 2 and latest.pairings else None
    if len(active) < 2:
        return None
    if settings.format is Format.ROUND_ROBIN:
        met = _meetings(tournament)
        if any(frozenset(pair) not in met for pair in combinations(active, 2)):
            return RoundKind.MAIN
    elif settings.format is not Format.KNOCKOUT:
        if len(tournament.rounds_of(RoundKind.MAIN)) < settings.rounds:
            return RoundKind.MAIN
        if _owed(tournament):
            return RoundKind.MAKE_UP
    return RoundKind.KNOCKOUT if settings.playoff or settings.format is Format.KNOCKOUT else None


def plan(tournament: Tournament) -> Plan | None:
    kind = next_kind(tournament) if is_between_rounds(tournament) else None
    if kind is RoundKind.KNOCKOUT:
        return _plan_knockout(tournament)
    return Plan(kind, _field(tournament, kind)) if kind else None


def paired(tournament: Tournament, plan: Plan, pairs: list[Pair]) -> pb.Paired:
    """The round as it is stored, given the pairs that were found for the plan's field."""
    settings = tournament.settings
    stored = pb.Paired(kind=plan.kind.name, begun=not settings.director_starts_rounds)

    def add(entrants: list[int], games: int, position: int = 0) -> None:
        real_cards = settings.over_the_board or any(
            tournament.entrants[number].over_the_board for number in entrants
        )
        has_bot = any(tournament.entrants[number].player.is_bot for number in entrants)
        stored.pairs.add(
            entrants=entrants,
            games=games,
            position=position,
            over_the_board=real_cards and not has_bot,
        )

    if plan.kind is RoundKind.KNOCKOUT:
        stored.bracket_size = len(plan.places)
        stored.seeds.extend(plan.seeds)
        order = plan.seeds or list(places.seeds(tournament))
        for position in range(len(plan.places) // 2):
            present = filter(None, plan.places[2 * position : 2 * position + 2])
            if entrants := sorted(present, key=order.index):  # the better seed deals first
                add(entrants, settings.best_of if len(entrants) == 2 else 0, position)
        return stored

    for pair in (*_fixed_pairs(tournament, plan.kind), *pairs):
        add(list(pair), settings.games_per_pairing)
    placed = {number for pair in stored.pairs for number in pair.entrants}
    for number in plan.to_pair.entrants:
        if number not in placed:
            is_bye = _gets_a_bye(tournament, plan.kind, number)
            if is_bye or plan.kind is RoundKind.MAIN:
                add([number], settings.games_per_pairing * is_bye)
    return stored


def _field(tournament: Tournament, kind: RoundKind) -> Field:
    settings, draw = tournament.settings, _draw(tournament)
    present = set(_present(tournament, kind)).difference(*_fixed_pairs(tournament, kind))
    entrants = [number for number in draw if number in present]
    times_left = _owed(tournament) if kind is RoundKind.MAKE_UP else _times_left_out(tournament)
    fewest = min([times_left[number] for number in entrants], default=0)
    to_pair = Field(
        entrants,
        {number for number in entrants if times_left[number] == fewest},
        _meetings(tournament),
        _first_deals(tournament),
        repeats_allowed=settings.format is not Format.ROUND_ROBIN,
        seed=f"{tournament.secret.hex()}:{len(tournament.pairings)}",
    )
    if kind is RoundKind.MAIN and settings.format is Format.SWISS and tournament.rounds:
        table = [line for line in places.standings(tournament) if line.who in present]
        to_pair.entrants = [line.who for line in table]
        to_pair.points.update({line.who: line.tally.game_points for line in table})
    elif kind is RoundKind.MAIN:
        to_pair.preferred = circle_round(draw, len(tournament.rounds_of(RoundKind.MAIN)))
    return to_pair


def _plan_knockout(tournament: Tournament) -> Plan:
    settings, active, latest = tournament.settings, set(tournament.active), tournament.latest
    if latest and latest.kind is RoundKind.KNOCKOUT:
        through = {p.position: p.winner for p in latest.pairings if p.winner in active}
        return Plan(
            RoundKind.KNOCKOUT, places=list(map(through.get, range(latest.bracket_size // 2)))
        )
    if settings.format is Format.KNOCKOUT:
        entrants = tournament.entrants
        seeded = sorted(active, key=lambda n: (entrants[n].roster_seed or float("inf"), n))
    else:
        table = places.standings(tournament)
        size = settings.playoff_size or bracket.qualifiers(len(table))
        seeded = [line.who for line in table if line.who in active][:size]
    return Plan(RoundKind.KNOCKOUT, places=bracket.first_places(seeded), seeds=seeded)


def _draw(tournament: Tournament) -> list[int]:
    """An order by lot, with latecomers last. Dropouts keep their places, so that it holds."""
    known = {n for each in tournament.rounds for p in each.pairings for n in p.entrants}

    def lot(number: int) -> tuple[int, bytes]:
        if tournament.entrants[number].is_late:
            return number, b""
        return 0, sha256(tournament.secret + b"draw:%d" % number).digest()

    return sorted(known.union(tournament.active), key=lot)


def _present(tournament: Tournament, kind: RoundKind) -> list[int]:
    return list(_owed(tournament)) if kind is RoundKind.MAKE_UP else tournament.active


def _fixed_pairs(tournament: Tournament, kind: RoundKind) -> list[Pair]:
    present = set(_present(tournament, kind))
    return [pair for pair in tournament.fixed_pairs if present.issuperset(pair)]


def _gets_a_bye(tournament: Tournament, kind: RoundKind, number: int) -> bool:
    if kind is RoundKind.MAKE_UP:  # unless somebody will still be there to play them afterwards
        return all(games == 1 for other, games in _owed(tournament).items() if other != number)
    settings = tournament.settings
    return settings.format is not Format.ROUND_ROBIN and settings.odd_field is OddField.BYE


def _meetings(tournament: Tournament) -> Counter[frozenset[int]]:
    return Counter(frozenset(p.entrants) for each in tournament.rounds for p in each.pairings)


def _times_left_out(tournament: Tournament) -> Counter[int]:
    pairings = [p for each in tournament.rounds_of(RoundKind.MAIN) for p in each.pairings]
    return Counter(p.entrants[0] for p in pairings if len(p.entrants) == 1)


def _owed(tournament: Tournament) -> Counter[int]:
    """The pairings that those still here have sat out, and not made up."""
    if tournament.settings.odd_field is not OddField.PLAY_AFTERWARDS:
        return Counter()
    made_up = [p for each in tournament.rounds_of(RoundKind.MAKE_UP) for p in each.pairings]
    owed = _times_left_out(tournament) - Counter(n for p in made_up for n in p.entrants)
    return Counter({number: owed[number] for number in tournament.active if owed[number]})


def _first_deals(tournament: Tournament) -> Counter[int]:
    balance: Counter[int] = Counter()
    for each in tournament.rounds:
        for pairing in each.pairings:
            if len(pairing.entrants) == 2:
                balance[pairing.entrants[0]] += 1
                balance[pairing.entrants[1]] -= 1
    return balance
