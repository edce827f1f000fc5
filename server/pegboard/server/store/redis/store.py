"""The real store: any number of server processes on one Redis, or on a cluster."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import lru_cache
from typing import Any

from pegboard.server.store import packing
from pegboard.server.store.contract import (
    EMPTY,
    ID_SIZE,
    Copy,
    Entry,
    Head,
    Store,
    StoreUnavailable,
    Wake,
)
from pegboard.server.store.redis import scripts
from pegboard.server.store.redis.node import Kind
from pegboard.server.store.redis.scripts import Script
from pegboard.server.store.redis.shards import SHARDS, Shard, name_in, pattern, shard_of
from pegboard.server.store.redis.single import Nodes

_PLACES_KEPT = 4096
_SWEEP_SECONDS = 16
"""How often `claim` looks at a shard in which this process knows of nothing that is due."""


class RedisStore(Store):
    def __init__(self, nodes: Nodes, database: int) -> None:
        self._nodes = nodes
        self._database = database
        self._place_of = lru_cache(_PLACES_KEPT)(self._find_place)
        self._next_look: dict[Shard, float] = {}
        """A shard that is not here is looked at by the next `claim`."""

    async def append(self, log: str, head: Head, entry: Entry, due: float | None = None) -> bool:
        shard, start, channel = self._place_of(log)
        values = entry.id + entry.data, _or_blank(due), channel, self._nodes.writer(channel)
        is_stored = False
        try:
            is_stored = bool(await self._nodes.do(shard.slot, (*start, *head, *values), Kind.LOG))
        finally:
            if not is_stored:  # the log's due time is not known
                self._next_look.pop(shard, None)
            elif due is not None and due < self._next_look.get(shard, -math.inf):
                self._next_look[shard] = due
        return is_stored

    async def set_due(self, log: str, head: Head, due: float | None) -> bool:
        return bool(await self._on_log(scripts.SET_DUE, log, head, _or_blank(due)))

    async def read(self, log: str, start: int = 0) -> list[Entry]:
        shard = shard_of(log)
        command = "EVALSHA", scripts.READ.sha, 1, shard.log(log), start
        found = await self._run_script(shard, command)
        return packing.unpack(found, start) if isinstance(found, bytes) else _entries(found)

    async def pack(self, log: str, head: Head) -> bool:
        entries = await self.read(log)
        if not entries or Head(len(entries), entries[-1].id) != head:
            return False
        return bool(await self._on_log(scripts.PACK, log, head, packing.pack(entries)))

    async def delete(self, log: str, head: Head | None = None) -> None:
        await self._on_log(scripts.DELETE, log, head or Head(-1, b""))

    async def copy(self, log: str) -> Copy | None:
        found, due = await self._on_log(scripts.COPY, log, EMPTY)
        if isinstance(found, bytes):
            return Copy(found, True, None)
        return Copy(packing.pack(_entries(found)), False, due and float(due)) if found else None

    async def put(self, log: str, copy: Copy) -> None:
        if copy.is_packed:
            values = [b"", copy.content]
        else:
            entries = [entry.id + entry.data for entry in packing.unpack(copy.content)]
            values = [str(_or_blank(copy.due)).encode(), b"", *entries]
        await self._on_log(scripts.PUT, log, EMPTY, *values)

    def logs(self, prefix: str = "") -> AsyncIterator[str]:
        return self._names("log", prefix)

    def indexes(self, prefix: str = "") -> AsyncIterator[str]:
        return self._names("index", prefix)

    async def claim(self, now: float, lease: float) -> list[str]:
        # The upper bound is for a clock that has been set back.
        latest = now + _SWEEP_SECONDS
        shards = [each for each in SHARDS if not now < self._next_look.get(each, now) <= latest]
        claims = await asyncio.gather(*[self._claim_in(shard, now, lease) for shard in shards])
        return [name.decode() for names in claims for name in names]

    async def bring_forward(self, prefix: str, now: float) -> None:
        script = "EVALSHA", scripts.BRING_FORWARD.sha, 1
        await asyncio.gather(
            *[self._run_script(shard, (*script, shard.due, prefix, now)) for shard in SHARDS]
        )

    async def index_put(self, index: str, member: str, score: float | None) -> None:
        shard = shard_of(index)
        values = member, _or_blank(score), self._nodes.publish, self._channel(shard, index)
        command = "EVALSHA", scripts.INDEX_PUT.sha, 1, shard.index(index), *values
        await self._nodes.do(shard.slot, command, Kind.INDEX)

    async def index_page(
        self, index: str, limit: int | None = None, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        shard = shard_of(index)

        async def between(highest: str | float, lowest: str | float, most: int) -> list[Any]:
            command = "ZREVRANGEBYSCORE", shard.index(index), highest, lowest
            options = "WITHSCORES", "LIMIT", 0, most
            flat = await self._nodes.do(shard.slot, (*command, *options), Kind.INDEX)
            return [(m.decode(), float(s)) for m, s in zip(flat[::2], flat[1::2], strict=True)]

        most = -1 if limit is None else limit
        if after is None:
            return await between("+inf", "-inf", most)
        member, score = after
        tied, lower = await asyncio.gather(
            between(score, score, -1), between(f"({score!r}", "-inf", most)
        )
        return [*[row for row in tied if row[0] < member], *lower][:limit]

    def follow(self, name: str, wake: Wake) -> Callable[[], None]:
        shard = shard_of(name)
        return self._nodes.follow(shard.slot, self._channel(shard, name), wake)

    async def probe(self) -> None:
        await self._nodes.probe()

    async def close(self) -> None:
        await self._nodes.close()

    async def _claim_in(self, shard: Shard, now: float, lease: float) -> list[bytes]:
        """An idle server sends few commands, since some services charge for each."""
        turn = _SWEEP_SECONDS * SHARDS.index(shard) / len(SHARDS)
        self._next_look[shard] = now + _SWEEP_SECONDS - (now + turn) % _SWEEP_SECONDS
        try:
            first = await self._nodes.do(shard.slot, ("ZRANGE", shard.due, 0, 0, "WITHSCORES"))
            due = float(first[1]) if first else math.inf
            if shard in self._next_look:
                self._next_look[shard] = min(due, self._next_look[shard])
            if due > now:
                return []
            command = "EVALSHA", scripts.CLAIM.sha, 1, shard.due, now, now + lease
            return list(await self._nodes.do(shard.slot, command))
        except StoreUnavailable:  # a cluster's other primaries may be working
            self._next_look.pop(shard, None)
            return []

    async def _names(self, kind: str, prefix: str) -> AsyncIterator[str]:
        async for key in self._nodes.scan(pattern(kind, prefix)):
            if (name := name_in(key, kind)) is not None and name.startswith(prefix):
                yield name

    def _find_place(self, log: str) -> tuple[Shard, tuple[bytes, ...], str]:
        """What is the same in all of a log's appends: its shard, their start, and its channel."""
        shard, script = shard_of(log), self._nodes.append_script
        start = "EVALSHA", script.sha, "2", shard.log(log), shard.due, log
        return shard, tuple([word.encode() for word in start]), self._channel(shard, log)

    def _channel(self, shard: Shard, name: str) -> str:
        # Channels are shared by all of a Redis's databases.
        return f"{shard.prefix}{self._database}:{name}"

    def _on_log(
        self, script: Script, log: str, head: Head, *values: str | bytes | float
    ) -> Awaitable[Any]:
        shard = shard_of(log)
        command = "EVALSHA", script.sha, 2, shard.log(log), shard.due, log, *head, *values
        return self._run_script(shard, command)

    async def _run_script(self, shard: Shard, command: tuple[Any, ...]) -> Any:
        try:
            return await self._nodes.do(shard.slot, command, Kind.LOG)
        finally:  # this process or another may have changed the log's due time
            self._next_look.pop(shard, None)


def _entries(values: list[bytes]) -> list[Entry]:
    return [Entry(value[:ID_SIZE], value[ID_SIZE:]) for value in values]


def _or_blank(number: float | None) -> float | str:
    return "" if number is None else number
