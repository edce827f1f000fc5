"""The routes of the HTTP port."""

from collections.abc import Callable, Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from pegboard.server.common.errors import refusal_for
from pegboard.server.common.rpc import Service
from pegboard.server.page import Page
from pegboard.server.page.sign_in_copy import sign_in_copy
from pegboard.server.transport.dispatcher import Dispatcher
from pegboard.server.transport.http.calls import Calls
from pegboard.server.transport.http.grpc_web_text import WithGrpcWebText
from pegboard.server.transport.http.queueing import queued

# A call that fails before its first message has its status in these.
_EXPOSED_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin")
_PREFLIGHT_SECONDS = 7200  # the longest that Chromium will remember one


def site(
    services: Sequence[Service],
    dispatcher: Dispatcher,
    origins: Sequence[str],
    why_not_ready: Callable[[], str | None],
) -> ASGIApp:
    async def alive(_: Request) -> Response:
        return _probe_response(None)

    async def ready(_: Request) -> Response:
        return _probe_response(why_not_ready())

    page = [Route("/sign-in/copy", sign_in_copy, methods=["GET", "PUT"]), Mount("/", Page())]
    routes: list[BaseRoute] = [
        Route("/pegboard.{call:path}", WithGrpcWebText(Calls(services, dispatcher))),
        Route("/healthz", alive),
        Route("/readyz", ready),
        Mount("/", queued(Router(page, redirect_slashes=False), dispatcher)),
    ]
    app: ASGIApp = Router(routes, redirect_slashes=False)
    if origins:
        app = CORSMiddleware(
            app,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            # Each client library has headers of its own, and none but the token has any power.
            allow_headers=["*"],
            expose_headers=_EXPOSED_HEADERS,
            max_age=_PREFLIGHT_SECONDS,
        )
    return _logging_faults(_noticing_plain_proxies(app))


def _probe_response(trouble: str | None) -> Response:
    status = 503 if trouble else 200
    return PlainTextResponse(f"{trouble or 'ok'}\n", status, {"cache-control": "no-store"})


def _logging_faults(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except Exception as error:
            refusal_for(error)
            raise  # for uvicorn to answer a bare 500

    return guarded


def _noticing_plain_proxies(app: ASGIApp) -> ASGIApp:
    """A bare nginx `proxy_pass` names no client, and would be taken for a local program, which
    has no limits. It can be told by its HTTP/1.0."""

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["http_version"] == "1.0":
            scope["headers"] = [(b"x-forwarded-for", b"unknown"), *scope["headers"]]
        await app(scope, receive, send)

    return marked
