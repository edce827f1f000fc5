"""Ladders in the store: finding, making and erasing them, and their submissions."""

from contextlib import suppress
from functools import partial

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, limit_reached
from pegboard.server.common.ids import could_be_code, is_id, new_code, read_code
from pegboard.server.common.language import tr
from pegboard.server.ladders import commands
from pegboard.server.ladders.kinds import LADDER_CODE, LADDERS, LADDERS_OF, SAMPLES, SUBMISSION
from pegboard.server.ladders.ladder import not_found
from pegboard.server.ladders.log_pb2 import LadderEntry, Sample, Settings, Submitted
from pegboard.server.ladders.logs import LadderLog, SampleLog
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys
from pegboard.server.store.cache import LogCache

_CODE_LENGTH = 9
_MOST_CREATED = 20
_MOST_SAMPLES = 4
_MOST_WITH_FAULTS = 7


class Ladders:
    def __init__(self, store: Store, now: Now) -> None:
        self._store, self._now = store, now
        self.logs = LogCache(
            lambda id_: LadderLog(id_, store, now), most_logs=16, most_weight=200_000
        )

    async def find(self, id_or_code: str) -> LadderLog:
        if could_be_code(code := read_code(id_or_code), _CODE_LENGTH):
            id_or_code = (await keys.look_up(self._store, LADDER_CODE.of(code)) or b"").decode()
        if not is_id(id_or_code):
            raise not_found()
        return await self.logs.read(id_or_code)

    async def as_director(self, caller: Player, ladder_id: str) -> LadderLog:
        log = await self.find(ladder_id)
        if not log.state.may_direct(caller):
            raise Refusal(Reason.NOT_DIRECTOR, tr("Only the ladder's directors can do that."))
        return log

    async def listed_for(self, player_id: str) -> list[LadderLog]:
        found = []
        for ladder_id, _ in await self._store.index_page(LADDERS_OF.of(player_id)):
            with suppress(Refusal):
                found.append(await self.logs.read(ladder_id))
        return found

    async def list_for(self, player_id: str, ladder_id: str) -> None:
        """Before the log says so, since a list is checked against the log."""
        await self._store.index_put(LADDERS_OF.of(player_id), ladder_id, self._now())

    async def create(self, ladder_id: str, creator: Player, settings: Settings) -> LadderLog:
        own = [
            log for log in await self.listed_for(creator.id) if log.state.directors[0] == creator.id
        ]
        if made := [log for log in own if log.id == ladder_id]:
            return made[0]
        if len(own) >= _MOST_CREATED:
            sentence = tr("You have {most} ladders. Delete one first.", most=_MOST_CREATED)
            raise limit_reached("ladders", _MOST_CREATED, sentence)
        code, holder = "", b""
        while holder != ladder_id.encode():
            code = new_code(_CODE_LENGTH)
            holder = await keys.take(self._store, LADDER_CODE.of(code), ladder_id.encode())
        await self.list_for(creator.id, ladder_id)
        await self._store.index_put(LADDERS, ladder_id, self._now())
        first = LadderEntry(code=code, settings=settings, director_added=creator.id)
        first.time_ms = int(self._now() * 1000)
        await (log := self.logs.get(ladder_id)).create(first, leaves_work=False)
        return log

    async def submit(self, log: LadderLog, new: Submitted, archive: bytes) -> None:
        decide = partial(commands.submit, new=new)
        if decide(log.state, self._now()):
            await keys.take(self._store, SUBMISSION.of(new.id), archive)
            try:
                await log.change(decide)
            except Refusal:
                await self._store.delete(SUBMISSION.of(new.id))
                raise

    async def code_of(self, version_id: str) -> bytes:
        return await keys.look_up(self._store, SUBMISSION.of(version_id)) or b""

    async def samples_of(self, version_id: str) -> list[Sample]:
        return await SampleLog(version_id, self._store, self._now).read()

    async def add_sample(self, version_id: str, sample: Sample, *, has_fault: bool) -> None:
        def decide(samples: list[Sample], _: float) -> Sample | None:
            is_full = len(samples) >= (_MOST_WITH_FAULTS if has_fault else _MOST_SAMPLES)
            return None if is_full or sample.batch_id in [s.batch_id for s in samples] else sample

        is_added = await SampleLog(version_id, self._store, self._now).change(decide)
        if is_added and not await self.code_of(version_id):  # the version has just been deleted
            await self._store.delete(SAMPLES.of(version_id))

    async def delete(self, log: LadderLog) -> None:
        """The log goes last, so that a deletion which is cut short can be asked for again."""
        ladder = log.state
        await self._delete_versions(list(ladder.versions))
        await keys.release(self._store, LADDER_CODE.of(ladder.code), log.id.encode())
        for player_id in {*ladder.entrants, *ladder.directors[1:]}:
            await self._store.index_put(LADDERS_OF.of(player_id), log.id, None)
        await self._store.delete(log.name)
        for index in (LADDERS_OF.of(ladder.directors[0]), LADDERS):
            await self._store.index_put(index, log.id, None)

    async def delete_if_idle(self, ladder_id: str, since: float) -> bool:
        """Only if both its last change and any deadline were before that time."""
        try:
            log = await self.logs.read(ladder_id)
        except Refusal:  # its creation or its deletion was cut short
            await self._store.index_put(LADDERS, ladder_id, None)
            return False
        if is_idle := max(log.state.change_time, log.state.settings.deadline_ms / 1000) < since:
            await self.delete(log)
        return is_idle

    async def erase_player(self, player_id: str) -> None:
        """Their code goes with their account. Their games still inform the others' ratings."""
        removed, erased = LadderEntry(removed=player_id), LadderEntry(erased=player_id)
        for log in await self.listed_for(player_id):
            # Removing them comes first, so that a submission which is on its way is refused.
            await log.change(lambda ladder, _: removed if ladder.has(player_id) else None)
            await self._delete_versions([each.id for each in log.state.entrants.get(player_id, ())])
            await log.change(lambda ladder, _: erased if player_id in ladder.entrants else None)

    async def _delete_versions(self, version_ids: list[str]) -> None:
        for version_id in version_ids:
            await self._store.delete(SUBMISSION.of(version_id))
            await self._store.delete(SAMPLES.of(version_id))
