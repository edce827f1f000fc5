"""A server's HTTP port, made to look like a gRPC channel, for where only that port can be reached.

A link to a game leads there, and so does a tunnel. `Play` cannot pass through it, so `Watch` and
`Act` stand in for it.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import grpc
import pyqwest
from connectrpc.client import ConnectClient
from connectrpc.code import Code
from connectrpc.compat import google_protobuf_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from google.protobuf import descriptor_pool
from google.protobuf.message_factory import GetMessageClass
from google.rpc import status_pb2

from pegboard.client.errors import ClientError, refusal_in
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1.play_service_pb2_grpc import PlayServiceStub

Headers = tuple[tuple[str, str], ...]

_ACT_SECONDS = 30
_UPDATE_SECONDS = 5
_ENDED_REMEMBERED = 1000
# The library heeds HTTP_PROXY unless it is given a proxy. This one is never used.
_NO_PROXY = pyqwest.Proxy("http://127.0.0.1:0", no_proxy="*,0.0.0.0/0,::/0")


class HttpChannel:
    def __init__(self, url: str, authorities: bytes | None, *, may_use_proxy: bool) -> None:
        self._transport = pyqwest.HTTPTransport(
            tls_ca_cert=authorities,
            tls_include_system_certs=url.startswith("https:") and not authorities,
            use_system_dns=True,  # as a browser does, so that club.local is found
            pool_max_idle_per_host=32,
            follow_redirects=False,
            proxy=None if may_use_proxy else _NO_PROXY,
        )
        self._streams: WeakSet[_Stream] = WeakSet()
        self._client: Any = ConnectClient(
            url,
            codec=google_protobuf_binary_codec(),
            send_compression=None,
            http_client=pyqwest.Client(self._transport),
        )

    def unary_unary(self, path: str, **_: object) -> Callable[..., Awaitable[Any]]:
        method = _describe(path, StreamType.UNARY)

        async def call(request: object, *, metadata: Headers, timeout: float) -> Any:
            with _as_grpc_errors():
                return await self._client.execute_unary(
                    request=request,
                    method=method,
                    headers=dict(metadata),
                    timeout_ms=round(timeout * 1000),
                )

        return call

    def unary_stream(self, path: str, **_: object) -> Callable[..., "_Stream"]:
        method = _describe(path, StreamType.SERVER_STREAM)

        def call(request: object, *, metadata: Headers) -> _Stream:
            responses = self._client.execute_server_stream(
                request=request, method=method, headers=dict(metadata)
            )
            self._streams.add(stream := _Stream(responses))
            return stream

        return call

    def stream_stream(self, path: str, **_: object) -> Callable[..., "_Play"]:
        channel: Any = self
        return lambda *, metadata: _Play(PlayServiceStub(channel), metadata)

    async def close(self) -> None:
        for stream in self._streams:
            stream.end(ClientError("This client has been closed."))
        await self._transport.aclose()


class _Stream:
    def __init__(self, responses: AsyncIterator[object]) -> None:
        self._inbox: asyncio.Queue[object] = asyncio.Queue(1)
        self._reader = asyncio.create_task(self._read_all(responses))

    async def read(self) -> Any:
        return _raise_if_error(await self._inbox.get())

    def cancel(self) -> None:
        self._reader.cancel()

    def end(self, error: Exception) -> None:
        self.cancel()
        if self._inbox.full():
            self._inbox.get_nowait()
        self._inbox.put_nowait(error)

    async def _read_all(self, responses: AsyncIterator[object]) -> None:
        try:
            with _as_grpc_errors():
                async for response in responses:
                    await self._inbox.put(response)
            await self._inbox.put(grpc.aio.EOF)
        except grpc.aio.AioRpcError as error:
            await self._inbox.put(error)


class _Play:
    def __init__(self, stub: Any, headers: Headers) -> None:
        self._stub, self._headers = stub, headers
        self._inbox: asyncio.Queue[object] = asyncio.Queue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._watch: _Stream | None = None
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._last_events: dict[str, int] = {}
        self._ended: deque[str] = deque()
        self._news = asyncio.Condition()

    async def write(self, request: pb.PlayRequest) -> None:
        if self._watch is None:
            watch = pb.WatchRequest(resume=request.resume)
            self._watch = stream = self._stub.Watch(watch, metadata=self._headers)
            self._start(self._pass_on(stream))
        for action in request.actions:
            self._start(self._act(action))

    async def read(self) -> Any:
        return _raise_if_error(await self._inbox.get())

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._watch:
            self._watch.cancel()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._end_stream_if_failed)

    def _end_stream_if_failed(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._inbox.put_nowait(error)

    async def _pass_on(self, watch: _Stream) -> None:
        while (response := await watch.read()) is not grpc.aio.EOF:
            self._inbox.put_nowait(response)
            async with self._news:
                for update in (notice.update for notice in response.notices):
                    self._last_events[update.match.id] = update.last_event
                    if update.match.HasField("result"):
                        self._ended.append(update.match.id)
                while len(self._ended) > _ENDED_REMEMBERED:
                    self._last_events.pop(self._ended.popleft(), None)
                self._news.notify_all()
        self._inbox.put_nowait(response)

    async def _act(self, action: pb.ActRequest) -> None:
        match_id = action.match_id
        answer = pb.Answer(match_id=match_id, prompt_id=action.prompt_id)
        async with self._turns.setdefault(match_id, asyncio.Lock()):
            try:
                accepted = await self._stub.Act(
                    action, metadata=self._headers, timeout=_ACT_SECONDS
                )
            except grpc.aio.AioRpcError as error:
                if not (refusal := refusal_in(error)):
                    raise
                answer.refused.CopyFrom(refusal)
            else:
                answer.accepted.CopyFrom(accepted)
                await self._wait_for_event(match_id, accepted.event_number)
            self._inbox.put_nowait(pb.PlayResponse(notices=[pb.Notice(answer=answer)]))

    async def _wait_for_event(self, match_id: str, number: int) -> None:
        """An answer must follow the update that it caused, or its prompt would seem open again."""
        with suppress(TimeoutError):  # the match ended on an earlier stream
            async with asyncio.timeout(_UPDATE_SECONDS), self._news:
                await self._news.wait_for(lambda: self._last_events.get(match_id, 0) >= number)


def _raise_if_error(item: object) -> object:
    if isinstance(item, Exception):
        raise item
    return item


def _describe(path: str, stream_type: StreamType) -> MethodInfo[Any, Any]:
    _, service, name = path.split("/")
    method = descriptor_pool.Default().FindMethodByName(f"{service}.{name}")
    return MethodInfo(
        name=name,
        service_name=service,
        input=GetMessageClass(method.input_type),
        output=GetMessageClass(method.output_type),
        idempotency_level=IdempotencyLevel.IDEMPOTENT,
        stream_type=stream_type,
    )


@contextmanager
def _as_grpc_errors() -> Iterator[None]:
    try:
        yield
    except ConnectError as error:
        if isinstance(error.__cause__, asyncio.CancelledError):  # the library swallows it
            raise error.__cause__ from None
        status = status_pb2.Status()
        for detail in error.details:
            status.details.add(type_url=f"/{detail.type_name}", value=detail.message_bytes)
        code = grpc.StatusCode["CANCELLED" if error.code is Code.CANCELED else error.code.name]
        trailers = grpc.aio.Metadata(("grpc-status-details-bin", status.SerializeToString()))
        raise grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, error.message) from None
