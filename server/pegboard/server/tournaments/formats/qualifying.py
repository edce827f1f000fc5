"""A set number of rounds with a new opponent in each, drawn without regard to results."""

from collections import Counter
from collections.abc import Sequence

from pegboard.server.common.errors import bad_request
from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import draw
from pegboard.server.tournaments.formats.format import Format, Plan, add_pairing
from pegboard.server.tournaments.formats.pairing import Field, Pair
from pegboard.server.tournaments.rounds import Round, RoundKind
from pegboard.server.tournaments.settings import OddField


class Qualifying(Format):
    has_set_rounds = True

    def is_decided(self) -> bool:
        has_round = self._has_main_round() or self._games_owed()
        return len(self.tournament.active) < 2 or not has_round

    def next_round(self) -> Plan:
        if not self._has_main_round():
            return self._make_up_round()
        tournament, active = self.tournament, self.tournament.active
        field = draw.drawn_field(tournament, active, draw.times_left_out(tournament))
        self.arrange(field)
        return draw.plan(tournament, RoundKind.MAIN, active, field, self._bye_or_sit_out)

    def _bye_or_sit_out(self, paired: pb.Paired, number: int) -> None:
        settings = self.tournament.settings
        games = settings.games_per_pairing if settings.odd_field is OddField.BYE else 0
        add_pairing(self.tournament, paired, [number], games)

    def fixed_settings(self) -> tuple[str, ...]:
        return ("odd_field",) if self.tournament.rounds_of(RoundKind.MAKE_UP) else ()

    def arrange(self, field: Field) -> None:
        """Say which opponents are to be preferred in a main round."""
        field.preferred = draw.scheduled_pairs(self.tournament)

    def has_round_for_latecomer(self) -> bool:
        return self._has_main_round()

    def check_fixed_pairs(self, pairs: Sequence[Pair]) -> None:
        if self.tournament.rounds[-1].kind is RoundKind.MAKE_UP:
            sat_out = draw.times_left_out(self.tournament)
            for number in (number for pair in pairs for number in pair if not sat_out[number]):
                name = self.tournament.entrants[number].name
                raise bad_request("pairs", tr("{name} has no game to make up.", name=name))

    def is_surplus(self, latest: Round) -> bool:
        return latest.kind is RoundKind.MAIN and latest.number > self.tournament.settings.rounds

    def _has_main_round(self) -> bool:
        return len(self.tournament.rounds_of(RoundKind.MAIN)) < self.tournament.settings.rounds

    def _make_up_round(self) -> Plan:
        owed = self._games_owed()

        def extra_game(paired: pb.Paired, number: int) -> None:
            """Only if nobody will be left to play them in a later make-up round."""
            if any(games > 1 for other, games in owed.items() if other != number):
                return
            tournament, met = self.tournament, draw.meetings(self.tournament)
            busy = {each for pair in paired.pairs for each in pair.entrants}
            others = [
                n
                for n in draw.by_lot(tournament)
                if n != number and not tournament.entrants[n].withdrawn
            ]
            other = min(others, key=lambda n: (met[frozenset((number, n))], n in busy))
            if other not in busy:  # or else they play in one more round
                games = tournament.settings.games_per_pairing
                add_pairing(tournament, paired, [number, other], games).extra_for = other

        field = draw.drawn_field(self.tournament, owed, owed)
        return draw.plan(self.tournament, RoundKind.MAKE_UP, owed, field, extra_game)

    def _games_owed(self) -> Counter[int]:
        """How many rounds each active entrant has sat out and not yet made up."""
        tournament = self.tournament
        if tournament.settings.odd_field is not OddField.PLAY_AFTERWARDS:
            return Counter()
        made_up = [p for each in tournament.rounds_of(RoundKind.MAKE_UP) for p in each.pairings]
        owed = draw.times_left_out(tournament) - Counter(
            n for p in made_up for n in p.entrants if n != p.extra_for
        )
        return Counter({number: owed[number] for number in tournament.active if owed[number]})
