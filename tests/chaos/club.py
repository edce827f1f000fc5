"""The games that are played: a steady stream of every kind of match, and a tournament beside it."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack

from pegboard.engine import Clock, Counting, Length, MatchOptions, OnTimeout, Rules
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import Start
from tests.chaos.ledger import Told
from tests.chaos.players import Absentee, Player

_CLOCKS = [None, None, Clock(8), Clock(8, 0, OnTimeout.MOVE), Clock(3, 60)]
_ABSENTEES_CLOCK = Clock(1.5)
"""Shorter than any outage, so that every outage has a deadline in it."""
_ONE_BY_HTTP_IN = 8


class Club(AsyncExitStack):
    def __init__(self, site, ledger, chance):
        super().__init__()
        self._site, self._ledger, self._chance = site, ledger, chance
        self._ends = defaultdict(asyncio.Event)
        self.players = []
        self.games_begun = 0
        self.is_closing = False

    async def open(self, players, tasks):
        """Each player then plays in a task of that group, until it is cancelled."""
        for number in range(players):
            transport = "gRPC" if number % _ONE_BY_HTTP_IN else "HTTP"
            self.players.append(await self._sign_up(Player, f"Player {number}", transport))
        self._absentee = await self._sign_up(Absentee, "Absentee", "gRPC")
        self._spectators = [
            await self._sign_up(Player, f"Spectator by {transport}", transport)
            for transport in self._site.transports
        ]
        return [tasks.create_task(each.play()) for each in [*self.players, self._absentee]]

    async def keep_a_table_busy(self):
        chance = self._chance
        while not self.is_closing:
            host, guest = chance.sample(self.players, 2)
            options = MatchOptions(
                Rules(61, Counting.MUGGINS if chance.random() < 0.15 else Counting.AUTOMATIC),
                games=2 if chance.random() < 0.1 else 1,
                length=Length.FIXED,
                clock=chance.choice(_CLOCKS),
            )
            self.games_begun += options.games
            opponent = "greedy" if chance.random() < 0.25 else guest.name
            spectators = chance.sample(self._spectators, 1) if chance.random() < 0.1 else []
            await self._play(host, opponent, options, spectators, rated=chance.random() < 0.6)

    async def let_a_clock_run_out(self):
        options = MatchOptions(clock=_ABSENTEES_CLOCK)
        await self._play(self._absentee, "greedy", options, self._spectators[:1], rated=True)

    async def start_tournament(self, rounds):
        director = self._spectators[0].client.tournaments
        settings = pb.TournamentSettings(
            for_bots=True, rated=True, rounds=rounds, format=pb.FORMAT_SWISS, per_move_seconds=20
        )
        code = (await director.create(settings=settings)).entry_code
        for player in self.players:
            await player.client.tournaments.register(code)
        self._ledger.tournament = (await director.direct(code, Start())).state

    async def follow_tournament(self):
        director = self._spectators[0].client.tournaments
        async for state in director.watch(self._ledger.tournament.tournament.id):
            self._ledger.tournament = state
            if state.tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
                return

    async def _play(self, host, opponent, options, spectators, *, rated):
        match_id = (await host.client.challenge(opponent, options, rated=rated)).match_id
        self._ledger.matches.setdefault(match_id, Told())
        await asyncio.gather(self._ends[match_id].wait(), *[s.watch(match_id) for s in spectators])

    async def _sign_up(self, kind, name, transport):
        player = kind(name, transport, self._site, self._ledger, lambda id_: self._ends[id_].set())
        return await self.enter_async_context(player)
