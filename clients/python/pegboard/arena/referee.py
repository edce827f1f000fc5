"""One game, played on the engine exactly as a server would play it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pegboard.arena.players.player import Player
from pegboard.arena.players.seated import SeatedPlayer
from pegboard.arena.results.outcome import Outcome, outcome_of
from pegboard.arena.schedule import Fixture
from pegboard.engine import Event, Match, MatchOptions, Rules, Seat, Secrets, update_for
from pegboard.engine.record import record_game, write_record
from pegboard.engine.seats import SEATS


@dataclass(frozen=True)
class Referee:
    rules: Rules
    names: Sequence[str]
    """Every entrant's."""
    move_time: float
    keeps_records: bool

    def play(self, fixture: Fixture, players: Sequence[Player]) -> Outcome:
        """`players` are in the order of the fixture's sides, which is also their seats'."""
        options = MatchOptions(self.rules, first_dealer=Seat.FIRST)
        match = Match.invite(options, Secrets.from_seed(fixture.deals))
        match_id = f"game-{fixture.number + 1}"
        seated = [SeatedPlayer(player) for player in players]
        events: list[Event] = []
        delivered = [0, 0]
        while not match.result:
            seat = match.to_move[0]
            action = seated[seat].answer(
                match_id, update_for(match, seat, events[delivered[seat] :])
            )
            assert action, "a seated player answers every prompt"
            delivered[seat] = len(events)
            match, happened = match.act(seat, action)
            events += happened
        for seat in SEATS:
            seated[seat].answer(match_id, update_for(match, seat, events[delivered[seat] :]))

        record = ""
        if self.keeps_records:
            players_names = self.names[fixture.sides[0]], self.names[fixture.sides[1]]
            commitment = match.secrets.commitment
            record = write_record(
                record_game(events, rules=self.rules, players=players_names, commitment=commitment)
            )
        return outcome_of(
            fixture, events, [seated.conduct for seated in seated], record, self.rules.target
        )
