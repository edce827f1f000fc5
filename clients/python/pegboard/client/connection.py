"""A channel to one server, and when to try again."""

import asyncio
import math
import random
import re
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, suppress
from typing import Any, TypeVar, cast

import grpc

from pegboard.client.errors import (
    ClientError,
    NoServer,
    StatusLost,
    from_call,
    no_server,
    retry_seconds,
    will_pass,
)
from pegboard.client.trust import CaFile, private_authorities, system_authorities
from pegboard.v1.play_service_pb2 import Heartbeat, Notice

DEFAULT_PORT = 50051

Request = TypeVar("Request")
Response = TypeVar("Response")

_CALL_SECONDS = 30
_ADDRESS = re.compile(r"(?P<host>\[[0-9a-fA-F:.]+\]|[\w.-]+)(:(?P<port>\d{1,5}))?")
_LINK = re.compile(r"https?://(?P<place>[^/#?]*)", re.IGNORECASE)
_GRPCS = "grpcs://"
_THIS_MACHINE = re.compile(r"(\w+://)?(localhost|127\.[\d.]+|\[::1\])(:\d+)?")
_OPTIONS = (
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
    # gRPC's own waits grow to two minutes, by when a clock has run out.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A connection that died in silence has to be closed before a new stream can work.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),  # the one that counts, and a minute by default
    ("grpc.http2.max_pings_without_data", 0),
    # Otherwise all of a program's clients share a connection, and each other's waits.
    ("grpc.use_local_subchannel_pool", 1),
)


def full_address(address: str) -> str:
    """[grpcs://]HOST:PORT, with the usual port if none is given, or the start of a link."""
    text = address.strip().lower()
    link, scheme = _LINK.match(text), _GRPCS if text.startswith(_GRPCS) else ""
    place = text.removeprefix(scheme).removesuffix("/") if scheme else text
    found = _ADDRESS.fullmatch(link["place"] if link else place)
    if not found or not 0 < int(found["port"] or DEFAULT_PORT) < 65536:
        raise ClientError(
            f"{address!r} is not a server's address. "
            "Give HOST, HOST:PORT, grpcs://HOST:PORT or a link to its page."
        )
    if link:
        return link[0]
    return f"{scheme}{found['host']}:{found['port'] or DEFAULT_PORT}"


def new_request_id() -> str:
    return secrets.token_urlsafe(18)


def _channel_to(address: str, ca_file: CaFile) -> grpc.aio.Channel:
    is_secure = address.startswith((_GRPCS, "https://"))
    if ca_file and not is_secure:
        raise ClientError(f"{address} is not encrypted. With a ca_file, give grpcs:// or https://.")
    authorities = private_authorities(ca_file) if is_secure else None
    may_use_proxy = not _THIS_MACHINE.fullmatch(address)  # to a proxy, that is another machine
    if _LINK.match(address):
        from pegboard.client.http_channel import HttpChannel  # slow to import

        channel = HttpChannel(address, authorities, may_use_proxy=may_use_proxy)
        return cast(grpc.aio.Channel, channel)
    address = address.removeprefix(_GRPCS)
    options = (*_OPTIONS, ("grpc.enable_http_proxy", int(may_use_proxy)))
    if is_secure:
        credentials = grpc.ssl_channel_credentials(authorities or system_authorities())
        return grpc.aio.secure_channel(f"dns:///{address}", credentials, options)
    return grpc.aio.insecure_channel(f"dns:///{address}", options)


class Connection:
    def __init__(
        self, address: str, token: str | None, patience: float | None, ca_file: CaFile = None
    ) -> None:
        self.address = full_address(address)
        self.token = token
        self.patience = patience
        self.has_answered = False
        self._longest_silence: float = _CALL_SECONDS
        self.channel = _channel_to(self.address, ca_file)

    @property
    def headers(self) -> tuple[tuple[str, str], ...]:
        if not self.token:
            return ()
        if not (self.token.isascii() and self.token.isprintable()):
            raise ClientError("That is not a token: it has characters that no token has.")
        return (("authorization", f"Bearer {self.token}"),)

    async def call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        *,
        signed: bool = True,
    ) -> Response:
        """Every RPC is safe to repeat, so this repeats it through an outage."""
        retries = Retries(self)
        while True:
            try:
                headers = self.headers if signed else ()
                response = await method(request, metadata=headers, timeout=_CALL_SECONDS)
            except grpc.aio.AioRpcError as error:
                await retries.wait(from_call(error, self.address))
            else:
                self.has_answered = True
                return response

    async def pages(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Any, Response]", request: Any
    ) -> AsyncIterator[Response]:
        while True:
            page: Any = await self.call(method, request)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def watch(self, method: Any, request: object) -> AsyncGenerator[Any, None]:
        """The responses of a stream that never ends, which is opened again whenever it is lost."""
        retries = Retries(self)
        while True:
            stream = method(request, metadata=self.headers)
            try:
                async with aclosing(self.responses(stream)) as responses:
                    async for response in responses:
                        retries.reset()
                        self.note_heartbeat(response.heartbeat)
                        yield response
                raise no_server(self.address)
            except ClientError as error:
                await retries.wait(error)

    async def batches(self, stream: Any) -> AsyncGenerator[Sequence[Notice], None]:
        """What a stream sends, until it ends. Raises `ClientError` if it fails or falls silent."""
        async with aclosing(self.responses(stream)) as responses:
            async for response in responses:
                if response.notices:
                    self.note_heartbeat(response.notices[0].heartbeat)
                yield response.notices

    def note_heartbeat(self, heartbeat: Heartbeat) -> None:
        self._longest_silence = 3 * heartbeat.interval_seconds or self._longest_silence

    async def responses(self, stream: Any) -> AsyncGenerator[Any, None]:
        try:
            while True:
                async with asyncio.timeout(self._longest_silence):
                    response = await stream.read()
                if response is grpc.aio.EOF:
                    return
                self.has_answered = True
                yield response
        except TimeoutError:
            raise no_server(self.address) from None
        except grpc.aio.AioRpcError as error:
            raise from_call(error, self.address) from None
        finally:
            stream.cancel()


async def write_all(stream: Any, requests: AsyncIterator[object]) -> None:
    # Given the iterator itself, gRPC would log a traceback for each connection that is lost.
    with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):  # reading the stream says why
        async for request in requests:
            await stream.write(request)


class Retries:
    """The waits between tries, in one outage."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.reset()
        self._cancellations: float = _cancellations()

    def reset(self) -> None:
        self._since: float | None = None
        self._pause = 0.05
        self._cancellations = math.inf  # the caller's code runs next, and may leave one counted

    async def wait(self, error: ClientError) -> None:
        """Raises the error instead, if another try is no use or would outlast our patience."""
        # gRPC and connectrpc each lose a cancellation that comes just as a call fails.
        if _cancellations() > self._cancellations:
            raise asyncio.CancelledError
        connection = self._connection
        connection.has_answered |= not isinstance(error, NoServer)
        self._since = self._since or time.monotonic()
        waited, asked = time.monotonic() - self._since, retry_seconds(error)
        has_patience = connection.patience is None or waited + asked < connection.patience
        # A server that has never answered is more likely a wrong address than an outage.
        may_be_there = connection.has_answered or isinstance(error, StatusLost)
        if not (will_pass(error) and may_be_there and has_patience):
            raise error from None
        spread = random.uniform(0.5, 1)  # a crowd must not return as one
        await asyncio.sleep(asked + self._pause * spread)
        self._pause, self._cancellations = min(2 * self._pause, 1), _cancellations()


def _cancellations() -> int:
    task = asyncio.current_task()
    return task.cancelling() if task else 0
