"""A tournament with no server: each decision is applied at once, and each round paired in turn."""

from pegboard.server.players.player import Player
from pegboard.server.tournaments import log_pb2 as log
from pegboard.server.tournaments.commands import control, entrants, results
from pegboard.server.tournaments.commands.settings import changed
from pegboard.server.tournaments.formats import (
    format_of,
    is_finished,
    next_round,
    pairing,
)
from pegboard.server.tournaments.settings import Settings, to_json
from pegboard.server.tournaments.tournament import Tournament, write_person
from pegboard.v1.tournament_pb2 import PairingResult
from pegboard.v1.tournament_service_pb2 import EnteredResult


class Evening:
    def __init__(self, entrants, secret=b"draw", **settings):
        settings = changed(Settings(over_the_board=True), settings, now=0)
        created = log.Created(settings=to_json(settings), secret=secret)
        self.tournament = Tournament("evening", log.TournamentEntry(created=created))
        self.enter(entrants)

    def do(self, entry):
        tournament = self.tournament
        if entry:
            tournament.apply(entry)
        while plan := next_round(tournament):
            paired = plan.make_round(pairing.pair(plan.to_pair))
            tournament.apply(log.TournamentEntry(paired=paired))
        return self

    def enter(self, count=1):
        first = len(self.tournament.entrants) + 1
        players = [Player(f"id{n}", f"Player {n}") for n in range(first, first + count)]
        new = [log.NewEntrant(player=write_person(p), name=p.name) for p in players]
        return self.do(entrants.enter(self.tournament, new))

    def start(self):
        return self.do(control.start(self.tournament))

    def withdraw(self, number):
        entrant = self.tournament.entrants[number]
        return self.do(entrants.withdraw(self.tournament, entrant, by_director=True))

    def result(self, pairing, game=0, **result):
        entered = EnteredResult(pairing_id=pairing.id, game=game, result=PairingResult(**result))
        return self.do(results.enter_results(self.tournament, [entered]))

    def beat(self, pairing, winner, losers_score=100, game=None):
        scores = [121 if number == winner else losers_score for number in pairing.entrants]
        return self.result(pairing, game or pairing.open_games[0].number, scores=scores)

    def play_round(self, winner=min, losers_score=100):
        """By default the lower number wins."""
        for each in self.tables:
            while each.open_games:
                self.beat(each, winner(each.entrants), losers_score)
        return self

    def play_out(self, **how):
        while not self.is_finished:
            self.play_round(**how)
        return self

    @property
    def tables(self):
        return [each for each in self.tournament.latest.pairings if each.table]

    @property
    def is_finished(self):
        return is_finished(self.tournament)

    @property
    def standings(self):
        return format_of(self.tournament).places()

    def tally(self, number):
        return next(line.tally for line in self.standings if line.who == number)
