"""A club for tests: servers in this process, on real sockets and a real store, and players."""

import asyncio
import inspect
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest

from pegboard.bots import Steady, respond
from pegboard.client import Client, ServerError
from pegboard.server.app import App
from pegboard.server.store import EMPTY, StoreUnavailable, open_store
from pegboard.server.store.heartbeats import LAPSE_SECONDS


class Club(AsyncExitStack):
    """Its clock stands still until a test moves it."""

    def __init__(self, store_address):
        super().__init__()
        self.store_address = store_address
        self.time = float(int(time.time()))
        self.servers = []

    async def open_server(self):
        """Another server on the same store."""
        store = await open_store(self.store_address)
        server = App(store, lambda: self.time)
        server.store = store
        server.address = f"127.0.0.1:{await server.start('127.0.0.1', 0)}"
        self.servers.append(server)
        self.push_async_callback(self.close_server, server)
        return server

    async def close_server(self, server):
        if server in self.servers:
            self.servers.remove(server)
            await server.stop()
            await server.store.close()

    async def client(self, token=None, *, server=None, patience=0):
        address = (server or self.servers[0]).address
        return await self.enter_async_context(Client(address, token, patience=patience))

    async def player(self, name, *, is_bot=False, **how):
        """A client that has signed up. Its `me` is its `Player`."""
        client = await self.client(**how)
        client.me = await client.sign_up(name, is_bot=is_bot)
        return client

    async def session(self, client, **how):
        return await self.enter_async_context(client.play(**how))

    async def pass_time(self, seconds):
        """With every server awake throughout. It takes a step for every two seconds."""
        end = self.time + seconds
        while self.time < end:
            self.time = min(self.time + LAPSE_SECONDS * 0.9, end)
            for server in self.servers * 2:  # twice, so that each hears of the others' beats
                await server.heartbeats.beat()
        await self.run_due_work()

    async def sleep_through(self, seconds):
        """As a laptop with its lid shut."""
        self.time += seconds
        for server in self.servers * 2:
            await server.heartbeats.beat()
        await self.run_due_work()

    async def run_due_work(self):
        for server in self.servers:
            await asyncio.gather(*await server.due_jobs.start_due(), return_exceptions=True)


@asynccontextmanager
async def opened_store(address):
    store = await open_store(address)
    try:
        yield store
    finally:
        await store.close()


async def until(condition, seconds=60):
    """The first true value of a function, plain or async."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := (await value if inspect.isawaitable(value) else value):
                return value
            await asyncio.sleep(0.01)


async def update_where(session, condition=lambda update: True):
    async with asyncio.timeout(60):
        while not condition(update := await anext(session)):
            pass
    return update


async def in_the_end(call):
    """What the call gives, once the store is available."""

    async def answer():
        with suppress(StoreUnavailable):
            return [await call()]

    return (await until(answer))[0]


async def play_until(session, condition=lambda update: update.result, bot=Steady):
    """Answer every prompt, up to the first update that meets the condition."""
    async with asyncio.timeout(120):
        while not condition(update := await anext(session)):
            if action := respond(bot(), update.engine):
                session.act(update, action)
    return update


async def ids(matches):
    return [match.id async for match in matches]


async def lose_entries(club, match_id, count):
    """As a failover does, to the end of a match's log."""
    store, log, head = club.servers[0].store, f"match/{match_id}", EMPTY
    entries = await store.read(log)
    writes = [store.delete(log)]
    for entry in entries[:-count]:
        writes.append(store.append(log, head, entry))
        head = head.after(entry)
    await asyncio.gather(*writes)  # in one batch, so that no reader finds the log half written


async def refusal(call):
    with pytest.raises(ServerError) as refused:
        await call
    return refused.value
