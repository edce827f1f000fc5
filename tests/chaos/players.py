"""Players and spectators: the SDK as anyone uses it, with all that it is told written down."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from hashlib import sha256

from pegboard.bots import RandomBot, respond
from pegboard.client import Client, ClientError, ServerError
from pegboard.engine import ResignGame, UnfairDeal
from tests.chaos.ledger import Sent, Sighting, Viewer

_ONE_RESIGNS_IN = 8
"""Of players in a match. Games that end early make more endings for the faults to fall on."""


class Player(AsyncExitStack):
    def __init__(self, name, transport, site, ledger, on_end):
        """`on_end` hears the id of each match that this player sees end."""
        super().__init__()
        self.name, self.transport = name, transport
        self._ledger, self._on_end = ledger, on_end
        self.client = Client(site.address(transport), patience=None)
        self._decisions = 0

    async def __aenter__(self):
        await self.enter_async_context(self.client)
        await self.client.sign_up(self.name, is_bot=True)
        self._session = await self.enter_async_context(self.client.play())
        return self

    async def play(self):
        while True:
            try:
                update = await anext(self._session)
            except (UnfairDeal, ServerError) as error:
                self._complain(error)
                await asyncio.sleep(0.1)  # a session that has ended raises at every read
                continue
            self._note(update)
            if update.prompt and (action := self._decide(update)):
                self._send(update, action)
            if update.result:
                self._on_end(update.match_id)

    async def watch(self, match_id):
        try:
            async for update in self.client.spectate(match_id, from_start=True):
                self._note(update)
        except (UnfairDeal, ClientError) as error:
            self._complain(error)

    def _decide(self, update):
        lot = sha256(f"{update.match_id}{update.seat:d}".encode()).digest()
        if update.view and update.view.deal_number == 2 and lot[0] % _ONE_RESIGNS_IN == 0:
            return ResignGame(update.view.game_number)
        self._decisions += 1  # so a move that a failover lost is seldom made again
        return respond(RandomBot(), update.engine, seed=f"{self._decisions}", randomness=lot)

    def _send(self, update, action):
        sent = Sent(update.seat, update.prompt.id, action)
        self._ledger.matches[update.match_id].sent.append(sent)
        self._session.act(update, action).add_done_callback(partial(self._answered, sent))

    def _answered(self, sent, outcome):
        if not outcome.cancelled() and not outcome.exception():
            sent.event_number = outcome.result()
            self._ledger.transports[self.transport] += 1

    def _note(self, update):
        sighting = Sighting(update.message.resume_point, update.engine.last_event, update.events)
        self._ledger.matches[update.match_id].seen[Viewer(self.name, update.seat)].append(sighting)

    def _complain(self, error):
        self._ledger.complaints.append(f"{self.name} got {type(error).__name__}: {error}")


class Absentee(Player):
    """Sits down, and never moves."""

    def _decide(self, update):
        self._ledger.matches[update.match_id].absentee = update.seat
        return None if update.view else super()._decide(update)
