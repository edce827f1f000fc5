"""Following one match without a seat."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from pegboard.client.connection import Connection, Retries
from pegboard.client.errors import ClientError, from_message, no_server
from pegboard.client.fairness import DealChecker
from pegboard.client.update import MatchUpdate
from pegboard.v1.play_service_pb2 import SpectateRequest
from pegboard.v1.play_service_pb2_grpc import PlayServiceStub


async def spectate(
    connection: Connection, match_id: str, *, from_start: bool
) -> AsyncGenerator[MatchUpdate, None]:
    request = SpectateRequest(match_id=match_id, resume_point="" if from_start else None)
    checker, retries = DealChecker(match_id, {}), Retries(connection)
    while True:
        stream = PlayServiceStub(connection.channel).Spectate(request, metadata=connection.headers)
        try:
            async with aclosing(connection.batches(stream)) as batches:
                async for notices in batches:
                    retries.reset()
                    for notice in notices:
                        if notice.answer.HasField("refused"):
                            raise from_message(notice.answer.refused)
                        if not notice.HasField("update"):
                            continue
                        request.resume_point = notice.update.resume_point
                        yield (update := MatchUpdate.of(notice.update))
                        checker.see(update)
                        if update.result:
                            return
            raise no_server(connection.address)
        except ClientError as error:
            await retries.wait(error)
