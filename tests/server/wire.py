"""The protocol with no SDK in between, so that a test can send anything and see every notice."""

import asyncio
import re
from collections import deque
from contextlib import suppress
from importlib.resources import files

import grpc
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2

from pegboard.bots import Greedy, respond
from pegboard.client import MatchUpdate
from pegboard.client.errors import StatusLost, from_call, from_message
from pegboard.codec import encode_action, encode_options
from pegboard.engine import MatchOptions, Ready, Seat
from pegboard.v1 import (
    error_pb2,
    match_service_pb2,
    play_service_pb2,
    player_service_pb2,
    social_service_pb2,
)
from pegboard.v1.analysis_service_pb2 import DESCRIPTOR as ANALYSIS

FIRST, SECOND = Seat
_FILES = match_service_pb2.DESCRIPTOR, play_service_pb2.DESCRIPTOR, player_service_pb2.DESCRIPTOR
METHODS = {
    method.name: method
    for file in (*_FILES, ANALYSIS, social_service_pb2.DESCRIPTOR)
    for service in file.services_by_name.values()
    for method in service.methods
}


def _promises():
    text = files("pegboard.v1").joinpath("error.proto").read_text(encoding="utf-8")
    for comment, reason in re.findall(r"((?: *//.*\n)+) *ERROR_REASON_(\w+) =", text):
        code = re.search(r"// ([A-Z_]+)\.", comment)[1]
        listed = comment.partition("Facts:")[2].partition(".")[0]
        facts = dict(re.findall(r"(\w+)(?: \((.*?)\))?", listed))
        always = {fact for fact, remark in facts.items() if "only" not in remark}
        yield reason, (grpc.StatusCode[code], always, set(facts))


PROMISES = dict(_promises())
"""Each reason's code, the facts that it always has and those that it may, from error.proto."""


def error_of(message):
    """A `ServerError`, once the refusal is seen to be as error.proto promises."""
    error = from_message(message)
    _, always, possible = PROMISES[error.reason]
    assert always <= set(error.facts) <= possible
    assert error.message.endswith(".")
    return error


def _error_of_call(failure):
    if isinstance(lost := from_call(failure, "the server"), StatusLost):
        return lost
    details = failure.trailing_metadata().get("grpc-status-details-bin")
    assert details, failure
    info, message = error_details_pb2.ErrorInfo(), error_pb2.Error()
    first, second = status_pb2.Status.FromString(details).details
    assert first.Unpack(info) and second.Unpack(message)
    error = error_of(message)
    assert (info.reason, dict(info.metadata)) == (error.reason, error.facts)
    assert (failure.code(), failure.details()) == (PROMISES[error.reason][0], error.message)
    return error


def _bytes_of(name, data, fields):
    if data is not None:
        return data
    return GetMessageClass(METHODS[name].input_type)(**fields).SerializeToString()


def _open(client, name, kind):
    method = METHODS[name]
    path = f"/{method.containing_service.full_name}/{name}"
    read = GetMessageClass(method.output_type).FromString
    return getattr(client._connection.channel, kind)(path, response_deserializer=read)


async def call(client, method, data=None, /, *, headers=None, **fields):
    """One try of a unary RPC, given its request's fields or its very bytes."""
    headers = client._connection.headers if headers is None else headers
    request = _bytes_of(method, data, fields)
    try:
        return await _open(client, method, "unary_unary")(request, metadata=headers, timeout=60)
    except grpc.aio.AioRpcError as failure:
        raise _error_of_call(failure) from None


class Stream:
    """`Play`, `Watch` or `Spectate`. It keeps every update that it reads."""

    @classmethod
    async def open(cls, client, method="Play", **fields):
        while True:
            with suppress(StatusLost):
                return await cls._try_to_open(client, method, fields)

    @classmethod
    async def _try_to_open(cls, client, method, fields):
        self, headers = cls(), client._connection.headers
        self.updates, self._notices = [], deque()
        if method == "Play":
            self.call = _open(client, method, "stream_stream")(metadata=headers)
            await self.send(**fields)
        else:
            request = _bytes_of(method, None, fields)
            self.call = _open(client, method, "unary_stream")(request, metadata=headers)
        assert (await self.notice()).heartbeat.interval_seconds
        return self

    async def send(self, data=None, **fields):
        try:
            await self.call.write(_bytes_of("Play", data, fields))
        except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
            await self.notice()  # which says why

    async def notice(self):
        """None once the stream has ended."""
        while not self._notices:
            try:
                async with asyncio.timeout(60):
                    response = await self.call.read()
            except grpc.aio.AioRpcError as failure:
                raise _error_of_call(failure) from None
            if response is grpc.aio.EOF:
                return None
            self._notices += response.notices
        notice = self._notices.popleft()
        if notice.HasField("update"):
            self.updates.append(MatchUpdate.of(notice.update))
        return notice

    async def update(self, condition=lambda update: True):
        while not ((await self.notice()).HasField("update") and condition(self.updates[-1])):
            pass
        return self.updates[-1]

    async def answer(self):
        """The next answer's event number. Raises `ServerError` for a refusal."""
        while not (notice := await self.notice()).HasField("answer"):
            pass
        if notice.answer.HasField("refused"):
            raise error_of(notice.answer.refused)
        return notice.answer.accepted.event_number

    async def act(self, request):
        await self.send(actions=[request])
        return await self.answer()

    @property
    def event_numbers(self):
        return [event.number for update in self.updates for event in update.message.events]


def request_for(update, action=None):
    """The `ActRequest` that answers an update's prompt, by default as `greedy` would."""
    return play_service_pb2.ActRequest(
        match_id=update.match_id,
        prompt_id=update.prompt.id if update.prompt else "",
        action=encode_action(action or respond(Greedy(), update.engine)),
    )


async def act(client, request):
    return (await call(client, "Act", request.SerializeToString())).event_number


class Duel:
    """A match between two clients, which a test plays a move at a time."""

    def __init__(self, players, match_id):
        self.players, self.id = players, match_id

    @classmethod
    async def invite(cls, first, second, *, seed="duel", **options):
        options = encode_options(MatchOptions(**{"first_dealer": SECOND, **options}))
        invitation = {"player_name": second.me.name, "options": options, "seed": seed}
        created = await call(first, "CreateMatch", **invitation)
        return cls((first, second), created.update.match.id)

    @classmethod
    async def start(cls, first, second, **options):
        """The first player is pone."""
        self = await cls.invite(first, second, **options)
        for seat in Seat:
            await self.act(seat, Ready())
        return self

    async def view(self, seat=FIRST):
        return await self.players[seat].get_match(self.id, with_events=True)

    async def request(self, seat, action=None):
        return request_for(await self.players[seat].get_match(self.id), action)

    async def act(self, seat, action=None):
        """Returns the request, so that it can be repeated."""
        await act(self.players[seat], request := await self.request(seat, action))
        return request

    async def move(self, times=1):
        for _ in range(times):
            await self.act((await self.players[0].get_match(self.id)).view.to_move[0])

    async def move_until(self, condition):
        while not condition(update := await self.players[0].get_match(self.id)):
            await self.act(update.view.to_move[0])
        return update
