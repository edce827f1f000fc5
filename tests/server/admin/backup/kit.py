"""Matches that start and end when a test says so."""

from pegboard.engine import Ready, ResignMatch, Stage
from tests.server.kit import until, update_where


async def start(match_id, *players):
    for player in players:
        async with player.play() as session:
            update = await update_where(session, lambda update: update.match_id == match_id)
            if update.prompt and update.engine.match.stage is Stage.INVITATION:
                await session.act(update, Ready())
    return match_id


async def resign(club, match_id, loser):
    """It returns once the result has gone everywhere that it is owed."""
    async with loser.play() as session:
        update = await update_where(session, lambda update: update.match_id == match_id)
        await session.act(update, ResignMatch())
    await packed(club, match_id)
    return match_id


async def packed(club, match_id):
    async def is_packed():
        return (await club.servers[0].store.copy(f"match/{match_id}")).is_packed

    await until(is_packed)


async def beats(club, winner, loser, **how):
    invitation = await winner.challenge(loser.me.name, **how)
    return await resign(club, await start(invitation.match_id, winner, loser), loser)
