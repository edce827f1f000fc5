"""A ladder: a standing contest of submitted bots."""

from collections.abc import Mapping
from typing import Any

from pegboard.client.connection import Connection, new_request_id
from pegboard.v1 import ladder_service_pb2 as pb
from pegboard.v1.ladder_service_pb2_grpc import LadderServiceStub


class Ladders:
    """`Client.ladders`. ladder_service.proto says what each call does."""

    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self._stub = LadderServiceStub(connection.channel)

    async def create(self, settings: pb.LadderSettings) -> pb.Ladder:
        request = pb.CreateLadderRequest(request_id=new_request_id(), settings=settings)
        return (await self._call(self._stub.CreateLadder, request)).ladder

    async def all(self) -> list[pb.Ladder]:
        return list((await self._call(self._stub.ListLadders, pb.ListLaddersRequest())).ladders)

    async def get(self, id_or_code: str) -> pb.Ladder:
        return (
            await self._call(self._stub.GetLadder, pb.GetLadderRequest(ladder=id_or_code))
        ).ladder

    async def join(self, code: str) -> pb.Ladder:
        return (await self._call(self._stub.JoinLadder, pb.JoinLadderRequest(ladder=code))).ladder

    async def change(self, ladder_id: str, **change: Any) -> pb.Ladder:
        """One field of `ChangeLadderRequest`, as in `change(id, freeze=True)`."""
        request = pb.ChangeLadderRequest(ladder_id=ladder_id, **change)
        return (await self._call(self._stub.ChangeLadder, request)).ladder

    async def submit(self, ladder_id: str, files: Mapping[str, bytes] | bytes) -> pb.BotVersion:
        """Files by their paths, or a .zip."""
        request = pb.SubmitBotRequest(request_id=new_request_id(), ladder_id=ladder_id)
        if isinstance(files, bytes):
            request.file_name, request.data = "bot.zip", files
        else:
            request.files.update(files)
        return (await self._call(self._stub.SubmitBot, request)).version

    async def version(
        self, ladder_id: str, version_id: str, *, with_code: bool = False
    ) -> pb.GetBotVersionResponse:
        request = pb.GetBotVersionRequest(
            ladder_id=ladder_id, version_id=version_id, with_code=with_code
        )
        return await self._call(self._stub.GetBotVersion, request)

    async def export(self, ladder_id: str) -> str:
        request = pb.ExportLadderRequest(ladder_id=ladder_id)
        return (await self._call(self._stub.ExportLadder, request)).csv

    async def lease(self, ladder_id: str) -> pb.LeaseBatchResponse:
        request = pb.LeaseBatchRequest(request_id=new_request_id(), ladder_id=ladder_id)
        return await self._call(self._stub.LeaseBatch, request)

    async def report(self, report: pb.ReportBatchRequest) -> None:
        await self._call(self._stub.ReportBatch, report)
