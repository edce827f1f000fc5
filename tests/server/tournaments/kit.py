"""A tournament on a real server, as its director sees it. Entrants go by their names."""

from contextlib import aclosing

from pegboard.bots import RandomBot
from pegboard.client import run_bot
from pegboard.engine import Ready
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import TOURNAMENT_STAGE_FINISHED, PairingResult, TournamentSettings
from tests.server.kit import until, update_where

NAMES = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu", "Mo"]


def roster(names):
    return "\n".join(["Name", *names]).encode()


class Event:
    """Its `state` is as the last call left it."""

    def __init__(self, director, state):
        self.director, self.state, self.id = director, state, state.tournament.id

    @staticmethod
    async def create(director, names=(), preset="", **settings):
        state = await director.tournaments.create(preset, TournamentSettings(**settings))
        event = Event(director, state)
        if names:
            await event.import_roster(roster(NAMES[:names] if isinstance(names, int) else names))
        return event

    @staticmethod
    async def with_cards(director, names, **settings):
        """Over the board, and started."""
        event = await Event.create(director, names, over_the_board=True, **settings)
        await event.direct(pb.Start())
        return event

    @staticmethod
    async def online(director, players, preset="", **settings):
        """With these clients registered, and started."""
        event = await Event.create(director, (), preset, **settings)
        for player in players:
            await player.tournaments.register(event.state.entry_code)
        await event.direct(pb.Start())
        return event

    async def import_roster(self, data, **answers):
        response = await self.director.tournaments.import_roster(
            self.id, data, file_name="club.csv", **answers
        )
        self.state = response.state
        return response

    async def direct(self, act, **how):
        response = await self.director.tournaments.direct(self.id, act, **how)
        self.state = response.state
        return response

    async def look(self):
        self.state = await self.director.tournaments.get(self.id)
        return self

    async def until(self, condition):
        async def holds():
            return condition(await self.look())

        await until(holds)

    def number(self, name):
        return next(entrant.number for entrant in self.state.entrants if entrant.name == name)

    def names(self, numbers):
        return [self.state.entrants[number - 1].name for number in numbers]

    def pairing(self, name, round=0):
        pairings = self.state.rounds[round - 1].pairings
        return next(each for each in pairings if self.number(name) in each.entrants)

    def opponent(self, name, round=0):
        (other,) = set(self.names(self.pairing(name, round).entrants)) - {name}
        return other

    def meetings(self, round=0):
        return [self.names(each.entrants) for each in self.state.rounds[round - 1].pairings]

    def scores(self, winner, losers_score, round=0):
        sides = self.names(self.pairing(winner, round).entrants)
        return [121 if name == winner else losers_score for name in sides]

    async def enter(self, name, round=0, game=0, **result):
        """The result of that entrant's game. With none, it is taken away."""
        entered = pb.EnteredResult(
            pairing_id=self.pairing(name, round).id,
            game=game,
            result=PairingResult(**result) if result else None,
        )
        return await self.direct(pb.EnterResults(results=[entered]))

    async def wins(self, winner, losers_score=100, round=0, game=0):
        scores = self.scores(winner, losers_score, round)
        return await self.enter(winner, round, game, scores=scores)

    async def play_round(self):
        """In one call. Whoever entered first wins, 121-100."""
        results = [
            pb.EnteredResult(
                pairing_id=pairing.id,
                game=game.number,
                result=PairingResult(
                    scores=[121 if n == min(pairing.entrants) else 100 for n in pairing.entrants]
                ),
            )
            for pairing in self.state.rounds[-1].pairings
            for game in pairing.games
            if not game.HasField("result")
        ]
        return await self.direct(pb.EnterResults(results=results))

    async def play_out(self):
        while not self.is_finished:
            await self.play_round()

    async def meet(self, *pairs):
        fixed = [pb.FixedPair(first=self.number(a), second=self.number(b)) for a, b in pairs]
        return await self.direct(pb.PairAgain(pairs=fixed))

    async def withdraw(self, name):
        return await self.direct(pb.WithdrawEntrant(entrant=self.number(name)))

    async def codes(self):
        return {each.name: each.code for each in await self.director.tournaments.codes(self.id)}

    async def signed_in(self, club, name):
        client = await club.client()
        client.me = await client.sign_in((await self.codes())[name])
        return client

    async def log(self):
        return [
            (a.actor.name, a.description) async for a in self.director.tournaments.acts(self.id)
        ]

    async def export(self, kind, **how):
        return (await self.director.tournaments.export(self.id, kind, **how)).data.decode()

    def tally(self, name):
        """Game points, wins and spread."""
        tally = next(line.tally for line in self.state.standings if line.name == name)
        return tally.game_points, tally.wins, tally.spread

    @property
    def places(self):
        return [(line.place, line.name) for line in self.state.standings]

    @property
    def round(self):
        return self.state.tournament.round

    @property
    def is_finished(self):
        return self.state.tournament.stage == TOURNAMENT_STAGE_FINISHED


async def sit_down(club, *players):
    """Each answers their next call. Returns each one's session, and their first view."""
    sessions = [await club.session(player) for player in players]
    for session in sessions:
        await session.act(await update_where(session, lambda update: update.prompt), Ready())
    return [(each, await update_where(each, lambda update: update.view)) for each in sessions]


async def play_games(client, count):
    """As a bot that is online for so many games."""
    async with client.play() as session, aclosing(run_bot(session, RandomBot)) as finished:
        return [await anext(finished) for _ in range(count)]
