"""The RPCs of ladder_service.proto."""

import asyncio

from pegboard.bots import BotError
from pegboard.bots.archives import read_archive, write_archive
from pegboard.server.clubs.clubs import Clubs
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, bad_request
from pegboard.server.common.ids import id_for_request, read_code
from pegboard.server.common.language import tr
from pegboard.server.common.rpc import costs, signed_in, spectator
from pegboard.server.common.spreadsheets import as_csv
from pegboard.server.ladders import commands, views
from pegboard.server.ladders.ladder import LEASE_SECONDS, Ladder, not_found
from pegboard.server.ladders.ladders import Ladders
from pegboard.server.ladders.log_pb2 import LadderEntry, Sample, Settings, Submitted
from pegboard.server.ladders.logs import LadderLog
from pegboard.server.ladders.scheduling import next_batch
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import Player
from pegboard.v1 import ladder_service_pb2 as pb

_LONGEST_SAMPLE = 8000


class LadderService:
    descriptor = pb.DESCRIPTOR.services_by_name["LadderService"]

    def __init__(self, now: Now, ladders: Ladders, accounts: Accounts, clubs: Clubs) -> None:
        self._now = now
        self._ladders = ladders
        self._accounts = accounts
        self._clubs = clubs

    @signed_in
    async def create_ladder(
        self, caller: Player, request: pb.CreateLadderRequest
    ) -> pb.CreateLadderResponse:
        ladder_id = id_for_request(request.request_id, "ladder", caller.id)
        log = await self._ladders.create(
            ladder_id, caller, await self._settings(caller, request.settings)
        )
        return pb.CreateLadderResponse(ladder=await self._message(log, caller))

    @signed_in
    async def list_ladders(
        self, caller: Player, _: pb.ListLaddersRequest
    ) -> pb.ListLaddersResponse:
        found = [
            views.summary(log.state, caller) for log in await self._ladders.listed_for(caller.id)
        ]
        return pb.ListLaddersResponse(
            ladders=[each for each in found if each.you_direct or each.you_have_joined]
        )

    @spectator
    async def get_ladder(
        self, caller: Player | None, request: pb.GetLadderRequest
    ) -> pb.GetLadderResponse:
        log = await self._ladders.find(request.ladder)
        return pb.GetLadderResponse(ladder=await self._message(log, caller))

    @signed_in
    @costs("address_joins_an_hour")
    async def join_ladder(
        self, caller: Player, request: pb.JoinLadderRequest
    ) -> pb.JoinLadderResponse:
        log = await self._ladders.find(request.ladder)
        ladder = log.state
        if not (ladder.may_direct(caller) or caller.id in ladder.entrants):
            if club_id := ladder.settings.club_id:
                member = (await self._clubs.read(club_id)).members.get(caller.id)
                if not member or member.status == "FORMER":
                    raise Refusal(Reason.NOT_ENTERED, tr("This ladder is for its club's members."))
            elif read_code(request.ladder) != ladder.code:
                raise Refusal(Reason.NOT_ENTERED, tr("To join, you need the ladder's entry code."))
        await self._ladders.list_for(caller.id, log.id)
        await log.change(lambda ladder, now: commands.join(ladder, now, caller))
        return pb.JoinLadderResponse(ladder=await self._message(log, caller))

    @signed_in
    async def change_ladder(
        self, caller: Player, request: pb.ChangeLadderRequest
    ) -> pb.ChangeLadderResponse:
        log = await self._ladders.as_director(caller, request.ladder_id)
        match change := request.WhichOneof("change"):
            case "settings":
                settings = await self._settings(
                    caller, request.settings, log.state.settings.club_id
                )
                await log.change(lambda *_: LadderEntry(settings=settings))
            case "freeze" if request.freeze:
                await log.change(commands.freeze)
            case "remove_entrant" | "restore_entrant":
                player = await self._accounts.by_name(getattr(request, change))
                is_in = change == "restore_entrant"
                await log.change(lambda it, _: commands.set_entered(it, player, is_entered=is_in))
            case "hand_over":
                old = await self._accounts.by_name(request.hand_over.old_name)
                new = await self._accounts.by_name(request.hand_over.new_name)
                await log.change(lambda it, _: commands.hand_over(it, old, new))
            case "add_director" | "remove_director":
                player = await self._accounts.by_name(getattr(request, change))
                if (is_in := change == "add_director") and not player.is_house:
                    await self._ladders.list_for(player.id, log.id)
                await log.change(lambda it, _: commands.set_director(it, player, is_director=is_in))
            case "delete" if request.delete:
                if not caller.is_operator and caller.id != log.state.directors[0]:
                    raise Refusal(Reason.NOT_DIRECTOR, tr("Only its creator can delete a ladder."))
                await log.change(commands.freeze)  # or a new submission could be left behind
                await self._ladders.delete(log)
                return pb.ChangeLadderResponse()
            case _:
                raise bad_request(
                    "change", tr("The change is missing, or of a kind not known here.")
                )
        return pb.ChangeLadderResponse(ladder=await self._message(log, caller))

    @signed_in
    @costs("address_uploads_an_hour")
    async def submit_bot(
        self, caller: Player, request: pb.SubmitBotRequest
    ) -> pb.SubmitBotResponse:
        log = await self._ladders.find(request.ladder_id)
        new = Submitted(id=id_for_request(request.request_id, log.id, caller.id), author=caller.id)
        if commands.submit(log.state, self._now(), new):  # so that a refusal costs no unpacking
            archive = await asyncio.to_thread(_archive_of, request)
            new.size = len(archive)
            await self._ladders.submit(log, new, archive)
        version = views.version_message(log.state, await log.fit(), log.state.versions[new.id])
        return pb.SubmitBotResponse(version=version)

    @signed_in
    async def get_bot_version(
        self, caller: Player, request: pb.GetBotVersionRequest
    ) -> pb.GetBotVersionResponse:
        log = await self._ladders.find(request.ladder_id)
        if not (version := log.state.versions.get(request.version_id)):
            raise not_found()
        if caller.id != version.author and not log.state.may_direct(caller):
            raise Refusal(
                Reason.NOT_DIRECTOR, tr("Only its author and the directors can see that.")
            )
        samples = await self._ladders.samples_of(version.id)
        return pb.GetBotVersionResponse(
            version=views.version_message(log.state, await log.fit(), version),
            failure=version.failure,
            log="".join([sample.log for sample in samples]),
            lost_games=[record for sample in samples for record in sample.lost_games],
            code=await self._ladders.code_of(version.id) if request.with_code else b"",
        )

    @signed_in
    async def export_ladder(
        self, caller: Player, request: pb.ExportLadderRequest
    ) -> pb.ExportLadderResponse:
        log = await self._ladders.as_director(caller, request.ladder_id)
        return pb.ExportLadderResponse(csv=as_csv(views.marks(await self._message(log, caller))))

    @signed_in
    async def lease_batch(
        self, caller: Player, request: pb.LeaseBatchRequest
    ) -> pb.LeaseBatchResponse:
        log = await self._ladders.as_director(caller, request.ladder_id)
        batch_id, fit = id_for_request(request.request_id, "batch", caller.id), await log.fit()

        def decide(ladder: Ladder, now: float) -> LadderEntry | None:
            leased = [batch for batch, until in ladder.leases.values() if until > now]
            is_new = batch_id not in ladder.leases and batch_id not in ladder.reported
            if not (is_new and (batch := next_batch(ladder, fit, now, leased))):
                return None
            batch.id = batch_id
            return LadderEntry(leased=batch)

        await log.change(decide)
        ladder = log.state
        response = pb.LeaseBatchResponse(stage=views.stage(ladder, fit, self._now()))
        if batch_id in ladder.leases:
            leased, batch = ladder.leases[batch_id][0], response.batch
            batch.id, batch.games, batch.is_trial = batch_id, leased.games, leased.is_trial
            batch.move_seconds, batch.lease_seconds = ladder.settings.move_seconds, LEASE_SECONDS
            batch.version_ids.extend(leased.sides)
            batch.names.extend([await self._name_of(ladder, side) for side in leased.sides])
        return response

    @signed_in
    async def report_batch(
        self, caller: Player, request: pb.ReportBatchRequest
    ) -> pb.ReportBatchResponse:
        log = await self._ladders.as_director(caller, request.ladder_id)
        if commands.report(log.state, request):
            batch = log.state.leases[request.batch_id][0]
            for version_id, side in zip(batch.sides, request.sides, strict=True):
                if version_id in log.state.versions and (side.log or side.lost_games):
                    lost = [each for each in side.lost_games[:2] if len(each) < _LONGEST_SAMPLE]
                    sample = Sample(
                        batch_id=batch.id, log=side.log[:_LONGEST_SAMPLE], lost_games=lost
                    )
                    await self._ladders.add_sample(version_id, sample, has_fault=bool(side.fault))
            await log.change(lambda ladder, _: commands.report(ladder, request))
        return pb.ReportBatchResponse()

    async def _settings(
        self, caller: Player, given: pb.LadderSettings, club_id: str = ""
    ) -> Settings:
        if given.club_id not in ("", club_id):
            await self._clubs.as_director(caller, given.club_id)
        return commands.read_settings(given)

    async def _name_of(self, ladder: Ladder, side: str) -> str:
        version = ladder.versions.get(side)
        account = version and await self._accounts.read(version.author)
        return f"{account.player.name} v{version.number}" if account and version else side

    async def _message(self, log: LadderLog, caller: Player | None) -> pb.Ladder:
        ladder = log.state
        found = await asyncio.gather(
            *map(self._accounts.read, {*ladder.entrants, *ladder.directors})
        )
        players = {account.player.id: account.player for account in found if account}
        fit, message = await log.fit(), views.summary(ladder, caller)
        message.stage = views.stage(ladder, fit, self._now())
        views.add_results(message, ladder, fit, players)
        return message


def _archive_of(request: pb.SubmitBotRequest) -> bytes:
    """Packed afresh, so that a runner gets only what has been checked."""
    try:
        if request.file_name.lower().endswith(".zip"):
            return write_archive(read_archive(request.data))
        return write_archive(
            {request.file_name: request.data} if request.file_name else request.files
        )
    except BotError as error:
        raise Refusal(Reason.BAD_SUBMISSION, str(error)) from None
