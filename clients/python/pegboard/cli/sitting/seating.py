"""The ways to find a seat."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from pegboard.cli.errors import Mistake
from pegboard.cli.words import word
from pegboard.client import Client, MatchUpdate, ServerError
from pegboard.engine import MatchOptions
from pegboard.v1.match_pb2 import STAGE_INVITATION, Match
from pegboard.v1.match_pb2 import Seat as Place
from pegboard.v1.player_pb2 import PLAYER_KIND_HOUSE_BOT, Player

_CODE = re.compile(r"([\s-]*[0-9a-z]){6}[\s-]*", re.IGNORECASE)


class How(Enum):
    OFFERED = auto()
    """The player has just made the invitation."""
    JOINED = auto()
    """The player asked for this very match."""
    FOUND = auto()
    """It was waiting, so the player has yet to say that they want it."""


@dataclass(frozen=True)
class Seating:
    update: MatchUpdate
    how: How


async def pick_up(client: Client, me: Player) -> Seating | None:
    """The unfinished match or invitation that most needs its player."""

    def urgency(match: Match) -> tuple[bool, bool, bool]:
        opponent = _opposite(me, match).player
        is_house = opponent.kind == PLAYER_KIND_HOUSE_BOT
        return not opponent.id, is_house, match.stage == STAGE_INVITATION

    for match in sorted([match async for match in client.live()], key=urgency):
        if not (update := await client.get_match(match.id)).result:
            return Seating(update, How.FOUND)
    return None


async def challenge(
    client: Client,
    me: Player,
    opponent: str,
    options: MatchOptions,
    seed: str | None,
    *,
    rated: bool,
) -> Seating:
    """`opponent` is a house bot, a player or a join code."""
    try:
        player = await client.get_player(opponent)
    except ServerError as error:
        if error.reason != "PLAYER_NOT_FOUND":
            raise
        if seating := await _try_code(client, opponent):
            return seating
        bots = ", ".join(bot.name for bot in await client.house_bots())
        raise Mistake(word("seat.nobody", name=opponent[:40], bots=bots)) from None
    async for match in client.live():
        # Two friends who each name the other must not wait at two tables.
        theirs = _opposite(me, match)
        is_waiting = match.stage == STAGE_INVITATION and theirs.ready
        if is_waiting and theirs.player.id == player.id and player.kind != PLAYER_KIND_HOUSE_BOT:
            return Seating(await client.get_match(match.id), How.FOUND)
    invitation = await client.challenge(player.name, options, rated=rated, seed=seed)
    return Seating(invitation, How.OFFERED)


async def join(client: Client, code_or_id: str) -> Seating:
    if _CODE.fullmatch(code_or_id):
        return Seating(await client.join_with_code(code_or_id), How.JOINED)
    return Seating(await client.join(code_or_id.strip()), How.JOINED)


async def _try_code(client: Client, text: str) -> Seating | None:
    try:
        return await join(client, text) if _CODE.fullmatch(text) else None
    except ServerError as error:
        if error.reason != "CODE_NOT_FOUND":
            raise
        return None


def _opposite(me: Player, match: Match) -> Place:
    first, second = match.seats
    return second if first.player.id == me.id else first
