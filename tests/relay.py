"""A TCP relay on loopback, between a test's own client and server, whose line can go bad."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._target = port
        self._lines = {}
        """Each connection's task, and the event that lets its bytes through."""
        self._lose_next_reply = False
        self.is_down = False
        self.connections = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await self.go_down()

    async def go_down(self):
        """Close every connection, and turn new ones away until `come_back`."""
        self.is_down = True
        for task in self._lines:
            task.cancel()
        await asyncio.gather(*self._lines, return_exceptions=True)

    def come_back(self):
        self.is_down = False

    def stall(self):
        """The open connections stay open, and pass nothing until `flow`. New ones work."""
        for flowing in self._lines.values():
            flowing.clear()

    def flow(self):
        for flowing in self._lines.values():
            flowing.set()

    def lose_next_reply(self):
        """The server gets the next request, and the connection dies before its answer."""
        self._lose_next_reply = True

    async def _serve(self, from_client, to_client):
        task, to_server, pumps = asyncio.current_task(), None, []
        flowing = self._lines[task] = asyncio.Event()
        flowing.set()
        try:
            if not self.is_down:
                self.connections += 1
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
                pumps = [
                    asyncio.create_task(self._pump(from_client, to_server, flowing, False)),
                    asyncio.create_task(self._pump(from_server, to_client, flowing, True)),
                ]
                await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            del self._lines[task]
            for pump in pumps:
                pump.cancel()
            for writer in filter(None, (to_client, to_server)):
                writer.close()

    async def _pump(self, reader, writer, flowing, is_reply):
        with suppress(OSError):
            while data := await reader.read(65536):
                await flowing.wait()
                if is_reply and self._lose_next_reply:
                    self._lose_next_reply = False
                    return
                writer.write(data)
                await writer.drain()
            await flowing.wait()
