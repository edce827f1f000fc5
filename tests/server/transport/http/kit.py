"""One call by each transport and protocol, with no client library in between."""

import asyncio
import gzip
import json
import struct
from base64 import b64decode, b64encode
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import unquote

import grpc
from google.protobuf import descriptor_pool, json_format
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2

from pegboard.v1 import error_pb2

CODES = {code.value[0]: code.name for code in grpc.StatusCode}


@dataclass(frozen=True)
class Call:
    """The request is a dict as in JSON, or bytes to be sent as they are."""

    name: str
    request: dict | bytes
    token: str | None = None
    compress: bool = False

    @property
    def path(self):
        return f"/pegboard.v1.{self.name.replace('.', '/')}"

    @property
    def method(self):
        return descriptor_pool.Default().FindMethodByName(f"pegboard.v1.{self.name}")

    @property
    def headers(self):
        return {"authorization": f"Bearer {self.token}"} if self.token else {}

    def encoded(self, codec="proto"):
        if isinstance(self.request, bytes):
            return self.request
        if codec == "json":
            return json.dumps(self.request).encode()
        request = GetMessageClass(self.method.input_type)()
        return json_format.ParseDict(self.request, request).SerializeToString()


@dataclass(frozen=True)
class Refused:
    code: str
    reason: str
    sentence: str
    facts: dict

    @staticmethod
    def of(code, sentence, details):
        """Both of the details must agree with the status, and with each other."""
        info = error_details_pb2.ErrorInfo.FromString(details["google.rpc.ErrorInfo"])
        error = error_pb2.Error.FromString(details["pegboard.v1.Error"])
        assert error_pb2.ErrorReason.Name(error.reason) == f"ERROR_REASON_{info.reason}"
        assert (error.message, dict(error.facts)) == (sentence, dict(info.metadata))
        return Refused(code, info.reason, sentence, dict(error.facts))

    @staticmethod
    def of_status(code, sentence, status):
        details = status_pb2.Status.FromString(status).details
        return Refused.of(code, sentence, {each.TypeName(): each.value for each in details})

    @staticmethod
    def of_json(error):
        details = {each["type"]: b64decode(each["value"] + "==") for each in error["details"]}
        return Refused.of(error["code"].upper(), error["message"], details)


class Reply:
    """An HTTP/1.1 response, read as it comes."""

    def __init__(self, reader, head):
        first, *lines = head.decode().strip().split("\r\n")
        self._reader = reader
        self.status = int(first.split()[1])
        self.headers = dict(line.split(": ", 1) for line in lines)

    async def chunk(self):
        """Empty at the end."""
        size = int(await self._reader.readline(), 16)
        return (await self._reader.readexactly(size + 2))[:-2]

    async def chunks(self):
        if "content-length" in self.headers:
            return [await self._reader.readexactly(int(self.headers["content-length"]))]
        chunks = []
        while chunk := await self.chunk():
            chunks.append(chunk)
        return chunks


@asynccontextmanager
async def opened(server, path, body=b"", headers=None, method="POST"):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.http_port)
    try:
        headers = {"host": "club", "content-length": len(body), **(headers or {})}
        lines = [f"{method} {path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
        writer.write("\r\n".join([*lines, "", ""]).encode("latin-1") + body)
        async with asyncio.timeout(60):
            yield Reply(reader, await reader.readuntil(b"\r\n\r\n"))
    finally:
        writer.transport.abort()


async def fetch(*request, **how):
    async with opened(*request, **how) as reply:
        reply.body = b"".join(await reply.chunks())
        return reply


async def post_json(server, name, request, token=None):
    call = Call(name, request, token)
    headers = {"content-type": "application/json", **call.headers}
    return json.loads((await fetch(server, call.path, call.encoded("json"), headers)).body)


def frame(data, *, compress=False):
    data = gzip.compress(data) if compress else data
    return struct.pack(">BI", compress, len(data)) + data


def watch(server, token):
    call = Call("PlayService.Watch", {}, token)
    headers = {"content-type": "application/connect+json", **call.headers}
    return opened(server, call.path, frame(b"{}"), headers)


async def by_grpc(server, call):
    compression = grpc.Compression.Gzip if call.compress else None
    async with grpc.aio.insecure_channel(server.address, compression=compression) as channel:
        try:
            await channel.unary_stream(call.path)(
                call.encoded(), metadata=tuple(call.headers.items())
            ).read()
        except grpc.aio.AioRpcError as error:
            status = error.trailing_metadata()["grpc-status-details-bin"]
            return Refused.of_status(error.code().name, error.details(), status)
    raise AssertionError("The call was not refused.")


async def by_connect(server, call, codec="proto"):
    data, encoding = call.encoded(codec), "gzip" if call.compress else "identity"
    if call.method.server_streaming:
        headers = {"content-type": f"application/connect+{codec}", **call.headers}
        headers["connect-content-encoding"] = encoding
        reply = await fetch(server, call.path, frame(data, compress=call.compress), headers)
        return Refused.of_json(json.loads(reply.body[5:])["error"])
    headers = {"content-type": f"application/{codec}", "content-encoding": encoding, **call.headers}
    reply = await fetch(server, call.path, gzip.compress(data) if call.compress else data, headers)
    assert reply.status >= 400
    return Refused.of_json(json.loads(reply.body))


async def by_grpc_web(server, call, *, as_text=False):
    data = frame(call.encoded(), compress=call.compress)
    headers = {"content-type": f"application/grpc-web{'-text' * as_text}", **call.headers}
    headers["grpc-encoding"] = "gzip" if call.compress else "identity"
    reply = await fetch(server, call.path, b64encode(data) if as_text else data, headers)
    lines = (b64decode(reply.body) if as_text else reply.body)[5:].decode().splitlines()
    trailers = dict(line.split(": ") for line in lines)
    return Refused.of_status(
        CODES[int(trailers["grpc-status"])],
        unquote(trailers["grpc-message"]),
        b64decode(trailers["grpc-status-details-bin"] + "=="),
    )
