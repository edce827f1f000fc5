"""Encoding a response for HTTP. A large one is turned into JSON a little at a time."""

import asyncio
import time
from collections.abc import Iterator
from typing import Any

from connectrpc.compression.gzip import GzipCompression
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from pegboard._connect import json_fields, json_text
from pegboard.server.common.rpc import Rpc

_SMALL_BYTES = 4096
_STEP_SECONDS = 0.001


class _Large(bytes):
    """The library compresses in the event loop, so a large text comes with that already done."""

    compressed: bytes


class _Gzip(GzipCompression):
    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        return data.compressed if isinstance(data, _Large) else super().compress(data)


GZIP = _Gzip(level=1)  # the quickest


class JsonEncoder:
    """However many large responses there are, one pass of the event loop has one step of one."""

    def __init__(self) -> None:
        self._stepping = asyncio.Lock()

    async def encode(self, rpc: Rpc, response: Message | bytes) -> bytes:
        if (len(response) if isinstance(response, bytes) else response.ByteSize()) <= _SMALL_BYTES:
            return f"{json_text(json_fields(_parsed(rpc, response)))}\n".encode()
        text, step_ends = bytearray(), await self._next_step()
        for piece in _pieces(_parsed(rpc, response)):
            text += piece.encode()
            if time.perf_counter() > step_ends:
                step_ends = await self._next_step()
        text += b"\n"
        large = _Large(text)
        large.compressed = await asyncio.to_thread(GZIP.compress, text)
        return large

    async def _next_step(self) -> float:
        """Returns when the step is to end. A meter may pause here, so the lock is not yet held."""
        await asyncio.sleep(0)
        await self._stepping.acquire()
        asyncio.get_running_loop().call_soon(self._stepping.release)
        return time.perf_counter() + _STEP_SECONDS


def _parsed(rpc: Rpc, response: Message | bytes) -> Message:
    if isinstance(response, bytes):
        return GetMessageClass(rpc.method.output_type).FromString(response)
    return response


def _pieces(message: Message) -> Iterator[str]:
    """A message's JSON, with each message in its lists as a piece of its own."""
    if message.DESCRIPTOR.file.package == "google.protobuf":  # these have special forms
        yield json_text(json_fields(message))
        return
    fields: dict[Any, Any] = dict(message.ListFields())
    nested = {field: fields.pop(field) for field in list(fields) if _holds_messages(field)}
    plain = json_fields(type(message)(**{field.name: value for field, value in fields.items()}))
    for field in nested:
        plain.pop(field.json_name, None)
    yield json_text(plain).removesuffix("}")
    for number, (field, value) in enumerate(nested.items()):
        yield f'{"," if number or plain else ""}"{field.json_name}":'
        yield from _list_pieces(value) if field.is_repeated else _pieces(value)
    yield "}"


def _list_pieces(messages: list[Message]) -> Iterator[str]:
    for number, message in enumerate(messages):
        yield "," if number else "["
        if message.ByteSize() > _SMALL_BYTES:
            yield from _pieces(message)
        else:
            yield json_text(json_fields(message))
    yield "]"


def _holds_messages(field: FieldDescriptor) -> bool:
    return bool(field.message_type and not field.message_type.GetOptions().map_entry)
