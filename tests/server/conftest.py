import pytest
from structlog.testing import capture_logs

from tests.relay import Relay
from tests.server.kit import Club


@pytest.fixture
def server_log():
    """What this process's servers log. A test that means to cause a fault clears it afterwards."""
    with capture_logs() as log:
        yield log
    for line in log:
        if line["event"] == "fault":
            raise AssertionError("The server logged a fault.") from line["exc_info"]


@pytest.fixture
async def club(tmp_path, server_log):
    """One server, on SQLite."""
    async with Club(str(tmp_path / "games.sqlite")) as club:
        await club.open_server()
        yield club


@pytest.fixture
async def any_club(store_address, server_log):
    """One server, on each store in turn."""
    async with Club(store_address) as club:
        await club.open_server()
        yield club


@pytest.fixture
async def redis_club(redis_url, server_log):
    """One server, whose line to Redis is the club's `relay`."""
    async with (
        Relay(int(redis_url.rpartition(":")[2])) as relay,
        Club(f"redis://{relay.address}") as club,
    ):
        club.relay = relay
        await club.open_server()
        yield club


@pytest.fixture
async def ana(club):
    return await club.player("Ana")


@pytest.fixture
async def cedo(club):
    return await club.player("Čedo")
