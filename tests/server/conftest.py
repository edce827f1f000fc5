import pytest

from tests.server.kit import Club


@pytest.fixture
async def club(tmp_path):
    """One server, on SQLite."""
    async with Club(str(tmp_path / "games.sqlite")) as club:
        await club.open_server()
        yield club


@pytest.fixture
async def any_club(store_address):
    """One server, on each store in turn."""
    async with Club(store_address) as club:
        await club.open_server()
        yield club
