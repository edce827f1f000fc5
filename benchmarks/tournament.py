"""A large tournament: that it survives its servers, and that pairing it holds nothing up.

512 bots play nine rounds on Redis, while two servers are killed in turn, and the checker then reads
every match in the store. To be quicker, a test has most tables resign in the second deal. Apart
from that, a Swiss of 1,000 is paired 20 times.
"""

import asyncio
import os
import random
import tempfile
import time
from contextlib import AsyncExitStack
from itertools import cycle
from typing import NamedTuple

from pegboard.bots import RandomBot, respond
from pegboard.client import Client, MatchUpdate, Session, answer_prompts
from pegboard.engine import Action, ResignGame
from pegboard.server.app import App
from pegboard.server.matches.state.summary import Summary
from pegboard.server.program.garbage_collection import keep_collecting
from pegboard.server.store import open_store
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import EnteredResult, EnterResults, Start
from tests.chaos.standings import check_standings
from tests.processes import RedisProcess, ServerProcess

MOST_PAIRING_SECONDS = 5
MOST_STALL_SECONDS = 0.25

_MOVES_IN_A_GAME = 120
_MOVES_IN_A_DEAL = 13
_KILLS_IN_A_ROUND = 2


class KillReport(NamedTuple):
    kills: int
    matches: int
    faults: list[str]


async def play_through_kills(bots: int, rounds: int, tables_played_out: int) -> KillReport:
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisProcess(folder) as redis,
        ServerProcess(folder, redis.url) as first,
        ServerProcess(folder, redis.url) as second,
    ):
        state, kills = await _play([first, second], bots, rounds, tables_played_out)
        matches = await _every_match(redis.url)
        logs = first.log.read_text() + second.log.read_text()
    faults = check_standings(state, matches, rounds)
    faults += ["A server logged a fault."] * ("Traceback" in logs)
    return KillReport(kills, len(matches), faults)


async def _play(
    servers: list[ServerProcess], bots: int, rounds: int, tables_played_out: int
) -> tuple[pb.TournamentState, int]:
    """Kills go by moves, not seconds, so that a busy machine has as many as a fast one."""
    moves = kills = 0
    in_a_round = (
        tables_played_out * _MOVES_IN_A_GAME + (bots // 2 - tables_played_out) * _MOVES_IN_A_DEAL
    )

    def decide(update: MatchUpdate) -> Action | None:
        nonlocal moves
        moves += update.prompt is not None
        is_short = update.message.match.tournament.table > tables_played_out
        if is_short and update.prompt and update.view and update.view.deal_number > 1:
            return ResignGame(1)
        return respond(RandomBot(), update.engine, seed=update.match_id)

    async def play(session: Session) -> None:
        async for _ in answer_prompts(session, decide):
            pass

    async def kill_in_turn() -> None:
        nonlocal kills
        for server in cycle(servers):
            due = moves + random.uniform(0.5, 1.5) * in_a_round / _KILLS_IN_A_ROUND
            while moves < due:  # noqa: ASYNC110  # polling lands the kill at any point of a move
                await asyncio.sleep(0.01)
            server.kill()
            kills += 1
            restarting = asyncio.create_task(asyncio.to_thread(server.start))
            try:
                await asyncio.shield(restarting)
            finally:
                await restarting

    async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
        director = await stack.enter_async_context(Client(servers[0].address, patience=None))
        await director.sign_up("Director")
        settings = pb.TournamentSettings(for_bots=True, rounds=rounds, format=pb.FORMAT_SWISS)
        code = (await director.tournaments.create(settings=settings)).entry_code
        tasks = [group.create_task(kill_in_turn())]
        for number, server in zip(range(bots), cycle(servers)):
            bot = await stack.enter_async_context(Client(server.address, patience=None))
            await bot.sign_up(f"Bot {number}", is_bot=True)
            await bot.tournaments.register(code)
            tasks.append(group.create_task(play(await stack.enter_async_context(bot.play()))))
        state = (await director.tournaments.direct(code, Start())).state
        while state.tournament.stage != pb.TOURNAMENT_STAGE_FINISHED:
            await asyncio.sleep(1)
            state = await director.tournaments.get(code)
        for task in tasks:
            task.cancel()
    return state, kills


async def _every_match(store_address: str) -> list[Summary]:
    store = await open_store(store_address)
    try:
        logs = {log async for log in store.logs() if log.startswith("match/")}
        return [Summary.of(log.removeprefix("match/"), await store.read(log)) for log in logs]
    finally:
        await store.close()


async def time_a_swiss(entrants: int, rounds: int) -> tuple[list[float], float]:
    """Each round's CPU seconds, and the most CPU that the event loop spent without a break.

    Both include entering the round's results, and the client's share, which is in this process.
    """
    longest, chance = 0.0, random.Random(1)

    async def watch_the_loop() -> None:
        nonlocal longest
        while True:
            before = time.thread_time()
            await asyncio.sleep(0.001)
            longest = max(longest, time.thread_time() - before)

    def any_result(pairing: pb.Pairing) -> EnteredResult:
        scores = chance.sample([121, chance.randrange(70, 121)], 2)
        return EnteredResult(pairing_id=pairing.id, result=pb.PairingResult(scores=scores))

    async with AsyncExitStack() as stack:
        store = await open_store(stack.enter_context(tempfile.TemporaryDirectory()) + "/db.sqlite")
        stack.push_async_callback(store.close)
        app = App(store)
        address = f"127.0.0.1:{await app.start('127.0.0.1', 0)}"
        stack.push_async_callback(app.stop)
        stack.callback(asyncio.create_task(keep_collecting(app.matches)).cancel)  # as a server does
        director = await stack.enter_async_context(Client(address))
        await director.sign_up("Director")
        settings = pb.TournamentSettings(format=pb.FORMAT_SWISS, rounds=rounds, over_the_board=True)
        event = (await director.tournaments.create(settings=settings)).tournament.id
        roster = "\n".join(["Name", *[f"Player {number}" for number in range(entrants)]])
        await director.tournaments.import_roster(event, roster.encode())

        stack.callback(asyncio.create_task(watch_the_loop()).cancel)
        seconds = []
        following: Start | EnterResults = Start()
        for _ in range(rounds):
            before = sum(os.times()[:4])  # with the child that does the matching
            latest = (await director.tournaments.direct(event, following)).state.rounds[-1]
            seconds.append(sum(os.times()[:4]) - before)
            following = EnterResults(results=map(any_result, latest.pairings))
        assert latest.number == rounds
    return seconds, longest


def pairs_in_time() -> bool:
    seconds, stall = asyncio.run(time_a_swiss(1000, 20))
    print("CPU seconds to pair each round of a Swiss of 1,000:", *[f"{s:.1f}" for s in seconds])
    print(f"The most was {max(seconds):.1f} s. The target is under {MOST_PAIRING_SECONDS} s.")
    print(f"The event loop's longest stall: {stall:.3f} s, against {MOST_STALL_SECONDS} s.")
    return max(seconds) < MOST_PAIRING_SECONDS and stall < MOST_STALL_SECONDS


def survives() -> bool:
    kills, matches, faults = asyncio.run(play_through_kills(512, 9, tables_played_out=256))
    print(f"512 bots, 9 rounds, {kills} servers killed: {matches:,} matches, {len(faults)} faults.")
    print(*faults[:20] or ["Every pairing was played once and counted once."], sep="\n")
    return not faults


def run() -> bool:
    return all([pairs_in_time(), survives()])
