"""Work that grows with an event: a season's table, and one result before a room of watchers."""

import asyncio
import random
import tempfile
from contextlib import AsyncExitStack
from typing import Any

import grpc

from benchmarks.server import cpu_seconds
from benchmarks.timing import report_targets
from pegboard.client import Client
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1 import tournament_service_pb2 as requests
from pegboard.v1.tournament_service_pb2_grpc import TournamentServiceStub
from tests.processes import ServerProcess

NIGHTS = 40, 128, 130, 400
ENTRANTS = 200, 2000
WATCHERS = 50
MOST_TABLE_SECONDS = 0.2
MOST_KILOBYTES = 200

_REPEATS = 10
_chance = random.Random(1)


async def start_event(director: Client, entrants: int, season: str = "") -> pb.TournamentState:
    settings = pb.TournamentSettings(over_the_board=True, season=season)
    event = (await director.tournaments.create(settings=settings)).tournament.id
    roster = "\n".join(["Name", *[f"Player {number}" for number in range(entrants)]])
    await director.tournaments.import_roster(event, roster.encode())
    return (await director.tournaments.direct(event, requests.Start())).state


def any_result(pairing: pb.Pairing) -> requests.EnteredResult:
    scores = _chance.sample([121, _chance.randrange(70, 121)], 2)
    return requests.EnteredResult(pairing_id=pairing.id, result=pb.PairingResult(scores=scores))


async def time_tables(server: ServerProcess, director: Client) -> float:
    """Each night has 16 players and nine rounds. Returns the CPU seconds of the last table."""
    for night in range(1, max(NIGHTS) + 1):
        state = await start_event(director, 16, "Winter")
        while state.tournament.stage != pb.TOURNAMENT_STAGE_FINISHED:
            results = requests.EnterResults(results=map(any_result, state.rounds[-1].pairings))
            state = (await director.tournaments.direct(state.tournament.id, results)).state
        if night in NIGHTS:
            before = cpu_seconds(server.process.pid)
            for _ in range(_REPEATS):
                await director.tournaments.season(state.tournament.season_id)
            each = (cpu_seconds(server.process.pid) - before) / _REPEATS
            print(f"A season's table at {night} nights: {each:.3f} s of CPU.")
    return each


async def time_a_result(server: ServerProcess, director: Client, entrants: int) -> float:
    """Returns the kilobytes that all the watchers together are sent for one result."""
    state = await start_event(director, entrants)
    watch = requests.WatchTournamentRequest(tournament=state.tournament.id, send_changes=True)
    headers = [("authorization", f"Bearer {director.token}")]

    async def next_update(stream: Any) -> int:
        while (response := await stream.read()).HasField("heartbeat"):
            pass
        return int(response.ByteSize())

    async with grpc.aio.insecure_channel(server.address) as channel:
        stub = TournamentServiceStub(channel)
        streams = [stub.WatchTournament(watch) for _ in range(WATCHERS)]
        await asyncio.gather(*map(next_update, streams))
        before, sent = cpu_seconds(server.process.pid), 0
        for pairing in state.rounds[-1].pairings[:_REPEATS]:
            request = requests.DirectRequest(tournament=state.tournament.id, omit_state=True)
            request.enter_results.results.append(any_result(pairing))
            await stub.Direct(request, metadata=headers)
            sent += sum(await asyncio.gather(*map(next_update, streams)))
        cpu = (cpu_seconds(server.process.pid) - before) / _REPEATS
    kilobytes = sent / _REPEATS / 1000
    print(f"One result among {entrants:,}: {1000 * cpu:.0f} ms of CPU, {kilobytes:.0f} KB sent.")
    return kilobytes


async def _measure() -> bool:
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(ServerProcess(folder))
        director = await stack.enter_async_context(Client(server.address))
        await director.sign_up("Director")
        seconds = await time_tables(server, director)
        sent = [await time_a_result(server, director, entrants) for entrants in ENTRANTS]
    return report_targets(
        {
            f"Seconds for a table of {max(NIGHTS)} nights": (seconds, MOST_TABLE_SECONDS),
            f"KB for one result, to {WATCHERS} watchers": (max(sent), MOST_KILOBYTES),
        }
    )


def run() -> bool:
    return asyncio.run(_measure())
