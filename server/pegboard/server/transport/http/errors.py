"""A refusal as Connect and gRPC-Web carry it, with the details that gRPC gives."""

import json
from base64 import b64encode
from dataclasses import dataclass

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from google.protobuf.json_format import MessageToDict
from starlette.responses import Response

from pegboard._connect import Detail
from pegboard.server.common.errors import Reason, Refusal, bad_request, refusal_for

LARGEST_BODY = 1024 * 1024
"""How much is read or unpacked. Up to this, a message that is too large is told its size."""
LARGEST_UPLOAD = 8 * 1024 * 1024
"""The same, for a call that carries a file."""


@dataclass(frozen=True)
class ErrorInterceptor:
    """Every error passes through this, so that the library's own get our reasons too."""

    largest_message: int

    @property
    def largest_body(self) -> int:
        return LARGEST_BODY if self.largest_message < LARGEST_BODY else LARGEST_UPLOAD

    async def on_start(self, ctx: object) -> None:
        pass

    async def on_end(self, token: None, ctx: object, error: Exception | None, /) -> None:
        if error is not None and (refusal := _refusal(error, self)):
            # The library leaves it in a cycle, where its frames would keep the body.
            error.__traceback__ = error.__context__ = None
            details = map(Detail, refusal.details())
            # The protocols ask for this code for an unknown compression, or not just one message.
            is_unimplemented = isinstance(error, ConnectError) and error.code is Code.UNIMPLEMENTED
            code = Code.UNIMPLEMENTED if is_unimplemented else _code(refusal)
            raise ConnectError(code, refusal.sentence, details)


def error_response(status: int, refusal: Refusal) -> Response:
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


def _code(refusal: Refusal) -> Code:
    return Code[refusal.reason.code.name]


def _refusal(error: Exception, sizes: ErrorInterceptor) -> Refusal | None:
    if not isinstance(error, ConnectError):
        return refusal_for(error)
    if error.code in (Code.CANCELED, Code.DEADLINE_EXCEEDED):
        return None  # the client's own doing
    if error.code is Code.RESOURCE_EXHAUSTED:
        return Refusal(
            Reason.MESSAGE_TOO_LARGE,
            f"The message has over {sizes.largest_body:,} bytes. "
            f"The most is {sizes.largest_message:,}.",
            size=sizes.largest_body + 1,
            most=sizes.largest_message,
        )
    if error.message.startswith("unknown compression"):
        return bad_request("", "That compression is not known here. Use gzip, or none.")
    return bad_request(
        "",
        "The body is not one whole message. On a stream or by gRPC-Web, a flag byte and four "
        "bytes of length come first. The only compression is gzip.",
    )
