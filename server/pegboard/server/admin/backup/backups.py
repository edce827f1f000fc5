"""The backups that a running server makes: one a day on SQLite, and one when the operator asks.

Each is made by `pegboard-server backup` in a process of its own, so that no game waits for it.
"""

import asyncio
import os
import sys
import tempfile
import time
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncGenerator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

import structlog

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, bad_request, quote
from pegboard.server.players.kinds import PLAYERS
from pegboard.server.store import Store
from pegboard.server.store.sqlite.store import SqliteStore

log = structlog.get_logger()

BACKUP_CHECK_SECONDS = 60

_RETRY_SECONDS = 3600
_KEEP_ALIVE_SECONDS = 5
_PIECE_SIZE = 256 * 1024
_LOW_PRIORITY = 10


class Backups:
    def __init__(self, store: Store, now: Now, most_kept: int) -> None:
        self._store = store
        self._now = now
        self._folder = Path(f"{store.path}.backups") if isinstance(store, SqliteStore) else None
        self.most_kept = most_kept if self._folder else 0
        self._retry_at = 0.0

    def today(self) -> date:
        return datetime.fromtimestamp(self._now()).astimezone().date()

    def daily(self) -> dict[date, Path]:
        """The newest first."""
        found = {}
        for path in self._folder.glob("????-??-??.backup") if self._folder else ():
            with suppress(ValueError):
                found[date.fromisoformat(path.stem)] = path
        return dict(sorted(found.items(), reverse=True))

    async def make_daily_if_due(self) -> None:
        today = self.today()
        if not (self._folder and self.most_kept) or time.monotonic() < self._retry_at:
            return
        if today in self.daily() or not await self._store.index_page(PLAYERS, 1):
            return
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            await self._write(path := self._folder / f"{today}.backup")
            log.info("backed_up", path=str(path))
            self._delete_old(self._folder, today)
        except (OSError, Refusal) as error:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            log.warning("daily_backup_failed", cause=str(error))

    def find(self, day: str) -> Path:
        if path := {str(each): path for each, path in self.daily().items()}.get(day):
            return path
        raise bad_request("day", f"There is no daily backup of {quote(day)}.")

    async def fresh_pieces(self) -> AsyncGenerator[bytes, None]:
        """While the backup is being made, an empty piece now and then keeps the stream alive."""
        with tempfile.TemporaryDirectory(prefix="pegboard-") as folder:
            writing = asyncio.create_task(self._write(path := Path(folder, "fresh.backup")))
            try:
                while not (await asyncio.wait([writing], timeout=_KEEP_ALIVE_SECONDS))[0]:
                    yield b""
            finally:
                writing.cancel()
                await asyncio.wait([writing])
            writing.result()
            async for piece in pieces_of(path):
                yield piece

    def _delete_old(self, folder: Path, today: date) -> None:
        """By count and not by age, so that neither a long break nor a wrong clock deletes all."""
        daily = self.daily()
        for day in sorted(daily, key=lambda day: abs(day - today))[self.most_kept :]:
            daily[day].unlink(missing_ok=True)
        for partial in folder.glob(".*.partial"):  # left by a backup that was killed
            if not partial.name.startswith(f".{today}"):
                partial.unlink(missing_ok=True)

    async def _write(self, path: Path) -> None:
        env = {key: value for key, value in os.environ.items() if not key.startswith("PEGBOARD_")}
        env["PEGBOARD_STORE"] = self._store.address  # other users could read a password in a flag
        command = sys.executable, "-P", "-m", "pegboard.server", "backup", "--", path
        process = await asyncio.create_subprocess_exec(
            *command, env=env, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE
        )
        try:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, _LOW_PRIORITY)
            errors = (await process.communicate())[1].decode(errors="replace").strip()
        finally:
            if process.returncode is None:
                process.terminate()
                await process.wait()
        if process.returncode:
            raise Refusal(Reason.STORE_UNAVAILABLE, f"The backup failed. {errors}")
        if errors:
            log.warning("backup_incomplete", cause=errors)


async def pieces_of(path: Path) -> AsyncGenerator[bytes, None]:
    with path.open("rb") as file:
        while piece := await asyncio.to_thread(file.read, _PIECE_SIZE):
            yield piece
