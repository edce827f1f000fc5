"""A tournament's games tell their players what a skunk is worth."""

import pytest

from pegboard.engine import ResignGame
from pegboard.v1.tournament_pb2 import FORMAT_KNOCKOUT
from tests.server.tournaments.kit import Event, sit_down


@pytest.mark.parametrize(
    ("settings", "worth"),
    [({}, 3), ({"skunk_points": 4}, 4), ({"skunk_points": 2}, 2), ({"format": FORMAT_KNOCKOUT}, 2)],
)
async def test_a_bots_view_and_the_record_have_it(club, director, ana, cedo, settings, worth):
    await Event.online(director, [ana, cedo], **settings)
    (session, update), _ = await sit_down(club, ana, cedo)
    assert update.view.rules.skunk_points == worth

    await session.act(update, ResignGame(1))

    (record,) = await ana.records(update.match_id)
    assert record.rules.skunk_points == worth
