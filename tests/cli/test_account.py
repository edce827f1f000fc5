import json
import subprocess

import pytest

from tests.processes import ServerProcess, program

pytestmark = pytest.mark.slow


def test_a_player_signs_up_by_code_adds_a_device_signs_it_out_and_leaves(new_user, tmp_path):
    with ServerProcess(tmp_path, None, "--sign-up-code", "nineteen") as server:
        laptop, phone = new_user(server.address), new_user(server.address)
        assert "pegboard account sign-up" in laptop.refused("play")
        laptop.run("account", "sign-up", "Čedo", "--sign-up-code", "Nineteen")

        phone.run("sign-in", laptop.json("account", "add-device")["code"])
        assert "You are Čedomir" in laptop.run("account", "rename", "Čedomir").stdout
        for device in (laptop, phone):
            device.run("account", "devices")
            device.run("account", "devices", "--name", "Čedomir")
        devices = laptop.json("account", "devices")["devices"]
        assert [device["current"] for device in devices] == [False, True]
        laptop.run("account", "revoke", devices[0]["id"])
        assert "not signed in" in phone.refused("account", "devices")
        assert "only device" in laptop.refused("account", "revoke", devices[1]["id"])

        assert "give its name" in laptop.run("account", "delete", typing="y\n", status=1).stderr
        assert "is deleted" in laptop.run("account", "delete", typing="čedomir\n").stdout


def test_a_private_server_shows_results_to_whoever_has_any_sign_in(new_user, tmp_path):
    with ServerProcess(tmp_path, None, "--sign-up-code", "nineteen") as server:
        user = new_user(server.address)
        for words in (["lobby"], ["tournament", "show"]):
            assert "pegboard sign-in CODE" in user.refused(*words)
        user.run("account", "sign-up", "Robo", "--bot", "--sign-up-code", "nineteen")

        for words in ("lobby", "leaderboard", "matches Robo", "rating Robo", "tournament list"):
            user.run(*words.split())
        for command in ("watch", "replay"):
            assert "There is no match" in user.refused(command, "abcdefghijkl")


def test_the_operator_renames_and_bans_a_player(new_user, tmp_path):
    with ServerProcess(tmp_path) as server:
        host, pest = new_user(), new_user(server.address)
        pest.run("account", "sign-up", "[red]Rude")
        command = [program("pegboard-server"), "operator", "--store", server.store, "--json"]
        assert "Sign in first" in host.refused("operator", "players")
        code = json.loads(subprocess.check_output(command))["code"]
        host.run("sign-in", code, "--server", server.address)

        host.run("operator", "rename", "[red]rude", "[red]Pest")
        host.run("operator", "ban", "[red]Pest")

        assert "banned you" in pest.refused("play")
        (line,) = host.run("operator", "players", "[red]pest").stdout.splitlines()[1:]
        assert line.split()[::3] == ["[red]Pest", "banned"]
        assert "no match" in host.refused("operator", "call-off", "nothing")

        subprocess.check_output(command)
        assert "`pegboard-server operator`" in host.refused("operator", "players")


def test_the_operator_downloads_a_backup_that_restores(new_user, tmp_path):
    with ServerProcess(tmp_path, None, "--keep-backups", "3") as server:
        host, file = new_user(), tmp_path / "club.backup"
        command = [program("pegboard-server"), "operator", "--store", server.store, "--json"]
        code = json.loads(subprocess.check_output(command))["code"]
        host.run("sign-in", code, "--server", server.address)
        assert json.loads(host.run("operator", "backups", "--json").stdout)["most_kept"] == 3
        assert "no daily backup" in host.refused("operator", "backup", str(file), "--day", "May")
        host.run("operator", "backup", str(file))
        assert "exists already" in host.refused("operator", "backup", str(file))

    command = [program("pegboard-server"), "restore", file, "--store", tmp_path / "new.sqlite"]
    assert b"Restored 1 player" in subprocess.check_output(command)
