"""The ways in which flooding.py's one client floods the server that it has started."""

import asyncio
import gzip
import json
import socket
import struct
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import grpc
import pyqwest

from pegboard.client.http_channel import _NO_PROXY
from pegboard.server.common.ids import derive_id
from pegboard.v1 import play_service_pb2 as play
from pegboard.v1.action_pb2 import Action, Decline
from pegboard.v1.analysis_service_pb2 import ReviewGameRequest
from pegboard.v1.match_service_pb2 import (
    MATCH_LIST_HISTORY,
    MATCH_LIST_WATCHABLE,
    GetMatchRequest,
    ListMatchesRequest,
)

AT_ONCE = 100
_HUGE_AT_ONCE = 16
_HUGE = 7 * 1024 * 1024  # just under what a transport will take in
_WATCH = "PlayService/Watch"


@dataclass(frozen=True)
class Flooder:
    """It is on loopback, where there are no limits, so it names an address as a proxy would."""

    grpc_address: str
    url: str
    token: str
    forwarded_for: str
    finished_match: str
    its_player: str

    @property
    def headers(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.token}", "x-forwarded-for": self.forwarded_for}


class Transport:
    """It takes no notice of a refusal, and tries again at once."""

    def __init__(self, flooder: Flooder) -> None:
        self.flooder = flooder
        self.sent = 0

    async def call(self, method: str, data: bytes) -> None:
        raise NotImplementedError

    async def open_and_drop(self, data: bytes) -> None:
        """Open a stream, and drop it at its first message."""
        raise NotImplementedError

    async def repeat(self, send: Callable[[], Awaitable[None]], at_once: int = AT_ONCE) -> None:
        async def again_and_again() -> None:
            while True:
                self.sent += 1
                await send()

        await asyncio.gather(*[again_and_again() for _ in range(at_once)])

    async def repeat_call(self, method: str, request: Any, at_once: int = AT_ONCE) -> None:
        data = request if isinstance(request, bytes) else request.SerializeToString()
        await self.repeat(lambda: self.call(method, data), at_once)


class Grpc(Transport):
    def __init__(self, flooder: Flooder) -> None:
        super().__init__(flooder)
        self._channel: Any = grpc.aio.insecure_channel(
            flooder.grpc_address, [("grpc.enable_http_proxy", 0), ("grpc.http2.bdp_probe", 0)]
        )
        self._headers = tuple(flooder.headers.items())

    async def call(self, method: str, data: bytes) -> None:
        with suppress(grpc.aio.AioRpcError):
            await self._channel.unary_unary(f"/pegboard.v1.{method}")(data, metadata=self._headers)

    async def open_and_drop(self, data: bytes) -> None:
        stream = self._channel.unary_stream(f"/pegboard.v1.{_WATCH}")(data, metadata=self._headers)
        with suppress(grpc.aio.AioRpcError):
            await stream.read()
        stream.cancel()

    async def act(self, *, reads: bool) -> None:
        actions = [_action(number) for number in range(1000)]
        data = play.PlayRequest(actions=actions).SerializeToString()

        async def read(stream: Any) -> None:
            with suppress(grpc.aio.AioRpcError):
                while reads and await stream.read() is not grpc.aio.EOF:
                    pass

        while True:
            stream = self._channel.stream_stream("/pegboard.v1.PlayService/Play")(
                metadata=self._headers
            )
            reader = asyncio.create_task(read(stream))
            with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):
                while True:
                    await stream.write(data)
                    self.sent += len(actions)
            await reader


class Http(Transport):
    def __init__(self, flooder: Flooder) -> None:
        super().__init__(flooder)
        self._client = pyqwest.Client(pyqwest.HTTPTransport(proxy=_NO_PROXY))

    async def call(self, method: str, data: bytes, **headers: str) -> None:
        headers = {"content-type": "application/proto", **self.flooder.headers, **headers}
        with suppress(OSError, pyqwest.ReadError, pyqwest.WriteError):
            await self._client.post(f"{self.flooder.url}/pegboard.v1.{method}", headers, data)

    async def open_and_drop(self, data: bytes) -> None:
        reader, writer = await self.watch(data)
        with suppress(OSError, asyncio.IncompleteReadError):
            await reader.readuntil(b"\r\n\r\n")
        writer.transport.abort()

    async def watch(
        self, data: bytes, kind: str = "proto"
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """By a bare socket, because a library would read on our behalf."""
        place = urlsplit(self.flooder.url)
        reader, writer = await asyncio.open_connection(place.hostname, place.port, limit=4096)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        body = struct.pack(">BI", 0, len(data)) + data
        headers = self.flooder.headers | {
            "host": place.netloc,
            "content-type": f"application/connect+{kind}",
            "content-length": str(len(body)),
        }
        lines = [f"POST /pegboard.v1.{_WATCH} HTTP/1.1", *map(": ".join, headers.items())]
        writer.write("\r\n".join([*lines, "", ""]).encode() + body)
        return reader, writer


def _action(number: int) -> play.ActRequest:
    """For a match that might exist, so that the store has to be asked."""
    return play.ActRequest(match_id=derive_id(str(number)), action=Action(decline=Decline()))


async def actions(transport: Transport) -> None:
    if isinstance(transport, Grpc):
        await transport.act(reads=True)
    await transport.repeat_call("PlayService/Act", _action(0))


async def calls(transport: Transport) -> None:
    request = GetMatchRequest(match_id=transport.flooder.finished_match)
    await transport.repeat_call("MatchService/GetMatch", request)


async def long_lists(transport: Transport) -> None:
    request = ListMatchesRequest(list=MATCH_LIST_WATCHABLE, page_size=100)
    await transport.repeat_call("MatchService/ListMatches", request)


async def huge_messages(transport: Transport) -> None:
    await transport.repeat_call("MatchService/GetMatch", bytes(_HUGE), _HUGE_AT_ONCE)


async def costly_messages(transport: Transport) -> None:
    """Within the limit on size, and as much work as that allows."""
    ids = [derive_id(str(number)) for number in range(9000)]
    if not isinstance(transport, Http):
        resume = play.WatchRequest(resume=[play.Resume(match_id=each) for each in ids])
        return await transport.repeat(
            lambda: transport.open_and_drop(resume.SerializeToString()), _HUGE_AT_ONCE
        )
    method, packed = "MatchService/GetMatch", gzip.compress(bytes(_HUGE))
    cards = json.dumps({"hand": [""] * 60_000}).encode()
    as_gzip, as_json = {"content-encoding": "gzip"}, {"content-type": "application/json"}
    await asyncio.gather(
        transport.repeat(lambda: transport.call(method, packed, **as_gzip), _HUGE_AT_ONCE),
        transport.repeat(lambda: transport.call("AnalysisService/ScoreHand", cards, **as_json), 4),
    )
    return None


async def new_streams(transport: Transport) -> None:
    await transport.repeat(lambda: transport.open_and_drop(b""))


async def analysis(transport: Transport) -> None:
    request = ReviewGameRequest(match_id=transport.flooder.finished_match)
    await transport.repeat_call("AnalysisService/ReviewGame", request)


async def long_matches(transport: Transport) -> None:
    """A list of them, and every event of one. Its plain view keeps those from being reused."""
    match, player = transport.flooder.finished_match, transport.flooder.its_player
    whole = GetMatchRequest(match_id=match, with_events=True)
    history = ListMatchesRequest(list=MATCH_LIST_HISTORY, player_id=player)
    await asyncio.gather(
        transport.repeat_call("MatchService/GetMatch", whole, AT_ONCE // 2),
        transport.repeat_call(
            "MatchService/GetMatch", GetMatchRequest(match_id=match), AT_ONCE // 2
        ),
        transport.repeat_call("MatchService/ListMatches", history),
    )


async def never_reading(transport: Transport) -> None:
    """It asks for all that it can, and takes none of it."""
    if isinstance(transport, Grpc):
        await transport.act(reads=False)
    assert isinstance(transport, Http)
    resume = [{"matchId": str(number)} for number in range(1000)]  # each gets a long refusal
    held = []
    for transport.sent in count(1):
        held.append(await transport.watch(json.dumps({"resume": resume}).encode(), "json"))
        await asyncio.sleep(0.05)


FLOODS = (
    actions,
    calls,
    long_lists,
    huge_messages,
    costly_messages,
    new_streams,
    analysis,
    never_reading,
)
TRANSPORTS = {"gRPC": Grpc, "HTTP": Http}


def run_flood(
    flood: Callable[[Transport], Awaitable[None]],
    transport_name: str,
    flooder: Flooder,
    seconds: float,
) -> int:
    """It stops by itself. Returns how many things it sent."""

    async def for_a_while() -> int:
        transport = TRANSPORTS[transport_name](flooder)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await flood(transport)
        return transport.sent

    return asyncio.run(for_a_while())
