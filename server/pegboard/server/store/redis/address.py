"""From a Redis address to the settings of a connection to each host that it names."""

import os
import re
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

from redis.asyncio import ConnectionPool
from redis.asyncio.connection import parse_url
from redis.exceptions import RedisError

from pegboard.server.store.redis.node import TIMEOUT_SECONDS

_HOST = r"(?:[\w.-]*|\[[\w:.%]+\])(?::\d*)?"
# A password may hold any character, so it is taken out before a URL parser sees the address. It
# ends at the last @, unless that @ is in a socket's path or in a `password=` option.
_WITH_PASSWORD_OPTION = re.compile(
    rf"(?:(.*?)@)??({_HOST}(?:,{_HOST})*)((?:/\d*)?\?.*password=.*)", re.DOTALL
)
_TCP = re.compile(r"(?:(.*)@)?([^/?#]*)(.*)", re.DOTALL)
_SOCKET = re.compile(r"(?:(?!/)(.*)@(?=/))?()(.*)", re.DOTALL)
# An address may set any of redis-py's options, but the store depends on these.
_FIXED: dict[str, Any] = {"protocol": 2, "decode_responses": False, "socket_timeout": None}


def pools_for(address: str) -> list[ConnectionPool]:
    """Raises `ValueError`, whose message never has any part of a password."""
    scheme, _, rest = address.partition("://")
    is_socket = scheme == "unix"
    forms = [_SOCKET] if is_socket else [_WITH_PASSWORD_OPTION, _TCP]
    login, hosts, tail = next(filter(None, [form.fullmatch(rest) for form in forms])).groups("")
    if "," in hosts and not all(hosts.split(",")):
        raise ValueError("it needs a host on each side of a comma.")
    if not all(re.fullmatch(_HOST, host) for host in hosts.split(",")):
        raise ValueError("it needs HOST:PORT, after the password and its @ if there is one.")
    # redis-py would take any other path for database 0, which may be another club's.
    if not (is_socket or re.fullmatch(r"/?[0-9]*/?", tail.partition("?")[0])):
        raise ValueError("only a database's number can follow the port, as in /0.")

    settings: dict[str, Any] = {"socket_connect_timeout": TIMEOUT_SECONDS}
    user, _, password = login.partition(":")
    if user:
        settings["username"] = unquote(user)
    if password:
        settings["password"] = unquote_to_bytes(os.fsencode(password))
    try:
        urls = [f"{scheme}://{host}{tail}" for host in hosts.split(",")]
        options: list[dict[str, Any]] = [{**settings, **parse_url(url), **_FIXED} for url in urls]
        pools = [ConnectionPool(**each) for each in options]
        pools[0].make_connection()  # type: ignore[no-untyped-call]  # it checks the options
    except (ValueError, TypeError, RedisError) as error:
        vague = "its port or an option is wrong. In an option, write & as %26."
        raise ValueError(vague if "password=" in tail else str(error)) from None
    return pools
