"""The `pegboard-server` command, as a process."""

import json
import re
import signal
import socket
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
import typer

from pegboard.client import Client
from pegboard.server.common.addresses import hosts_to_join, join_address
from pegboard.server.program.main import command
from tests.processes import RedisProcess, ServerProcess, clean_environment, free_port, program
from tests.server.kit import refusal
from tests.server.wire import Stream


def run_server(folder, *flags, **settings):
    """It starts, finds that its input has ended, and stops."""
    return subprocess.run(
        [program("pegboard-server"), "--stop-when-input-ends", *flags],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=folder,
        env=clean_environment(HOME=str(folder), XDG_DATA_HOME=str(folder), **settings),
    )


def test_every_flag_has_help_and_a_variable_of_its_own_name():
    flags = [flag for flag in typer.main.get_command(command).params if not flag.hidden]
    for flag in flags:
        if (name := flag.opts[0]) != "--version":
            assert flag.envvar == f"PEGBOARD_{name[2:].upper().replace('-', '_')}"
            assert flag.help, name
    assert len(flags) > 5


def test_by_default_it_is_on_loopback_with_sqlite_in_the_data_folder_and_says_how_to_join(tmp_path):
    done = run_server(tmp_path, "--port", "0")
    assert done.returncode == 0
    address = re.search(r"listening on (127\.0\.0\.1:\d+)", done.stdout)[1]
    assert f"pegboard play --server {address}" in done.stdout
    kept_in = Path(re.search("Games are kept in (.*)", done.stdout)[1])
    assert kept_in.is_file() and kept_in.is_relative_to(tmp_path)


def test_variables_are_read_and_flags_win(tmp_path):
    port = free_port()
    settings = {
        "PEGBOARD_PORT": str(port),
        "PEGBOARD_STORE": "no.db",
        "PEGBOARD_LOG_FORMAT": "json",
    }
    done = run_server(tmp_path, "--store", "club.db", "--no-http", **settings)
    assert f"listening on 127.0.0.1:{port}" in done.stdout
    assert [file.name for file in tmp_path.iterdir()] == ["club.db"]
    assert [json.loads(line)["event"] for line in done.stderr.splitlines()] == ["stopping"]


def test_a_port_in_use_is_not_shared_in_silence(tmp_path, server_address):
    done = run_server(tmp_path, "--port", server_address.rpartition(":")[2])
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"Cannot listen on {server_address}.")
    assert len(done.stderr.splitlines()) == 1


def test_nor_is_it_when_the_host_has_two_addresses(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_server(tmp_path, "--host", "localhost", "--port", str(taken.getsockname()[1]))
    assert (done.returncode, done.stdout) == (1, "")


def test_a_redis_that_is_not_there_gets_a_sentence(tmp_path):
    port = free_port()
    done = run_server(tmp_path, "--port", "0", "--store", f"redis://:hunter2@127.0.0.1:{port}")
    assert done.returncode == 1
    assert done.stderr.startswith(f"Cannot use Redis at redis://…@127.0.0.1:{port}. Start it")
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


def test_a_variable_that_makes_no_sense_is_named(tmp_path):
    done = run_server(tmp_path, PEGBOARD_PORT="cribbage")
    assert done.returncode == 2
    assert "PEGBOARD_PORT" in done.stderr


def test_every_interface_is_not_an_address_to_join():
    assert "0.0.0.0" not in hosts_to_join("0.0.0.0") != []
    assert [join_address(host, 7) for host in hosts_to_join("::1")] == ["[::1]:7"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_it_stops_cleanly_and_has_neither_stored_nor_logged_a_token(tmp_path, stop):
    with ServerProcess(tmp_path, None, "--log-level", "debug") as server:
        async with Client(server.address) as ana, Client(server.address) as forger:
            await ana.sign_up("Ana")
            forger.token = f"{ana.token}x"
            await refusal(forger.get_player())
            stream = await Stream.open(ana)
            server.process.send_signal(stop)
            assert (await refusal(stream.answer())).reason == "SHUTTING_DOWN"
        assert server.process.wait() == 0

    log, token = server.log.read_text(), ana.token.encode()
    assert "signed_up" in log and "Traceback" not in log
    on_disk = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert sha256(token).hexdigest().encode() in on_disk
    assert token[4:] not in on_disk


def test_the_operators_code_is_all_that_is_printed_even_if_redis_may_lose_games(tmp_path):
    with RedisProcess(tmp_path) as redis:
        redis.command("CONFIG", "SET", "appendonly", "no")
        done = run_server(tmp_path, "operator", "--store", redis.url, "--json")
    assert list(json.loads(done.stdout)) == ["code"]


def test_a_mistyped_store_gets_no_operator(tmp_path):
    done = run_server(tmp_path, "operator", "--store", "clbu.sqlite")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("There is no store at")
    assert not (tmp_path / "clbu.sqlite").exists()


def test_a_letter_that_the_pipes_encoding_lacks_does_not_stop_it(tmp_path):
    done = run_server(tmp_path, "--port", "0", "--store", "Đuro.db", PYTHONIOENCODING="cp1252")
    assert (done.returncode, "Games are kept in \\u0110uro.db" in done.stdout) == (0, True)


def test_a_star_is_not_taken_for_the_files_in_the_folder(tmp_path):
    (tmp_path / "roster.csv").touch()
    assert run_server(tmp_path, "--port", "0", "--allow-origin", "*").returncode == 0


def test_what_it_starts_or_loads_does_not_share_the_pipe_that_it_waits_on():
    script = """
import asyncio, os
from pegboard.server.program.stopping import Stopping
async def main():
    (stopping := Stopping()).watch_terminal(with_parent=True)
    print(os.read(0, 1), stopping.requested.is_set(), flush=True)
    await stopping.requested.wait()
asyncio.run(main())
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as server:
        assert server.stdout.readline() == "b'' False\n"
    assert server.returncode == 0
