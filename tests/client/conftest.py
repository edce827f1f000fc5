import pytest

from pegboard.client import Client
from tests.relay import Relay
from tests.server.conftest import ana, cedo, club, redis_club, server_log

__all__ = ["ana", "cedo", "club", "redis_club", "server_log"]


@pytest.fixture
async def relay(club):
    async with Relay(int(club.servers[0].address.rpartition(":")[2])) as relay:
        yield relay


@pytest.fixture
async def far_ana(ana, relay):
    """Ana, on a line that a test can spoil."""
    async with Client(relay.address, ana.token) as client:
        client.me = await client.get_player()
        yield client
