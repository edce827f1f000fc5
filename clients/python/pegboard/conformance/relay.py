"""What the client takes for a server. It passes calls on to a real one, and can meddle."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pegboard.client.connection import write_all
from pegboard.client.errors import refusal_in
from pegboard.conformance.later_version import from_a_later_version
from pegboard.conformance.monitor import Monitor
from pegboard.conformance.services import CallFailed, path_of, reason_of
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1 import player_service_pb2 as players
from pegboard.v1.error_pb2 import ERROR_REASON_SHUTTING_DOWN, Error

HEARTBEAT_SECONDS = 1
"""Far shorter than a server's, so that a silence need not be waited for."""

SHUTTING_DOWN = Error(reason=ERROR_REASON_SHUTTING_DOWN, message="The server is stopping.")

_WHO_AM_I = players.DESCRIPTOR.services_by_name["PlayerService"].methods_by_name["GetPlayer"]
_HEARTBEAT = pb.Notice(heartbeat=pb.Heartbeat(interval_seconds=HEARTBEAT_SECONDS))


@dataclass(slots=True)
class Intercepted:
    """An action that the relay holds until it is told what to do."""

    request: pb.ActRequest
    decision: asyncio.Future[CallFailed | None] = field(default_factory=asyncio.Future)

    def pass_on(self) -> None:
        self.decision.set_result(None)

    def refuse(self, error: Error) -> None:
        self.decision.set_result(CallFailed(error))

    def lose(self) -> None:
        self.decision.set_result(CallFailed())


@dataclass(slots=True, eq=False)
class _Stream:
    """One of the client's `Play` or `Watch` streams."""

    outgoing: asyncio.Queue[list[pb.Notice] | Exception | None] = field(
        default_factory=asyncio.Queue
    )
    """Batches to send, and then how it ends: None is with the status OK."""
    is_dead: bool = False


class Relay:
    def __init__(self, server: grpc.aio.Channel, monitor: Monitor) -> None:
        self.token: asyncio.Future[str] = asyncio.Future()
        """Whoever opens the first stream is the client."""
        self.is_later_version = False
        self.matches_to_batch = 0
        """Hold updates back until one response can have this many accepted invitations in it."""
        self.is_stopping = False
        """Refuse every call, so that no quick client slips in before the ports are shut."""
        self._server = server
        self._monitor = monitor
        self._streams: set[_Stream] = set()
        self._interceptions: dict[str, asyncio.Future[Intercepted]] = {}

    @property
    def has_stream(self) -> bool:
        return any(not stream.is_dead for stream in self._streams)

    def intercept(self, kind: str) -> asyncio.Future[Intercepted]:
        """The client's next action of that kind."""
        self._interceptions[kind] = asyncio.Future()
        return self._interceptions[kind]

    def end_streams(self, how: CallFailed | None) -> None:
        for stream in self._streams:
            stream.outgoing.put_nowait(how)
        self.silence_streams()

    def could_not_read(self, what_happened: str) -> None:
        """A port had a request that it could not pass on."""
        self._monitor.unreadable(what_happened)

    def silence_streams(self) -> None:
        """They stay open, and carry nothing either way."""
        self._monitor.last_try = "It opened no new stream."
        for stream in self._streams:
            stream.is_dead = True

    async def call(self, method: MethodDescriptor, authorization: str, request: Message) -> Message:
        """Raises `CallFailed`, as reading a stream does."""
        self._monitor.last_try = f"Its last call was {method.name}."
        action = request if isinstance(request, pb.ActRequest) else None
        try:
            if action is not None:
                await self._check_action(action)
            with self._failing_as_the_server_does(method):
                response: Any = await self._forward(method, authorization, request)
        except CallFailed as failure:
            if action is not None and failure.error:
                self._monitor.refused(action.match_id, action.prompt_id, failure.error)
            raise
        if "update" in response.DESCRIPTOR.fields_by_name:
            self._monitor.delivered(response.update)
        return self._as_sent(response)

    async def stream(
        self, method: MethodDescriptor, authorization: str, requests: AsyncIterator[Any]
    ) -> AsyncGenerator[Message, None]:
        """`requests` has one item, unless the method is `Play`."""
        if method.name not in ("Play", "Watch"):
            with self._failing_as_the_server_does(method):
                async for response in self._forward(method, authorization, await anext(requests)):
                    yield self._as_sent(response)
            return

        with self._failing_as_the_server_does(method):
            # A stream that is refused while we write to it would lose its reason.
            await self._forward(_WHO_AM_I, authorization, players.GetPlayerRequest())
        self._monitor.last_try = "It opened Play but sent no first message, which may be empty."
        first = await anext(requests, pb.PlayRequest())
        self._monitor.last_try = f"It closed its {method.name} stream, and opened no other."
        self._monitor.resumed(first.resume)
        stream = _Stream()
        upstream = self._forward(method, authorization, first)
        tasks = [asyncio.create_task(self._listen(method, authorization, upstream, stream))]
        if method.client_streaming:
            checked = self._checked_requests(first, requests, stream)
            tasks.append(asyncio.create_task(write_all(upstream, checked)))
        carrier = pb.PlayResponse if method.client_streaming else pb.WatchResponse
        try:
            async for notices in self._batches(stream):
                yield self._as_sent(carrier(notices=notices))
        finally:
            self._streams.discard(stream)
            upstream.cancel()
            for task in tasks:
                task.cancel()

    def _forward(self, method: MethodDescriptor, authorization: str, request: Message) -> Any:
        if self.is_stopping:
            raise CallFailed(SHUTTING_DOWN)
        request_kind = "stream" if method.client_streaming else "unary"
        response_kind = "stream" if method.server_streaming else "unary"
        call = getattr(self._server, f"{request_kind}_{response_kind}")(
            path_of(method),
            GetMessageClass(method.input_type).SerializeToString,
            GetMessageClass(method.output_type).FromString,
        )
        headers = [("authorization", authorization)] if authorization else []
        requests = None if method.client_streaming else request
        return call(requests, metadata=headers, wait_for_ready=True)

    @contextmanager
    def _failing_as_the_server_does(self, method: MethodDescriptor) -> Iterator[None]:
        try:
            yield
        except grpc.aio.AioRpcError as cause:
            if error := refusal_in(cause):
                self._monitor.last_try = f"{method.name} got {reason_of(error)}: {error.message}"
            raise CallFailed(error, cause.code(), cause.details() or "") from None

    async def _listen(
        self, method: MethodDescriptor, authorization: str, upstream: Any, stream: _Stream
    ) -> None:
        try:
            with self._failing_as_the_server_does(method):
                async for response in upstream:
                    if stream not in self._streams:
                        self._streams.add(stream)
                        stream.outgoing.put_nowait([_HEARTBEAT])
                    if not self.token.done():
                        self.token.set_result(authorization.split()[-1])
                    if news := [
                        each for each in response.notices if not each.HasField("heartbeat")
                    ]:
                        stream.outgoing.put_nowait(news)
        except CallFailed as failure:
            stream.outgoing.put_nowait(failure)

    async def _batches(self, stream: _Stream) -> AsyncIterator[list[pb.Notice]]:
        held: list[pb.Notice] = []
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS if stream in self._streams else None):
                    batch = await stream.outgoing.get()
            except TimeoutError:
                batch = [_HEARTBEAT]
            if batch is None:
                return
            if isinstance(batch, Exception):
                raise batch
            if stream.is_dead:
                continue
            if batch == [_HEARTBEAT]:
                yield batch
            else:
                held += batch
            if held and _matches_accepted(held) >= self.matches_to_batch:
                self.matches_to_batch = 0
                self._report_to_monitor(held)
                yield held
                held = []

    def _report_to_monitor(self, notices: list[pb.Notice]) -> None:
        for notice in notices:
            if notice.HasField("update"):
                self._monitor.delivered(notice.update)
            elif (answer := notice.answer).HasField("refused"):
                self._monitor.refused(answer.match_id, answer.prompt_id, answer.refused)

    async def _checked_requests(
        self, first: pb.PlayRequest, rest: AsyncIterator[pb.PlayRequest], stream: _Stream
    ) -> AsyncIterator[pb.PlayRequest]:
        request: pb.PlayRequest | None = first
        while request is not None and not stream.is_dead:
            passed = pb.PlayRequest(resume=request.resume)
            for action in request.actions:
                try:
                    await self._check_action(action)
                    passed.actions.append(action)
                except CallFailed as failure:
                    if failure.error:
                        answer = pb.Answer(match_id=action.match_id, prompt_id=action.prompt_id)
                        answer.refused.CopyFrom(failure.error)
                        stream.outgoing.put_nowait([pb.Notice(answer=answer)])
            yield passed
            request = await anext(rest, None)

    async def _check_action(self, request: pb.ActRequest) -> None:
        """Raises `CallFailed` if the action is not to reach the server."""
        self._monitor.sent(request)
        if interception := self._interceptions.pop(request.action.WhichOneof("kind") or "", None):
            interception.set_result(intercepted := Intercepted(request))
            if failure := await asyncio.shield(intercepted.decision):
                raise failure
        self._monitor.forwarded(request)

    def _as_sent(self, response: Message) -> Message:
        return from_a_later_version(response) if self.is_later_version else response


def _matches_accepted(notices: list[pb.Notice]) -> int:
    """Once the opponent is ready, no later update gives the client a second chance at a prompt."""
    matches = [notice.update.match for notice in notices]
    return len({match.id for match in matches if any(seat.ready for seat in match.seats)})
