import asyncio
import copy
import random

import pytest

from tests.chaos.archive import read_archive
from tests.chaos.club import Club
from tests.chaos.ledger import Ledger
from tests.chaos.run import Run, wind_down
from tests.processes import WebServerProcess


class CalmSite:
    def __init__(self, server):
        self.transports, self.store_url = {"gRPC": server.address, "HTTP": server.url}, server.store
        self.address = self.transports.get


async def play_in_peace(site):
    ledger = Ledger()
    async with Club(site, ledger, random.Random(1)) as club, asyncio.TaskGroup() as tasks:
        playing = await club.open(4, tasks)
        await club.start_tournament(rounds=1)
        games = [
            tasks.create_task(each)
            for each in (club.follow_tournament(), club.let_a_clock_run_out())
        ]
        await wind_down(games, site, ledger)
        for task in playing:
            task.cancel()
    return Run([], ledger, await read_archive(site.store_url))


@pytest.fixture(scope="module")
def _calm_run(tmp_path_factory):
    with WebServerProcess(tmp_path_factory.mktemp("calm")) as server:
        return asyncio.run(play_in_peace(CalmSite(server)))


@pytest.fixture
def run(_calm_run):
    """Two games of a tournament and one lost on time, really played, for a test to spoil."""
    return copy.deepcopy(_calm_run)
