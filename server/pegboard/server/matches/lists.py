"""The lobby and the other lists of matches. Each is an index that follows from the logs."""

from pegboard.engine import Stage
from pegboard.server.matches.kinds import (
    ENDED,
    HISTORY_OF,
    LIVE_OF,
    LOBBY,
    MATCH,
    OFFERS_OF,
    PLAYING,
    PLAYING_OF,
)
from pegboard.server.matches.state.summary import Summary
from pegboard.server.store import Store

Listing = dict[str, float | None]
"""A match's score in each index that it could be in, or None where it does not belong now."""


def listing_of(summary: Summary) -> Listing:
    stage, since = summary.stage, summary.created_at
    listing: Listing = {}
    if summary.is_for_anyone:
        listing[LOBBY] = since if stage is Stage.INVITATION and not summary.players[1] else None
    if summary.result:
        listing[ENDED] = summary.ended_at
    playing_since = since if stage is Stage.PLAYING else None
    if summary.has_started and not summary.is_unlisted:
        listing[PLAYING] = playing_since
    if not summary.invitation.HasField("fixture"):
        offers = OFFERS_OF.of(summary.invitation.first.player_id)
        listing[offers] = since if stage is Stage.INVITATION else None
    for player in filter(None, summary.players):
        if not player.is_house:
            listing[LIVE_OF.of(player.id)] = None if summary.result else since
            if summary.has_started:
                listing[PLAYING_OF.of(player.id)] = playing_since
        if summary.result and summary.has_started:
            listing[HISTORY_OF.of(player.id)] = summary.ended_at
    return listing


async def read_summary(store: Store, match_id: str) -> Summary | None:
    log = await store.read(MATCH.of(match_id))
    return Summary.of(match_id, log) if log else None
