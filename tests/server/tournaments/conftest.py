import pytest


@pytest.fixture
async def director(club):
    return await club.player("Vesna")
