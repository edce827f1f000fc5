"""Windows fails an accept whose client has gone. Linux never does, so these stand in for it."""

import asyncio
import socket
import sys

import pytest

from pegboard.server.program import serving
from pegboard.server.program.windows_loop import accept_with_retries


def failing_once(accept):
    failures = [OSError(22, "The specified network name is no longer available")]

    def accept_or_fail(*arguments):
        if failures:
            raise failures.pop()
        return accept(*arguments)

    return accept_or_fail


async def test_the_next_client_is_accepted_and_a_closed_listener_is_not_tried_again():
    accept = asyncio.get_running_loop().sock_accept
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with socket.create_connection(listener.getsockname()) as client:
            connection, address = await accept_with_retries(failing_once(accept), listener)
            connection.close()
            assert address == client.getsockname()
    with pytest.raises(OSError, match="no longer available"):
        await accept_with_retries(failing_once(accept), listener)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this loop")
def test_the_servers_own_loop_goes_on_listening(monkeypatch):
    monkeypatch.setattr(asyncio.IocpProactor, "accept", failing_once(asyncio.IocpProactor.accept))

    async def visit():
        async with await asyncio.start_server(lambda _, w: w.close(), "127.0.0.1", 0) as server:
            address = server.sockets[0].getsockname()
            reader, writer = await asyncio.open_connection(*address)
            assert await reader.read() == b""
            writer.close()

    serving.run(visit())
