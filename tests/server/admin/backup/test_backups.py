"""The daily backups, and downloading one."""

import sys
from datetime import timedelta
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from pegboard.server.admin.backup.backups import Backups
from pegboard.server.admin.backup.copying import restore
from pegboard.server.admin.operator_code import operator_code
from pegboard.server.store.sqlite.store import SqliteStore
from tests.server.kit import Club, refusal


@pytest.fixture
def backups(club):
    return club.servers[0].backups


@pytest.fixture
def folder(club):
    return Path(f"{club.store_address}.backups")


async def sign_in_operator(club):
    operator = await club.client()
    await operator.sign_in(await operator_code(club.store_address, replace=True))
    return operator


async def download(operator, day=""):
    return b"".join([piece async for piece in operator.operator.download_backup(day)])


async def name_after_restoring(file, player, tmp_path):
    await restore(file, address := str(tmp_path / "restored.sqlite"))
    async with Club(address) as club:
        await club.open_server()
        return (await (await club.client(player.token)).get_player()).name


async def test_one_private_backup_is_made_each_day_and_can_be_restored(
    club, backups, folder, tmp_path
):
    await backups.make_daily_if_due()
    assert not folder.exists()  # there is nothing to keep yet
    ana = await club.player("Ana")
    await backups.make_daily_if_due()
    made = (file := folder / f"{backups.today()}.backup").read_bytes()
    operator = await sign_in_operator(club)
    await backups.make_daily_if_due()

    assert (list(folder.iterdir()), file.read_bytes()) == ([file], made)
    if sys.platform != "win32":
        assert [each.stat().st_mode & 0o777 for each in (folder, file)] == [0o700, 0o600]
    listed = await operator.operator.backups()
    assert [(each.day, each.size_bytes) for each in listed.backups] == [(file.stem, len(made))]
    assert listed.most_kept == 7
    assert await download(operator, file.stem) == made
    assert await name_after_restoring(file, ana, tmp_path) == "Ana"


async def test_seven_are_kept_however_old_and_other_files_are_left(club, ana, backups, folder):
    today = backups.today()
    earlier = [f"{today - timedelta(weeks=weeks)}.backup" for weeks in range(1, 9)]
    by_a_wrong_clock, killed = f"{today + timedelta(3650)}.backup", f".{earlier[0]}.x.partial"
    folder.mkdir()
    for name in [*earlier, by_a_wrong_clock, killed, "mine.backup"]:
        (folder / name).touch()

    await backups.make_daily_if_due()

    kept = {f"{today}.backup", *earlier[:6], "mine.backup"}
    assert {file.name for file in folder.iterdir()} == kept


async def test_a_backup_that_fails_deletes_none_and_is_logged(ana, backups, folder):
    folder.mkdir()
    for weeks in range(1, 9):
        (folder / f"{backups.today() - timedelta(weeks=weeks)}.backup").touch()
    backups._store.address = str(folder / "gone.sqlite")

    with capture_logs() as logs:
        await backups.make_daily_if_due()
        await backups.make_daily_if_due()

    assert len(backups.daily()) == 8
    [failure] = [each for each in logs if each["event"] == "daily_backup_failed"]
    assert "There is no store at" in failure["cause"]


async def test_with_keep_backups_0_none_is_made(club, ana, folder):
    await Backups(club.servers[0].store, lambda: club.time, 0).make_daily_if_due()
    assert not folder.exists()


async def test_the_operator_downloads_a_fresh_backup_of_any_store(any_club, tmp_path):
    ana, operator = await any_club.player("Ana"), await sign_in_operator(any_club)
    (file := tmp_path / "downloaded").write_bytes(await download(operator))
    assert await name_after_restoring(file, ana, tmp_path) == "Ana"
    is_sqlite = isinstance(any_club.servers[0].store, SqliteStore)
    assert (await operator.operator.backups()).most_kept == (7 if is_sqlite else 0)


@pytest.mark.parametrize("day", ["2001-01-01", "../games.sqlite", "\0"])
async def test_only_a_listed_day_can_be_downloaded(club, day):
    refused = await refusal(download(await sign_in_operator(club), day))
    assert (refused.reason, "no daily backup" in str(refused)) == ("BAD_REQUEST", True)
