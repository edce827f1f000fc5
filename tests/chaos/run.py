"""One run: games go on until there have been enough, and every fault has had its turns."""

import asyncio
import random
import time
from contextlib import suppress
from typing import NamedTuple

from pegboard.server.store import StoreError, StoreUnavailable
from tests.chaos.archive import Archive, read_archive
from tests.chaos.club import Club
from tests.chaos.faults import Faults
from tests.chaos.ledger import Ledger
from tests.chaos.site import Site

_TRIES = 3
"""A fault can miss, as when a line has no reply to drop."""
_QUIET_SECONDS = 45
"""With nothing harmed and no action acknowledged for this long, the games left will never end."""


class Plan(NamedTuple):
    games: int
    """At least, besides the tournament's."""
    tables: int
    players: int
    rounds: int
    turns: int
    """Of each kind of fault."""
    most_seconds: float


FULL = Plan(games=600, tables=40, players=32, rounds=7, turns=3, most_seconds=1800)
SHORT = Plan(games=20, tables=12, players=8, rounds=2, turns=1, most_seconds=420)


class Run(NamedTuple):
    kinds: list[str]
    """Of the faults that were planned."""
    ledger: Ledger
    archive: Archive


async def play_through_faults(folder, plan, seed, store):
    """The seed decides the faults and the kinds of match, but not the cards or the timing."""

    def chance(purpose):
        return random.Random(f"{seed} {purpose}")

    ledger = Ledger()
    async with (
        Site(folder, chance("balancer"), store) as site,
        Club(site, ledger, chance("matches")) as club,
    ):
        tracks = [
            _in_turns(Faults(site, ledger, chance("servers")).of_servers(), plan, chance("first")),
            _in_turns(Faults(site, ledger, chance("store")).of_store(), plan, chance("second")),
        ]
        try:
            async with asyncio.timeout(plan.most_seconds), asyncio.TaskGroup() as tasks:
                playing = await club.open(plan.players, tasks)
                games = await _play(club, ledger, plan, tracks, tasks)
                await wind_down(games, site, ledger)
                for task in [*playing, *games]:
                    task.cancel()
        except TimeoutError:
            ledger.complaints.append(f"The run was stopped after {plan.most_seconds} seconds.")
        archive = await _read_when_possible(site)
        ledger.complaints += [f"A server logged a fault:\n{log}" for log in site.faults_logged()]
    return Run(sorted({fault.__name__ for track in tracks for fault in track}), ledger, archive)


def _in_turns(faults, plan, chance):
    return [fault for _ in range(plan.turns) for fault in chance.sample(faults, len(faults))]


async def _play(club, ledger, plan, tracks, tasks):
    """Returns the tasks that end when the last games have. The two tracks' faults overlap."""

    async def until_begun(games):
        while club.games_begun < games:  # noqa: ASYNC110  # so a fault lands anywhere in a move
            await asyncio.sleep(0.05)

    async def inflict(track):
        for number, fault in enumerate(track):
            await until_begun(plan.games * number / len(track))
            for _ in range(_TRIES):
                games.append(tasks.create_task(club.let_a_clock_run_out()))
                await asyncio.sleep(1)
                if await fault():
                    ledger.inflicted[fault.__name__] += 1
                    break

    await club.start_tournament(plan.rounds)
    games = [tasks.create_task(club.keep_a_table_busy()) for _ in range(plan.tables)]
    games.append(tasks.create_task(club.follow_tournament()))
    await asyncio.gather(*map(inflict, tracks))
    await until_begun(plan.games)
    club.is_closing = True
    return games


async def wind_down(games, site, ledger):
    """Until the games have ended, handed on their results and been seen to end by everyone."""

    async def is_over():
        if not all(game.done() for game in games):
            return False
        archive = await _read_when_possible(site)
        return not archive.unpacked and all(
            sightings[-1].point.endswith(archive.matches[match][-1].id.hex())
            for match, told in ledger.matches.items()
            for sightings in told.seen.values()
            if match in archive.matches
        )

    actions, since = None, 0
    while not await is_over():
        if actions != ledger.transports.total():
            actions, since = ledger.transports.total(), time.monotonic()
        elif time.monotonic() - since > _QUIET_SECONDS:
            return
        await asyncio.sleep(0.5)


async def _read_when_possible(site):
    for _ in range(10):
        with suppress(StoreUnavailable, StoreError):
            return await read_archive(site.store_url)
        await asyncio.sleep(1)
    return await read_archive(site.store_url)
