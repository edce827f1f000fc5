"""Real servers for tests and benchmarks, each a process of its own on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from random import Random

import redis

REPOSITORY = Path(__file__).resolve().parent.parent


def program(name):
    """A program from the virtual environment, from the path, or from what `make` installed."""
    folders = [Path(sys.executable).parent, os.environ["PATH"], REPOSITORY / ".tools" / "bin"]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    assert found, f"{name} is not installed. Run the tests with make, which installs it."
    return found


def clean_environment(**settings):
    """Ours, without the settings of whoever is running the tests."""
    return {k: v for k, v in os.environ.items() if not k.startswith("PEGBOARD_")} | settings


def _own_ports():
    """Below those that the system hands out, and apart from the other pytest workers'."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(12_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    return cycle(Random().sample(ports, len(ports)))


_PORTS = _own_ports()


def free_port():
    """It stays free until it is bound, and while its server restarts."""
    while True:
        with socket.socket() as listener, suppress(OSError):
            listener.bind(("127.0.0.1", port := next(_PORTS)))
            return port


class Process:
    """It can be killed, and started again on the same port with the same data."""

    process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.communicate(timeout=60)
        return self.process.returncode


class RedisProcess(Process):
    def __init__(self, folder, *options, durable=False, server="redis-server", config=None):
        self.server, self.config = server, [str(config)] if config else []
        self.folder, self.port = Path(folder), free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        keeping = ["--appendonly", "yes", "--appendfsync", "always" if durable else "no"]
        self.options = ["--save", "", *keeping, *options]

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        place = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self.folder)]
        command = [program(self.server), *self.config, *place, "--logfile", "redis.log"]
        self.process = subprocess.Popen([*command, *self.options])
        while True:
            assert self.process.poll() is None, (self.folder / "redis.log").read_text()
            try:
                self.command("PING")
                return self
            except redis.ConnectionError:
                time.sleep(0.02)

    def command(self, *words):
        with redis.Redis("127.0.0.1", self.port, retry=None) as connection:
            return connection.execute_command(*words)


class ServerProcess(Process):
    def __init__(self, folder, store=None, *options):
        """Without a store, it has an SQLite file in the folder."""
        self.log = Path(folder) / f"server-{time.monotonic_ns()}.log"
        self.store = str(store or Path(folder) / "games.sqlite")
        self.options, self.port = options, free_port()
        self.program, self.environment = program("pegboard-server"), {}

    def start(self):
        command = [self.program, "--port", str(self.port), "--store", self.store]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, "--stop-when-input-ends", "--no-http", *self.options],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=clean_environment(**self.environment),
            )
        first_line = self.process.stdout.readline().decode()
        assert first_line, self.log.read_text()
        self.address = first_line.split()[-1]
        self.port = int(self.address.rpartition(":")[2])
        return self


class WebServerProcess(ServerProcess):
    """With its HTTP port open, at `url`."""

    def __init__(self, folder, store=None, *options):
        super().__init__(folder, store, "--http", "--http-port", str(free_port()), *options)

    def start(self):
        super().start()
        self.url = self.process.stdout.readline().decode().split()[-1]
        return self
