"""The ways to find a seat."""

from dataclasses import dataclass
from enum import Enum, auto

from pegboard.cli.codes import Code, kind_of_code
from pegboard.cli.errors import Mistake
from pegboard.cli.output import say
from pegboard.cli.paging import first
from pegboard.cli.words import word
from pegboard.client import Client, MatchUpdate, ServerError
from pegboard.engine import MatchOptions
from pegboard.v1.match_pb2 import STAGE_INVITATION, Match
from pegboard.v1.match_pb2 import Seat as Place
from pegboard.v1.player_pb2 import PLAYER_KIND_HOUSE_BOT, Player
from pegboard.v1.tournament_pb2 import (
    ROUND_KIND_KNOCKOUT,
    TOURNAMENT_STAGE_FINISHED,
    TOURNAMENT_STAGE_RUNNING,
    Tournament,
    TournamentState,
)

_RECENT_TOURNAMENTS = 10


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


@dataclass(frozen=True)
class Following:
    """In place of a seat: whichever game of this tournament comes next."""

    tournament_id: str


async def pick_up(client: Client, me: Player) -> Seating | Following | None:
    """The tournament, unfinished match or invitation that most needs its player."""

    def urgency(match: Match) -> tuple[bool, bool, bool]:
        opponent = _opposite(me, match).player
        is_house = opponent.kind == PLAYER_KIND_HOUSE_BOT
        return not opponent.id, is_house, match.stage == STAGE_INVITATION

    unfinished = sorted([match async for match in client.unfinished()], key=urgency)
    for match in unfinished:
        if match.HasField("tournament"):
            return Following(match.tournament.tournament_id)
    entered = await _tournaments_to_play(client)
    for event in entered:
        if event.stage == TOURNAMENT_STAGE_RUNNING:
            return Following(event.id)
    for match in unfinished:
        if not (update := await client.get_match(match.id)).result:
            return Seating(update, How.FOUND)
    return Following(entered[0].id) if entered else None


async def challenge(
    client: Client,
    me: Player,
    opponent: str,
    options: MatchOptions,
    seed: str | None,
    *,
    rated: bool,
) -> Seating | Following:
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
    async for match in client.unfinished():
        # Two friends who each name the other must not wait at two tables.
        theirs = _opposite(me, match)
        is_waiting = match.stage == STAGE_INVITATION and theirs.ready
        if is_waiting and theirs.player.id == player.id and player.kind != PLAYER_KIND_HOUSE_BOT:
            return Seating(await client.get_match(match.id), How.FOUND)
    invitation = await client.challenge(player.name, options, rated=rated, seed=seed)
    return Seating(invitation, How.OFFERED)


async def join(client: Client, code_or_id: str) -> Seating | Following:
    kind = kind_of_code(code_or_id)
    if kind is Code.MATCH:
        return Seating(await client.join_with_code(code_or_id), How.JOINED)
    if kind is Code.ENTRY:
        state = await client.tournaments.register(code_or_id)
        entrant = state.entrants[state.your_entrant - 1].name
        say(word("tournament.entered", name=state.tournament.settings.name, entrant=entrant))
        return Following(state.tournament.id)
    return Seating(await client.join(code_or_id.strip()), How.JOINED)


async def _tournaments_to_play(client: Client) -> list[Tournament]:
    """Those that may yet call the player to an online game."""
    found = []
    for event in await first(_RECENT_TOURNAMENTS, client.tournaments.all(mine=True)):
        if event.stage != TOURNAMENT_STAGE_FINISHED and not event.settings.over_the_board:
            state = await client.tournaments.get(event.id)
            if state.your_entrant and not is_out(state):
                found.append(event)
    return found


def is_out(state: TournamentState) -> bool:
    """Whether the player has withdrawn, or a knockout has gone on without them."""
    me = state.your_entrant
    return state.entrants[me - 1].withdrawn or any(
        latest.kind == ROUND_KIND_KNOCKOUT and all(me not in p.entrants for p in latest.pairings)
        for latest in state.rounds[-1:]
    )


async def _try_code(client: Client, text: str) -> Seating | Following | None:
    try:
        return await join(client, text) if kind_of_code(text) in (Code.MATCH, Code.ENTRY) else None
    except ServerError as error:
        if error.reason not in ("CODE_NOT_FOUND", "TOURNAMENT_NOT_FOUND"):
            raise
        return None


def _opposite(me: Player, match: Match) -> Place:
    return match.seats[match.seats[0].player.id == me.id]
