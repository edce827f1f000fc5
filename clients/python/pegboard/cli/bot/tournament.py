"""A bot in a tournament. Its games come as invitations, like any others."""

import asyncio
from contextlib import aclosing

from pegboard.cli.output import warn
from pegboard.cli.play.following import word_end, word_place
from pegboard.client import Client
from pegboard.v1.tournament_pb2 import TOURNAMENT_STAGE_FINISHED

_LAST_RESULTS_SECONDS = 1


async def take_part(client: Client, tournament: str) -> None:
    """Register, unless it has entered already, and return when the tournament has finished."""
    state = await client.tournaments.register(tournament)
    warn(f"It is in {state.tournament.settings.name}, and stays until that has finished.")
    async with aclosing(client.tournaments.watch(state.tournament.id)) as states:
        async for state in states:
            if state.tournament.stage == TOURNAMENT_STAGE_FINISHED:
                break
    await asyncio.sleep(_LAST_RESULTS_SECONDS)  # they come on the other stream
    warn(f"{word_end(state)} {word_place(state)}".strip())
