"""A refusal as Connect and gRPC-Web carry it, with the details that the gRPC door gives."""

import json
from base64 import b64encode
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from protobuf import wkt
from starlette.responses import Response

from pegboard.server.doors.porter import LARGEST_MESSAGE
from pegboard.server.errors import Reason, Refusal, bad_request, refusal_for

LARGEST_BODY = 8 * 1024 * 1024
"""How much is read or unpacked. Up to this, a message that is too large is told its size."""


class InOurWords:
    """An interceptor that every error passes through, ours and the library's own."""

    async def on_start(self, ctx: object) -> None:
        pass

    async def on_end(self, token: None, ctx: object, error: Exception | None, /) -> None:
        if error is not None and (refusal := _refusal(error)):
            details = map(_Detail, refusal.details())
            raise ConnectError(_code(refusal), refusal.sentence, details)


def turn_away(status: int, refusal: Refusal) -> Response:
    """A Connect error, for a request that never reaches the library."""
    details = [
        {
            "type": detail.DESCRIPTOR.full_name,
            "value": b64encode(detail.SerializeToString()).decode().rstrip("="),
            "debug": MessageToDict(detail),
        }
        for detail in refusal.details()
    ]
    # By that code a client knows a server too old for its call, as it does with gRPC.
    code = Code.UNIMPLEMENTED if status == 404 else _code(refusal)
    body = json.dumps({"code": code.value, "message": refusal.sentence, "details": details})
    headers = {"allow": "POST"} if status == 405 else None
    return Response(f"{body}\n", status, headers, media_type="application/json")


class _Detail(ErrorDetail):
    """The library has protobuf classes of its own, and this carries one of ours."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._detail = detail

    def value(self, desc_or_registry: object = None) -> Any:
        """Goes beside the base64 as "debug", which is where curl's users can read the reason."""
        return wkt.Struct.from_python(MessageToDict(self._detail))


def _code(refusal: Refusal) -> Code:
    return Code[refusal.reason.code.name]


def _refusal(error: Exception) -> Refusal | None:
    if not isinstance(error, ConnectError):
        return refusal_for(error)
    if error.code in (Code.CANCELED, Code.DEADLINE_EXCEEDED):
        return None  # the client's own doing
    if error.code is Code.RESOURCE_EXHAUSTED:
        return Refusal(
            Reason.MESSAGE_TOO_LARGE,
            f"The message has over {LARGEST_BODY:,} bytes. The most is {LARGEST_MESSAGE:,}.",
            size=LARGEST_BODY + 1,
            most=LARGEST_MESSAGE,
        )
    return bad_request(
        "",
        "The body is not one whole message. On a stream or by gRPC-Web, a flag byte and four "
        "bytes of length come first. The only compression is gzip.",
    )
