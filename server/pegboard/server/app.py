"""The server's parts, put together on one store."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from pegboard.server.admin.account_jobs import AccountJobs
from pegboard.server.admin.account_service import AccountService
from pegboard.server.admin.backup.backups import BACKUP_CHECK_SECONDS, Backups
from pegboard.server.admin.operator_service import OperatorService
from pegboard.server.admin.retention import LOOK_SECONDS, Retention
from pegboard.server.admin.upgrade import upgrade
from pegboard.server.analysis.service import AnalysisService
from pegboard.server.clubs.clubs import Clubs
from pegboard.server.clubs.service import ClubService
from pegboard.server.common import metrics
from pegboard.server.common.addresses import PageUrls
from pegboard.server.common.background import Background, Now
from pegboard.server.common.policy import Policy
from pegboard.server.common.rpc import Service
from pegboard.server.ladders.ladders import Ladders
from pegboard.server.ladders.service import LadderService
from pegboard.server.matches.idle import Abandoning
from pegboard.server.matches.kinds import JOIN_CODE, MATCH, QUEUE
from pegboard.server.matches.list_reader import ListReader
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.lobby.queues import Queues
from pegboard.server.matches.lobby.quotas import Quotas
from pegboard.server.matches.match_service import MatchService
from pegboard.server.matches.news import News
from pegboard.server.matches.play_service import PlayService
from pegboard.server.matches.rating import rate_match
from pegboard.server.matches.referee import Referee
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.kinds import DEVICE_CODE, PLAYER
from pegboard.server.players.service import PlayerService
from pegboard.server.presence.blocks import Blocks
from pegboard.server.presence.inboxes import Inboxes
from pegboard.server.presence.presence import TICK_SECONDS, Presence
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.ratings.service import RatingService
from pegboard.server.social.service import SocialService
from pegboard.server.social.talk import TALK
from pegboard.server.store import Store, StoreUnavailable
from pegboard.server.store.cache import SWEEP_SECONDS
from pegboard.server.store.due import POLL_SECONDS, DueJobs
from pegboard.server.store.heartbeats import BEAT_SECONDS, ServerHeartbeats
from pegboard.server.tournaments.kinds import TOURNAMENT
from pegboard.server.tournaments.tournament_log import TournamentLogs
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
        self._store, self._now = store, now
        self._background = background = Background()
        self.urls = PageUrls()
        self.heartbeats = ServerHeartbeats(store, now, (MATCH, TOURNAMENT, PLAYER, DEVICE_CODE))
        accounts = Accounts(store, now, policy)
        credentials = Credentials(store, now, accounts)
        self.due_jobs = due_jobs = DueJobs(store, now, background)
        ratings = Ratings(store, now, accounts)
        self.presence = presence = Presence(store, now)
        self._abandoning = Abandoning(policy.abandon_after_days * 86_400)
        referee = Referee(store, now, due_jobs, self.heartbeats, presence, self._abandoning)
        self.matches = matches = referee.matches
        lists = ListReader(store, now)
        blocks, inboxes = Blocks(store, now), Inboxes(store, now)
        news = News(inboxes, accounts, lists)
        invitations = Invitations(store, now, accounts, blocks, matches, ratings)
        queues = Queues(store, now, blocks, matches, invitations)
        quotas = Quotas(store, lists, policy.limits)
        clubs = Clubs(store, now, accounts)
        ladders = Ladders(store, now)
        tournament_logs = TournamentLogs(store, now)
        tournaments, runner = wire_tournaments(
            store,
            now,
            background,
            accounts,
            credentials,
            clubs,
            matches,
            invitations,
            ratings,
            inboxes,
            tournament_logs,
        )
        account_jobs = AccountJobs(
            store, due_jobs, accounts, credentials, matches, ratings, ladders, presence, inboxes
        )
        self.retention = Retention(store, now, accounts, tournament_logs, ladders, policy)
        self.backups = Backups(store, now, policy.keep_backups)
        self._caches = matches, tournament_logs, ratings.logs, clubs.logs, ladders.logs

        referee.on_end += [
            partial(rate_match, ratings),
            runner.take_result,
            news.note_end,
            account_jobs.forget_result,
        ]
        due_jobs.add(TOURNAMENT, runner.run_due_work)
        due_jobs.add(QUEUE, queues.expire)
        due_jobs.add_expiry(DEVICE_CODE)
        due_jobs.add_expiry(JOIN_CODE)
        due_jobs.add_expiry(TALK)
        self.services: list[Service] = [
            PlayerService(store, accounts, credentials, self.urls, policy),
            AccountService(accounts, credentials, account_jobs),
            OperatorService(store, accounts, account_jobs, matches, self.backups),
            MatchService(
                now, accounts, matches, invitations, queues, quotas, lists, presence, blocks
            ),
            PlayService(store, now, background, matches, news),
            SocialService(store, now, accounts, presence, blocks, inboxes, lists, news),
            AnalysisService(matches),
            RatingService(store, now, accounts, ratings),
            ClubService(clubs, accounts),
            LadderService(now, ladders, accounts, clubs),
            tournaments,
        ]
        self._dispatcher = Dispatcher(credentials, presence, background, policy)
        self._grpc = GrpcServer(self.services, self._dispatcher, shared=shares_ports)
        self._http: HttpServer | None = None
        self._certificate, self._shares_ports = certificate, shares_ports
        self._heartbeat: asyncio.Task[None] | None = None
        self._is_draining = False

    async def start(self, host: str, port: int) -> int:
        """Returns the port. Raises `CannotListen`."""
        self._abandoning.since = await upgrade(self._store, self._now)
        with suppress(StoreUnavailable):  # a server starts on a full Redis too, and is not ready
            await self.presence.tick()
        await self.heartbeats.beat()
        port = await self._grpc.open(host, port, self._certificate)
        await self._report_readiness()
        self._heartbeat = self._background.repeat(self._beat, BEAT_SECONDS)
        self._background.repeat(self.due_jobs.start_due, POLL_SECONDS)
        self._background.repeat(self.presence.tick, TICK_SECONDS)
        for cache in self._caches:
            self._background.repeat(cache.sweep, SWEEP_SECONDS)
        self._background.repeat(self.backups.make_daily_if_due, BACKUP_CHECK_SECONDS)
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
        return self.heartbeats.store_problem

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
        await asyncio.gather(*[port.close(calls) for port in (self._grpc, self._http) if port])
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
