"""A TCP relay on loopback, between a test's own client and server, whose line can go bad."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self, port, *, spares=None):
        """`port` may be a function that picks one for each connection, as a load balancer does.

        No fault touches a connection once it has sent the bytes `spares`.
        """
        self._target = port if callable(port) else lambda: port
        self._spares, self._spared = spares, set()
        self._lines = {}
        """Each connection's task, and the event that lets its bytes through."""
        self._lose_next_reply = False
        self.is_down = False
        self.connections = self.replies_lost = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self._spared.clear()
        await self.go_down()

    async def go_down(self):
        """Close every connection, and turn new ones away until `come_back`. Returns how many."""
        self.is_down = True
        tasks = [task for task, line in self._lines.items() if line not in self._spared]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        return len(tasks)

    def come_back(self):
        self.is_down = False

    def stall(self):
        """The open connections stay open, and pass nothing until `flow`. New ones work.

        Returns those that it stalled.
        """
        lines = [line for line in self._lines.values() if line not in self._spared]
        for flowing in lines:
            flowing.clear()
        return lines

    def flow(self, lines=None):
        for flowing in self._lines.values() if lines is None else lines:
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
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target())
                pumps = [
                    asyncio.create_task(self._pump(from_client, to_server, flowing, False)),
                    asyncio.create_task(self._pump(from_server, to_client, flowing, True)),
                ]
                await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            self._spared.discard(self._lines.pop(task))
            for pump in pumps:
                pump.cancel()
            for writer in filter(None, (to_client, to_server)):
                writer.close()

    async def _pump(self, reader, writer, flowing, is_reply):
        with suppress(OSError):
            while data := await reader.read(65536):
                await flowing.wait()
                if not is_reply and self._spares and self._spares in data:
                    self._spared.add(flowing)
                if is_reply and self._lose_next_reply and flowing not in self._spared:
                    self._lose_next_reply = False
                    self.replies_lost += 1
                    return
                writer.write(data)
                await writer.drain()
            await flowing.wait()
