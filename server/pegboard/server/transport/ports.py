"""Binding ports. Workers share theirs, but a second server is refused a port that is in use."""

import errno
import socket
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TypeVar

from pegboard.server.common.addresses import hosts_to_join, join_address

T = TypeVar("T")

_IPV6_TRIES = 200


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
    """Take the port asked for, or the one after gRPC's. If that is in use, take any and say so."""
    usual = grpc_port and grpc_port + 1
    try:
        return take(usual if asked is None else asked), ""
    except CannotListen:
        if asked is not None:
            raise
        return take(0), f"Port {usual} is not free. "


def one_address(host: str) -> str:
    """A name may have several addresses. gRPC would take any that is free, and report success."""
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
    # Connections inherit this. Without it, a body waits until its headers are acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def reserve(host: str, port: int, refused: Refused) -> socket.socket:
    """A socket that takes no connections, but keeps a port for workers even while none is up.

    The port is first bound without sharing, so this fails if another server has it.
    """
    if sys.platform == "win32":  # it has no way to share one
        raise refused(host, port)
    try:
        with listen(host, port) as alone:
            family, address = alone.family, alone.getsockname()
        holder = socket.socket(family)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        # Reuse is on while binding, or the last run's closed connections would be in the way.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(address)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    except (OSError, OverflowError, UnicodeError):
        raise refused(host, port) from None
    return holder


def bind_grpc(bind: Callable[[str], int], host: str, port: int, system: str = sys.platform) -> int:
    """Returns the port. Left to itself, gRPC takes 0.0.0.0 to mean every IPv6 address as well."""
    if (address := one_address(host)) != "0.0.0.0":
        return bind(join_address(address, port))
    if system == "win32":  # gRPC has no IPv4 wildcard there, so each address is bound by itself
        port = bind(f"127.0.0.1:{port}")
        for own in set(hosts_to_join(address)) - {"localhost"}:
            with suppress(RuntimeError):  # the adapter is disconnected
                bind(f"{own}:{port}")
        return port
    if not port:
        with listen(address, 0) as free:
            port = free.getsockname()[1]
    with _listening_on_ipv6(port):  # so that gRPC falls back to IPv4 alone
        return bind(f"{address}:{port}")


def _listening_on_ipv6(port: int) -> AbstractContextManager[object]:
    """A socket that is only bound would not do, because Linux lets a worker's socket pass it."""
    for _ in range(_IPV6_TRIES):
        try:
            return socket.create_server(("::", port), family=socket.AF_INET6)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:  # this machine has no IPv6
                break
        time.sleep(0.01)  # another worker is doing the same
    return nullcontext()
