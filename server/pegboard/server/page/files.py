"""Serving the built page from memory."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

BUILT = Path(__file__).with_name("built")

# Not `mimetypes`, which on Windows believes the registry, where scripts are often plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".txt": "text/plain",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_GUARDS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
}
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


@dataclass(frozen=True)
class _File:
    content: bytes
    media_type: str
    is_named_by_hash: bool

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.content, mtime=0)

    @cached_property
    def tag(self) -> str:
        return f'W/"{hashlib.sha256(self.content).hexdigest()[:16]}"'

    def answer(self, request: Request) -> Response:
        keep = "public, max-age=31536000, immutable" if self.is_named_by_hash else "no-cache"
        headers = _GUARDS | {"cache-control": keep, "etag": self.tag, "vary": "accept-encoding"}
        if self.tag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        content = self.content
        takes_gzip = _TAKES_GZIP.search(request.headers.get("accept-encoding", ""))
        if takes_gzip and len(self.compressed) < len(content):
            content, headers["content-encoding"] = self.compressed, "gzip"
        return Response(content, headers=headers, media_type=self.media_type)


class Page:
    """An ASGI app. It reads every file at the start, so no request ever names one on disk."""

    def __init__(self) -> None:
        self._files = {
            f"/{path.relative_to(BUILT).as_posix()}".removesuffix("index.html"): _File(
                path.read_bytes(), _TYPES[path.suffix], path.parent.name == "assets"
            )
            for path in BUILT.rglob("*")
            if path.suffix in _TYPES
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        response: Response
        if (file := self._files.get(scope["path"])) is None:
            response = PlainTextResponse("Nothing is here. The page is at /\n", 404, _GUARDS)
        elif request.method not in ("GET", "HEAD"):
            response = PlainTextResponse("The page takes only GET.\n", 405, {"allow": "GET, HEAD"})
        else:
            response = file.answer(request)
        await response(scope, receive, send)
