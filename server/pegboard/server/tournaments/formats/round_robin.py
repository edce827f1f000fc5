"""Everybody meets everybody once."""

from collections.abc import Sequence
from itertools import combinations

from pegboard.server.common.errors import bad_request
from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import draw
from pegboard.server.tournaments.formats.format import Format, Plan, add_pairing
from pegboard.server.tournaments.formats.pairing import Pair
from pegboard.server.tournaments.rounds import RoundKind


class RoundRobin(Format):
    most_entrants = 256

    def is_decided(self) -> bool:
        met = draw.meetings(self.tournament)
        return all(frozenset(pair) in met for pair in combinations(self.tournament.active, 2))

    def has_round_for_latecomer(self) -> bool:
        return True

    def next_round(self) -> Plan:
        tournament, active = self.tournament, self.tournament.active
        field = draw.drawn_field(tournament, active, draw.times_left_out(tournament))
        field.preferred, field.repeats_allowed = draw.scheduled_pairs(tournament), False
        return draw.plan(tournament, RoundKind.MAIN, active, field, self._sit_out)

    def _sit_out(self, paired: pb.Paired, number: int) -> None:
        add_pairing(self.tournament, paired, [number], 0)

    def check_fixed_pairs(self, pairs: Sequence[Pair]) -> None:
        met = [set(p.entrants) for each in self.tournament.rounds[:-1] for p in each.pairings]
        for pair in (pair for pair in pairs if set(pair) in met):
            names = ", ".join(self.tournament.entrants[number].name for number in pair)
            raise bad_request(
                "pairs",
                tr("{names} have met, and in a round robin nobody meets twice.", names=names),
            )
