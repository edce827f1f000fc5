import pytest

from tests.server.public.kit import PublicClub


@pytest.fixture
async def unopened(tmp_path):
    async with PublicClub(str(tmp_path / "games.sqlite")) as club:
        yield club


@pytest.fixture
async def public(unopened):
    await unopened.open_public()
    return unopened
