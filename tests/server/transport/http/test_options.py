import socket
import subprocess
from http.client import HTTPConnection

import pytest

from pegboard.server.transport.http.options import read_origin
from tests.processes import ServerProcess, clean_environment, free_port, program


@pytest.fixture
def taken_port():
    """The one before it is free."""
    while True:
        try:
            listener = socket.create_server(("127.0.0.1", free_port() + 1))
        except OSError:
            continue
        with listener:
            yield listener.getsockname()[1]
            return


def second_line(tmp_path, grpc_port, *options):
    """With what its address answers to a page of another site."""
    with ServerProcess(tmp_path, None, "--http", "--port", str(grpc_port), *options) as server:
        line = server.process.stdout.readline().decode().strip()
        connection = HTTPConnection(line.partition("http://")[2])
        connection.request("GET", "/", headers={"origin": "http://localhost:5173"})
        response = connection.getresponse()
        connection.close()
        assert server.stop() == 0
        assert "Traceback" not in server.log.read_text()
        return line, response


def test_http_is_on_the_next_port_and_allows_no_other_origin(tmp_path):
    port = free_port()
    line, response = second_line(tmp_path, port)
    assert line.endswith(f" http://127.0.0.1:{port + 1}") or "is not free" in line
    assert response.status == 200
    assert "access-control-allow-origin" not in response.headers


def test_if_the_next_port_is_taken_it_says_so_and_takes_another(tmp_path, taken_port):
    origins = ["--allow-origin", "https://club.example", "--allow-origin", "http://localhost:5173/"]
    line, response = second_line(tmp_path, taken_port - 1, *origins)
    assert line.startswith(f"Port {taken_port} is not free.")
    assert response.headers["access-control-allow-origin"] == "http://localhost:5173"


def test_a_chosen_port_that_is_taken_is_an_error(tmp_path, taken_port):
    ran = subprocess.run(
        [program("pegboard-server"), "--port", "0", "--store", tmp_path / "games.sqlite"],
        env=clean_environment(PEGBOARD_HTTP_PORT=str(taken_port)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stdout) == (1, "")
    assert f"Cannot listen for HTTP on 127.0.0.1:{taken_port}" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_an_origin_is_written_as_a_browser_sends_it():
    assert read_origin("HTTPS://Club.example:443/") == "https://club.example"
    assert read_origin("http://[::1]:8080") == "http://[::1]:8080"
    for text in ("club.example", "https://club.example/page", ""):
        with pytest.raises(ValueError, match="not an origin"):
            read_origin(text)
