"""Leasing a ladder's batches, playing them and reporting."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pegboard.arena.errors import ArenaError
from pegboard.arena.ladder.batch import Batch
from pegboard.arena.players.sandbox import Sandbox
from pegboard.bots import HOUSE_BOTS
from pegboard.client import Client, ServerError
from pegboard.v1 import ladder_service_pb2 as pb

_IDLE_SECONDS = 2


@dataclass
class Runner:
    client: Client
    """Signed in as a director."""
    ladder_id: str
    sandbox: Sandbox | None
    on_report: Callable[[pb.LadderBatch, pb.ReportBatchRequest], object]
    records: Path | None = None
    """A file to which the record of each game is added, but for a trial's."""

    async def run(self, jobs: int, *, until_settled: bool = False) -> pb.LadderStage.ValueType:
        """Until the ladder is finished or, if asked, until it rests."""
        self._save([])  # a file that cannot be written is better found before any game
        if self.sandbox:
            await asyncio.to_thread(self.sandbox.check)
        ends = {pb.LADDER_STAGE_FINISHED} | ({pb.LADDER_STAGE_RESTING} if until_settled else set())
        stop = threading.Event()
        with ThreadPoolExecutor(jobs) as threads:
            tasks = [asyncio.create_task(self._work(threads, stop, ends)) for _ in range(jobs)]
            try:
                return (await asyncio.gather(*tasks))[0]
            finally:
                stop.set()
                for task in tasks:
                    task.cancel()

    async def _work(
        self,
        threads: ThreadPoolExecutor,
        stop: threading.Event,
        ends: set[pb.LadderStage.ValueType],
    ) -> pb.LadderStage.ValueType:
        ladders, loop = self.client.ladders, asyncio.get_running_loop()
        while (answer := await ladders.lease(self.ladder_id)).stage not in ends or answer.batch.id:
            if not answer.batch.id:
                await asyncio.sleep(_IDLE_SECONDS)
                continue
            if archives := await self._archives_of(answer.batch):
                batch = Batch(self.ladder_id, answer.batch, stop)
                report = await loop.run_in_executor(threads, batch.play, archives, self.sandbox)
                await ladders.report(report)
                self._save([] if answer.batch.is_trial else batch.records)
                self.on_report(answer.batch, report)
        return answer.stage

    def _save(self, records: Sequence[str]) -> None:
        if not self.records:
            return
        try:
            # Unbuffered and in one piece, so that two runners can share the file.
            with self.records.open("ab", buffering=0) as file:
                text = "".join([f"{record}\n" for record in records]).encode()
                while text:
                    text = text[file.write(text) :]
        except OSError as error:
            raise ArenaError(f"{self.records} cannot be written: {error.strerror}.") from None

    async def _archives_of(self, batch: pb.LadderBatch) -> list[bytes] | None:
        """None if an author has just deleted their account."""
        try:
            return [await self._code_of(side) for side in batch.version_ids]
        except ServerError as error:
            if error.reason == "LADDER_NOT_FOUND":
                return None
            raise

    async def _code_of(self, side: str) -> bytes:
        if side in HOUSE_BOTS:
            return b""
        return (await self.client.ladders.version(self.ladder_id, side, with_code=True)).code
