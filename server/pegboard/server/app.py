"""The server's parts, put together on one store."""

import asyncio
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pegboard.server.admin.account_jobs import Housekeeping
from pegboard.server.admin.operator_service import OperatorService
from pegboard.server.admin.retention import LOOK_SECONDS, Retention
from pegboard.server.admin.upgrade import upgrade
from pegboard.server.analysis.service import AnalysisService
from pegboard.server.common import metrics
from pegboard.server.common.addresses import PageUrls
from pegboard.server.common.background import Background, Now
from pegboard.server.common.policy import Policy
from pegboard.server.common.rpc import Service
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.lobby.queues import Queues
from pegboard.server.matches.lobby.quotas import Quotas
from pegboard.server.matches.match_service import MatchService
from pegboard.server.matches.play_service import PlayService
from pegboard.server.matches.referee import Referee
from pegboard.server.matches.streams.player_feed import PlayerFeeds
from pegboard.server.matches.tables import SWEEP_SECONDS
from pegboard.server.players.account_service import AccountService
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.service import PlayerService
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.ratings.service import RatingService
from pegboard.server.store import Store
from pegboard.server.store.due import POLL_SECONDS, DueJobs
from pegboard.server.store.heartbeats import BEAT_SECONDS, ServerHeartbeats
from pegboard.server.tournaments.wiring import wire_tournaments
from pegboard.server.transport.dispatcher import Dispatcher
from pegboard.server.transport.grpc import GrpcServer
from pegboard.server.transport.tls import Certificate

if TYPE_CHECKING:
    from pegboard.server.transport.http.server import HttpServer


class App:
    def __init__(
        self,
        store: Store,
        now: Now = time.time,
        policy: Policy | None = None,
        *,
        certificate: Certificate | None = None,
        shares_ports: bool = False,
    ) -> None:
        policy = policy or Policy()
        self._store = store
        self._background = background = Background()
        self.urls = PageUrls()
        self.heartbeats = ServerHeartbeats(store, now)
        accounts = Accounts(store, now, policy)
        credentials = Credentials(store, now, accounts)
        referee = Referee(store, now, background, self.heartbeats)
        self._tables = tables = referee.tables
        ratings = Ratings(store, now)
        invitations = Invitations(store, now, tables, ratings.at_seating)
        queues = Queues(store, tables, invitations)
        tournaments, runner = wire_tournaments(
            store, now, background, accounts, credentials, tables, invitations, ratings
        )
        referee.on_end += [ratings.count_match, runner.take_result]
        housekeeping = Housekeeping(store, accounts, credentials, referee, ratings)
        self.retention = Retention(store, now, accounts, policy)
        quotas = Quotas(store, policy.limits)

        self.due_jobs = DueJobs(
            store,
            now,
            background,
            {
                "match": referee.run_due_work,
                "tournament": runner.run_due_work,
                "player": housekeeping.tidy,
                "device": credentials.expire_device_code,
                "code": invitations.expire_code,
                "queue": lambda name: queues.expire(name, now()),
            },
        )
        self.services: list[Service] = [
            PlayerService(store, accounts, credentials, self.urls, policy),
            AccountService(accounts, credentials, housekeeping),
            OperatorService(store, accounts, housekeeping, referee),
            MatchService(store, now, accounts, tables, invitations, queues, quotas),
            PlayService(referee, PlayerFeeds(store, now, background, tables), background, now),
            AnalysisService(tables),
            RatingService(store, now, accounts, ratings),
            tournaments,
        ]
        self._dispatcher = Dispatcher(credentials, background, policy)
        self._grpc = GrpcServer(self.services, self._dispatcher, shared=shares_ports)
        self._http: HttpServer | None = None
        self._certificate, self._shares_ports = certificate, shares_ports
        self._heartbeat: asyncio.Task[None] | None = None
        self._is_draining = False

    async def start(self, host: str, port: int) -> int:
        """Returns the port. Raises `CannotListen`."""
        await upgrade(self._store)
        await self.heartbeats.beat()
        port = await self._grpc.open(host, port, self._certificate)
        await self._report_readiness()
        self._heartbeat = self._background.repeat(self._beat, BEAT_SECONDS)
        self._background.repeat(self.due_jobs.start_due, POLL_SECONDS)
        self._background.repeat(self._tables.sweep, SWEEP_SECONDS)
        self._background.repeat(self.retention.sweep_if_due, LOOK_SECONDS)
        self._background.repeat(self._dispatcher.limiter.forget, SWEEP_SECONDS)
        return port

    def open_http(self, host: str, port: int, origins: Sequence[str] = ()) -> int:
        """Returns the port. Raises `CannotListen`."""
        from pegboard.server.transport.http.server import (
            HttpServer,  # a private server starts without it
        )

        self._http = HttpServer(
            self.services, self._dispatcher, origins, self.why_not_ready, self._certificate
        )
        return self._http.open(host, port, shared=self._shares_ports)

    def why_not_ready(self) -> str | None:
        if self._is_draining:
            return "draining"
        return None if self.heartbeats.store_answers else "the store does not answer"

    async def drain(self) -> None:
        """Ask to be sent no more clients, and go on serving those that come."""
        self._is_draining = True
        await self._report_readiness()

    async def stop(self) -> None:
        await self.drain()
        if self._heartbeat:
            # Its players are cut off from here on, so no server may count their time as spent.
            self._heartbeat.cancel()
        self._dispatcher.close()
        calls = asyncio.create_task(self._dispatcher.finish_calls())
        await asyncio.gather(*[door.close(calls) for door in (self._grpc, self._http) if door])
        await self._background.close()

    async def _beat(self) -> None:
        was_serving = self.heartbeats.store_answers
        await self.heartbeats.beat()
        if self.heartbeats.store_answers != was_serving:
            await self._report_readiness()

    async def _report_readiness(self) -> None:
        is_ready = self.why_not_ready() is None
        metrics.READY.set(is_ready)
        await self._grpc.report_health(serving=is_ready)
