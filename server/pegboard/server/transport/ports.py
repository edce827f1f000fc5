"""Taking ports. Workers share theirs on purpose, and nobody shares one by accident."""

import socket
import sys
from collections.abc import Callable
from typing import TypeVar

from pegboard.server.common.addresses import join_address

T = TypeVar("T")


class CannotListen(Exception):
    """The message says what to do."""


Refused = Callable[[str, int], CannotListen]


def grpc_port_refused(host: str, port: int) -> CannotListen:
    return CannotListen(
        f"Cannot listen on {join_address(host, port)}. If another server has that port, "
        "choose a different one with --port. Otherwise check --host."
    )


def http_port_refused(host: str, port: int) -> CannotListen:
    return CannotListen(
        f"Cannot listen for HTTP on {join_address(host, port)}. If another program has "
        "that port, choose a different one with --http-port, or do without: --no-http."
    )


def take_http_port(take: Callable[[int], T], asked: int | None, grpc_port: int) -> tuple[T, str]:
    """The port that was asked for, or else the usual one, or else any, with a remark on that."""
    usual = grpc_port and grpc_port + 1
    try:
        return take(usual if asked is None else asked), ""
    except CannotListen:
        if asked is not None:
            raise
        return take(0), f"Port {usual} is not free. "


def one_address(host: str) -> str:
    """Given a name with several, gRPC settles for any that is free, and so shares a port."""
    found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return str(address[0])


def listen(host: str, port: int, *, shared: bool = False) -> socket.socket:
    """Raises `OSError`, or for nonsense `OverflowError` or `UnicodeError`."""
    address = one_address(host)
    listener = socket.create_server(
        (address, port),
        family=socket.AF_INET6 if ":" in address else socket.AF_INET,
        reuse_port=shared,
        dualstack_ipv6=address == "::" and socket.has_dualstack_ipv6(),
    )
    # Connections inherit this. Without it, a response's body waits for its headers to be heard.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def reserve(host: str, port: int, refused: Refused) -> socket.socket:
    """A socket that takes no connections, but keeps a port for workers even while none is up.

    Every server first asks for its port unshared, as this does, and so a second one is refused.
    """
    if sys.platform == "win32":  # it has no way to share one
        raise refused(host, port)
    try:
        with listen(host, port) as alone:
            family, address = alone.family, alone.getsockname()
        holder = socket.socket(family)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        # On for the bind, to pass the last run's closed connections. Off after, to stop others.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(address)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    except (OSError, OverflowError, UnicodeError):
        raise refused(host, port) from None
    return holder
