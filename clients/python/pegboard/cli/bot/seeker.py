"""Going out to find a bot its matches, a few at a time."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from pegboard.cli.bot.log import BotLog
from pegboard.cli.bot.tournament import take_part
from pegboard.cli.output import warn
from pegboard.cli.racing import first_to_end
from pegboard.cli.words import word
from pegboard.client import Client, ClientError, MatchUpdate, ServerError, Session
from pegboard.engine import Decline
from pegboard.v1.player_pb2 import Player

_BREATH_SECONDS = 0.2
_AFTER_A_REFUSAL_SECONDS = 5
_WITHDRAWING_SECONDS = 3


@dataclass(frozen=True)
class Search:
    find: Callable[[Client, int], Awaitable[MatchUpdate]]
    """Makes the match with that number."""
    matches: int | None
    """How many to play before stopping, those that others invite it to included."""
    at_once: int
    """0 for a bot that only waits to be invited."""
    tournament: str | None = None
    """The entry code or id of one to play in. The bot stops when that has finished."""
    join_code: str | None = None


class Seeker:
    def __init__(self, client: Client, search: Search, book: BotLog) -> None:
        self._client, self._search, self._book = client, search, book
        self._found: dict[str, MatchUpdate] = {}
        self._ended_meanwhile: set[str] = set()
        self._has_room = asyncio.Event()
        self._was_refused = False

    async def run(self, finished: AsyncIterator[MatchUpdate]) -> None:
        """Until enough have been played. Finding has its own task, so play never waits for it."""
        if self._search.join_code:
            await self._client.join_with_code(self._search.join_code)
        works = [self._keep_score(finished)]
        if self._search.at_once:
            works.append(self._seek())
        if self._search.tournament:
            works.append(take_part(self._client, self._search.tournament))
        await first_to_end(*works)

    async def withdraw(self, session: Session) -> None:
        """Take back the invitations that still stand. The server refuses for any that started."""
        with suppress(ClientError, TimeoutError):
            declined = [session.act(update, Decline()) for update in self._found.values()]
            async with asyncio.timeout(_WITHDRAWING_SECONDS):
                await asyncio.gather(*declined, return_exceptions=True)

    async def _keep_score(self, finished: AsyncIterator[MatchUpdate]) -> None:
        async for last in finished:
            self._book.result(last)
            if self._found.pop(last.match_id, None):
                self._was_refused |= last.view is None
            elif self._search.at_once:
                self._ended_meanwhile.add(last.match_id)
            self._has_room.set()
            if self._book.played == self._search.matches:
                return

    async def _seek(self) -> None:
        for number in count(1):
            while not self._wants_another():
                self._has_room.clear()
                await self._has_room.wait()
            if self._was_refused:
                self._was_refused = False
                await asyncio.sleep(_AFTER_A_REFUSAL_SECONDS)
            self._ended_meanwhile.clear()
            try:
                update = await self._search.find(self._client, number)
            except ServerError as refusal:
                if number == 1:  # a wrong name or option, which no wait will cure
                    raise
                self._book.error(refusal)
                self._was_refused = True
                continue
            if update.match_id in self._found:  # quick pairing gave back the seat that it waits in
                await asyncio.sleep(_BREATH_SECONDS)
            elif update.match_id not in self._ended_meanwhile:
                self._found[update.match_id] = update
                if number == 1 and (other := update.message.match.seats[1].player).id:
                    await self._note_if_offline(other)

    async def _note_if_offline(self, player: Player) -> None:
        if not await self._client.social.is_online(player.id):
            warn(word("news.offline", name=player.name))

    def _wants_another(self) -> bool:
        live, wanted = len(self._found), self._search.matches
        is_short = wanted is None or self._book.played + live < wanted
        return is_short and live < self._search.at_once
