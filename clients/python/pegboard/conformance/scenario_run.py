"""One client in one scenario: all that a scenario can do to it, and the wait for its answers."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from pegboard.client import Client, NoServer
from pegboard.client.connection import Connection
from pegboard.conformance.grpc_port import serve_grpc
from pegboard.conformance.http_port import serve_http
from pegboard.conformance.monitor import Monitor
from pegboard.conformance.opponent import play_a_deal, play_set_games
from pegboard.conformance.program import Program
from pegboard.conformance.real_server import RealServer
from pegboard.conformance.relay import SHUTTING_DOWN, Relay
from pegboard.conformance.services import HOST, CallFailed
from pegboard.conformance.set_games import SetGame
from pegboard.conformance.verdict import Fault
from pegboard.v1.event_pb2 import Event

Script = Callable[["ScenarioRun"], Awaitable[None]]
Start = Callable[[dict[str, str]], Program | None]
"""Starts the client with those variables, or tells whoever will."""
EventFilter = Callable[[Event], bool]

_TICK = 0.05
_STARTING_PATIENCES = 3
"""A client may have to be compiled before it can connect."""
_OUTAGE_SECONDS = 2
_SERVER_PATIENCE = 120


class ScenarioRun:
    def __init__(
        self, real_server: RealServer, opponent: Client, device: Client, relay_to: Connection
    ) -> None:
        self.device = device
        """The client's own player, as on a second device."""
        self._monitor = Monitor()
        self.relay = Relay(relay_to.channel, self._monitor)
        self._real_server = real_server
        self.opponent = opponent
        self._more_settings: dict[str, str] = {}
        self._is_set_up = False
        """Whether the client can be started."""
        self._awaited_call = ""
        self._listeners = AsyncExitStack()
        self._ports = 0, 0
        self._advice: tuple[str, EventFilter | None] = "", None
        self._waited = 0.0

    @property
    def settings(self) -> dict[str, str]:
        """The environment variables that tell the client where to play."""
        return {
            "PEGBOARD_SERVER": f"{HOST}:{self._ports[0]}",
            "PEGBOARD_HTTP_URL": f"http://{HOST}:{self._ports[1]}",
            "PEGBOARD_TOKEN": self.device.token or "",
        } | self._more_settings

    async def start_client(self, **settings: str) -> None:
        """With these variables too. Returns once it has a stream."""
        self._more_settings = settings
        self._is_set_up = True
        self.device.token = await asyncio.shield(self.relay.token)
        self._note_progress()

    async def play_a_deal(self, *, once: str = "") -> None:
        """`once` is the call by which the client must first take its seat."""
        self._awaited_call = once

        def on_progress() -> None:
            self._awaited_call = ""
            self._note_progress()

        await play_a_deal(self.opponent, on_progress)

    def advise(self, advice: str, *, after: EventFilter | None = None) -> None:
        """What to say of a fault from now on, or once the client has been told of such an event."""
        self._advice = advice, after

    def allow(self, seconds: float) -> None:
        """Extra time for the client's next step."""
        self._waited = -seconds

    async def play(self, *games: SetGame) -> None:
        await play_set_games(self.opponent, self.device, games, self._note_progress)

    @asynccontextmanager
    async def playing(self, game: SetGame) -> AsyncIterator[None]:
        """The game goes on meanwhile, and is played out afterwards."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self.play(game))
            yield

    async def restart_server(self) -> None:
        self.relay.is_stopping = True
        self.relay.end_streams(CallFailed(SHUTTING_DOWN))
        await self.close_ports()
        await self._real_server.stop()
        await asyncio.gather(self._real_server.start(), asyncio.sleep(_OUTAGE_SECONDS))
        await self.open_ports(*self._ports)
        self.relay.is_stopping = False
        self.allow(_OUTAGE_SECONDS)  # its pauses between tries have grown

    async def open_ports(self, port: int, http_port: int) -> None:
        self._ports = (
            await self._listeners.enter_async_context(serve_grpc(self.relay, port)),
            await self._listeners.enter_async_context(serve_http(self.relay, http_port)),
        )

    async def close_ports(self) -> None:
        await self._listeners.aclose()

    async def judge(self, script: Script, patience: float, start: Start) -> Fault | None:
        """Follow the script until it ends or the client is at fault."""
        following = asyncio.ensure_future(script(self))
        try:
            while not (self._is_set_up or following.done()):
                await asyncio.wait([following], timeout=_TICK)
            program = start(self.settings)
            fault = await self._watch(following, patience, program)
        finally:
            following.cancel()
            await asyncio.gather(following, return_exceptions=True)
        if fault is None:
            return None
        advice, after = self._advice
        delivered = [event for events in self._monitor.events.values() for event in events.values()]
        return replace(
            fault,
            advice=advice if after is None or any(map(after, delivered)) else "",
            output=program.last_lines() if program else (),
        )

    async def _watch(
        self, following: asyncio.Task[None], patience: float, program: Program | None
    ) -> Fault | None:
        # Ticks are counted, and only while it is the client's move, so that neither a slow server
        # nor a sleeping laptop is held against it.
        monitor, relay, waited_for_server = self._monitor, self.relay, 0.0
        while True:
            await asyncio.wait([following], timeout=_TICK)
            if monitor.fault:
                return monitor.fault
            if following.done():
                following.result()
                return None
            if program and (status := program.exit_status) is not None:
                got = f"It exited with status {status}."
                got += "" if relay.token.done() else f" {monitor.last_try}"
                return Fault(
                    "A client that runs until it is stopped.", got, "", monitor.last_events()
                )
            owes_nothing = relay.has_stream and not monitor.unanswered and not self._awaited_call
            if relay.is_stopping or owes_nothing:
                waited_for_server += _TICK
                if waited_for_server > _SERVER_PATIENCE:
                    raise NoServer("The private server has stopped answering. Run this again.")
                continue
            self._waited, waited_for_server = self._waited + _TICK, 0
            limit = patience if relay.token.done() else patience * _STARTING_PATIENCES
            if self._waited > limit and relay.has_stream and self._awaited_call:
                return Fault(f"{self._awaited_call}, within {limit:g} s.", "It took no seat.")
            if self._waited > limit:
                return monitor.silence(limit, has_stream=relay.has_stream)

    def _note_progress(self) -> None:
        """Extra time that was allowed for a new stream is kept until there is one."""
        self._waited = 0 if self.relay.has_stream else min(self._waited, 0)


@asynccontextmanager
async def open_scenario_run(
    real_server: RealServer, port: int = 0, http_port: int = 0
) -> AsyncIterator[ScenarioRun]:
    """With two new players, so that no scenario's matches turn up in the next."""
    await real_server.start()
    relay_to = Connection(real_server.address, token=None, patience=None)
    async with (
        Client(real_server.address) as opponent,
        Client(real_server.address) as device,
        relay_to.channel,
    ):
        tag = secrets.token_hex(3)
        await opponent.sign_up(f"Examiner {tag}", is_bot=True)
        await device.sign_up(f"Candidate {tag}", is_bot=True)
        run = ScenarioRun(real_server, opponent, device, relay_to)
        try:
            await run.open_ports(port, http_port)
            yield run
        finally:
            run.relay.end_streams(CallFailed())
            await run.close_ports()
