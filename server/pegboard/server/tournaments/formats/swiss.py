"""A set number of rounds, each against a player with about the same game points."""

from pegboard.server.common.language import tr
from pegboard.server.tournaments.formats.pairing import Field
from pegboard.server.tournaments.formats.qualifying import Qualifying
from pegboard.server.tournaments.rounds import Pairing


class Swiss(Qualifying):
    def arrange(self, field: Field) -> None:
        if not self.tournament.rounds:
            super().arrange(field)
            return
        present = set(field.entrants)
        standings = [line for line in self.places() if line.who in present]
        field.entrants = [line.who for line in standings]
        field.points.update({line.who: line.tally.game_points for line in standings})

    def effect_of_correcting(self, _: Pairing) -> tuple[int, str]:
        latest = len(self.tournament.rounds)
        return latest, tr("Round {latest} was paired by the old standings.", latest=latest)
