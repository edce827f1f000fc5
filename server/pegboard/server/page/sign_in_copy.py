"""A copy of the page's sign-in, in a cookie.

Safari erases all that a script has stored after a week without a visit, but keeps a cookie that a
server has set. The server only hands the text back: a cookie never authorises a call.

A browser sends a cookie to every port of its host. This one goes only over HTTPS, so a program that
asks for it must have the host's certificate.
"""

import re

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_TEXT = re.compile(r"[\w%.~!*'()-]{1,3000}", re.ASCII)  # as `encodeURIComponent` writes it
_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


async def sign_in_copy(request: Request) -> Response:
    """GET reads it. PUT keeps its `sign-in` header, or with none deletes the copy."""
    # A browser keeps cookies by host, so two servers on one machine need different names.
    name = f"__Secure-pegboard-{request.url.port or 'default'}"
    if request.method != "PUT":
        return PlainTextResponse(request.cookies.get(name, ""), headers=_HEADERS)
    if (text := request.headers.get("sign-in", "")) and not _TEXT.fullmatch(text):
        return PlainTextResponse("That is not a sign-in of the page's.\n", 400, _HEADERS)
    response = Response(status_code=204, headers=_HEADERS)
    response.set_cookie(
        name,
        text,
        max_age=_SECONDS if text else 0,
        path=None,  # so it is sent only to this address's folder, under any proxy's prefix
        secure=True,
        httponly=True,
        samesite="strict",
    )
    return response
