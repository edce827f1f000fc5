"""An entrant's side of its games on a server: one stream, and the processes that think."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pegboard.arena.players.player import Player
from pegboard.arena.players.seated import SeatedPlayer
from pegboard.client import Client, ClientError, MatchUpdate, ServerError, Session
from pegboard.engine import Action, Decline, ResignMatch, Seat

Key = tuple[bytes, tuple[str, str], Seat | None]
"""A match's commitment, players and first dealer. Its updates can arrive before its id does."""

_TOO_LATE = ("MATCH_OVER", "GAME_OVER", "PROMPT_SPENT", "PROMPT_UNKNOWN")
"""The opponent resigned first, or the store lost a move. Either way, an update is on its way."""


@dataclass
class GameSeat:
    """The guest's seat at one game."""

    seated: SeatedPlayer
    inbox: "Inbox"
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    open_prompt_id: str = ""
    """The prompt that is with the bot. The server repeats it until it is answered."""


Inbox = asyncio.Queue[tuple[GameSeat, MatchUpdate]]


class ConnectedEntrant:
    def __init__(self, client: Client, players: Sequence[Player]) -> None:
        self.client = client
        self.session: Session = client.play(on_connection=self._note_connection)
        self.inboxes: list[Inbox] = [asyncio.Queue() for _ in players]
        self.updates = 0
        self._players = players
        self._seats: dict[Key, GameSeat] = {}
        self._refusal: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._is_connected = True
        self._thinking = 0

    @property
    def is_waiting(self) -> bool:
        """Whether the next move in all of its games is up to somebody else."""
        return self._is_connected and not self._thinking

    def expect(self, key: Key, number: int) -> GameSeat:
        copy = number % len(self._players)
        self._seats[key] = GameSeat(SeatedPlayer(self._players[copy]), self.inboxes[copy])
        return self._seats[key]

    async def read(self) -> None:
        async for update in self.session:
            match = update.engine.match
            key = match.commitment, update.names, match.options.first_dealer
            if not (seat := self._seats.get(key)):
                continue  # a stranger's challenge
            self.updates += 1
            if update.result:
                del self._seats[key]
            if update.prompt and update.prompt.id == seat.open_prompt_id:
                update = MatchUpdate(update.message, replace(update.engine, prompt=None))
            elif update.prompt:
                seat.open_prompt_id = update.prompt.id
            seat.inbox.put_nowait((seat, update))

    async def think(self, inbox: Inbox) -> None:
        """Take all that is ready at once, so that the answers go in one message."""
        while True:
            batch = [await inbox.get()]
            batch += [inbox.get_nowait() for _ in range(inbox.qsize())]
            self._thinking += 1
            actions = await asyncio.to_thread(_answer_all, batch)
            self._thinking -= 1
            for (seat, update), action in zip(batch, actions, strict=True):
                if action:
                    seat.open_prompt_id = ""
                    self.session.act(update, action).add_done_callback(self._note_answer)
                if update.result:
                    seat.ended.set()

    async def fail_if_refused(self) -> None:
        """A game whose move is refused would wait for ever."""
        await self._refusal

    async def leave(self) -> None:
        """Give up the games that are left, so that no opponent is kept waiting."""
        with suppress(ClientError):
            # The server is asked, and asked again, because invitations may be in flight.
            while self._is_connected and (
                live := [match async for match in self.client.unfinished()]
            ):
                await asyncio.gather(*[self._give_up(match.id) for match in live])

    async def _give_up(self, match_id: str) -> None:
        with suppress(ServerError):  # it has moved on
            update = await self.client.get_match(match_id)
            await self.session.act(update, ResignMatch() if update.view else Decline())

    def _note_connection(self, is_connected: bool) -> None:
        self._is_connected = is_connected

    def _note_answer(self, answer: asyncio.Future[int]) -> None:
        error = None if answer.cancelled() else answer.exception()
        is_refused = isinstance(error, ServerError) and error.reason not in _TOO_LATE
        if error and is_refused and not self._refusal.done():
            self._refusal.set_exception(error)


def _answer_all(batch: Sequence[tuple[GameSeat, MatchUpdate]]) -> list[Action | None]:
    return [seat.seated.answer(update.match_id, update.engine) for seat, update in batch]
