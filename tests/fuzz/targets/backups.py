"""Backups. An input is a file with its logs not yet compressed and no checksum: both come here."""

import asyncio
import struct
import zlib
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from pegboard.server.admin.backup.copying import back_up, restore
from pegboard.server.admin.backup.file import BackupError, Log, opened
from pegboard.server.store import open_store, packing
from tests.fuzz.kit import check_is_fit_to_show

_HEADER_SIZE = 20
_RECORD = struct.Struct(">cdHI")
_END = b"\nEnd of backup\n"

WORDS = [
    *("match/", "rating/", "tournament/", "player/", "name/", "token/", "tokens/", "heartbeats"),
    *(struct.pack(">d", float(number)) for number in ("nan", "inf", "0", "-1e308")),
]


def seeds():
    with TemporaryDirectory() as folder:
        file = Path(folder, "club.backup")
        asyncio.run(_back_up_a_club(str(Path(folder, "club.sqlite")), file))
        whole = file.read_bytes()
    header, body = whole[:_HEADER_SIZE], whole[_HEADER_SIZE : whole.rindex(_END)]
    records = list(_with_logs(zlib.decompress, body))
    return [header + b"".join(records), *[header + record for record in records]]


def check(data):
    body = b"".join(_with_logs(zlib.compress, data[_HEADER_SIZE:]))
    whole = data[:_HEADER_SIZE] + body + _END
    with TemporaryDirectory() as folder:
        for name, content in (("as it is", data), ("wrapped", whole + sha256(whole).digest())):
            file = Path(folder, name, "club.backup")
            file.parent.mkdir()
            file.write_bytes(content)
            asyncio.run(_check_restore(file, str(file.with_name("club.sqlite"))))


async def _check_restore(file, address):
    try:
        await restore(file, address)
    except BackupError as error:
        check_is_fit_to_show(str(error))
        assert list(file.parent.iterdir()) == [file], "A refused backup wrote something."
        return
    with opened(file) as backup:
        records = list(backup.records())
    logs = {each.name: each.copy for each in records if isinstance(each, Log)}
    rows = {each[:2]: each.score for each in records if not isinstance(each, Log)}
    async with await open_store(address) as store:
        assert {name async for name in store.logs()} == set(logs)
        for name, copy in logs.items():
            entries = zlib.decompress(packing.pack(await store.read(name)))
            assert entries == zlib.decompress(copy.content)
            assert (await store.copy(name))[1:] == copy[1:]
        for (index, member), score in rows.items():
            assert (member, score) in await store.index_page(index)

    try:
        await back_up(address, file)
    except BackupError as error:
        assert "is empty" in str(error)
        assert all(name.startswith(("name/", "token/", "match/")) for name in logs)
    else:
        with opened(file):
            pass


def _with_logs(change, body):
    """Each record, with the content of a log changed, and then whatever is no record."""
    while len(body) >= _RECORD.size:
        kind, number, name_size, size = _RECORD.unpack_from(body)
        start = _RECORD.size + name_size
        name, content, body = (
            body[_RECORD.size : start],
            body[start : start + size],
            body[start + size :],
        )
        content = change(content) if kind in b"LP" else content
        yield _RECORD.pack(kind, number, name_size, len(content)) + name + content
    yield body


async def _back_up_a_club(address, file):
    """With a finished match, and a tournament whose first game is waiting for its players."""
    from structlog.testing import capture_logs

    from tests.server.admin.backup.kit import beats
    from tests.server.kit import Club, update_where
    from tests.server.tournaments.kit import Event

    with capture_logs():
        async with Club(address) as club:
            await club.open_server()
            ana, cedo = await club.player("Ana"), await club.player("Čedo")
            await beats(club, ana, cedo, rated=True)
            await Event.online(ana, [ana, cedo], rounds=1)
            await update_where(await club.session(cedo), lambda update: update.prompt)
            await back_up(address, file)
