"""Running what deploy/ says, with no container: only places change, to loopback and a folder."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import trustme
import yaml
from redis import Redis

from tests.processes import REPOSITORY, Process, RedisProcess, clean_environment, free_port, program

DEPLOY = REPOSITORY / "deploy"


def run(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def wait_for_port(process, port):
    while True:
        assert process.poll() is None, f"{process.args} has ended."
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)


def instructions():
    """The Dockerfile's, each as its word and the rest."""
    text = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ")
    return re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE)


class Image:
    """The Dockerfile's steps, taken under a folder."""

    def __init__(self, root):
        self.root, self.environment = root, clean_environment()
        python = {"PATH": f"{Path(sys.executable).parent}:{self.environment['PATH']}"}
        allowed = re.findall(r"!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text())
        for word, rest in instructions():
            rest = re.sub(r"(?<![\w.])/(opt|source|data)\b", rf"{root}/\1", rest)
            if word == "WORKDIR":
                (folder := Path(rest)).mkdir()
            elif word == "COPY" and not rest.startswith("--from"):
                *sources, target = rest.split()
                assert set(sources) <= set(allowed)
                (folder / target).parent.mkdir(parents=True, exist_ok=True)
                run("cp", "-R", *sources, folder / target, cwd=REPOSITORY)
            elif word == "RUN":
                rest = re.sub(r" -[og] \d+", "", rest)  # only root can give a folder away
                run("sh", "-c", rest, cwd=folder, env=self.environment | python)
            elif word == "ENV":
                self.environment |= settings_in(rest.replace("$PATH", self.environment["PATH"]))
            elif word == "ENTRYPOINT":
                self.entrypoint = json.loads(rest)
            elif word == "HEALTHCHECK":
                self.healthcheck = json.loads(rest.partition("CMD")[2])


def settings_in(text):
    return dict(pair.split("=", 1) for pair in shlex.split(text))


def redis_from(command, folder):
    assert command[0] == "redis-server"
    return RedisWithPassword(folder / "redis", *command[1:])


class RedisWithPassword(RedisProcess):
    def command(self, *words):
        password = self.options[self.options.index("--requirepass") + 1]
        with Redis("127.0.0.1", self.port, password=password, retry=None) as connection:
            return connection.execute_command(*words)


def refuses_strangers(redis):
    answer = subprocess.run(
        [program("redis-cli"), "-p", str(redis.port), "ping"], capture_output=True, text=True
    )
    return "NOAUTH" in answer.stdout + answer.stderr


def compose_services(folder, dot_env):
    """As Compose reads them, in a copy of deploy/ that has this .env."""
    shutil.copy(DEPLOY / "compose.yaml", folder)
    (folder / ".env").write_text(dot_env)
    config = run(program("docker-compose"), "config", cwd=folder, env=clean_environment())
    return yaml.safe_load(config.stdout)["services"]


class Deployed(Process):
    def __init__(self, command, environment, folder, redis=None):
        self.command, self.log = command, folder / "server.log"
        self.environment = settings = dict(environment)
        for name in settings.keys() & {"PEGBOARD_HOST", "PEGBOARD_METRICS_HOST"}:
            settings[name] = "127.0.0.1"
        for name in settings.keys() & {"PEGBOARD_METRICS_PORT"} | {"PEGBOARD_HTTP_PORT"}:
            settings[name] = str(free_port())
        settings["PEGBOARD_PORT"] = str(free_port())
        if redis:
            store = settings["PEGBOARD_STORE"]
            assert re.fullmatch(r"redis://:\w+@redis:6379", store)
            settings["PEGBOARD_STORE"] = store.replace("redis:6379", f"127.0.0.1:{redis.port}")
        self.ca_file = self._certify(folder) if "PEGBOARD_TLS_CERT" in settings else None

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=subprocess.PIPE, stderr=log
            )
        lines = [self.process.stdout.readline().decode() for _ in range(2)]
        assert all(lines), self.log.read_text()
        self.address, self.url = (line.split()[-1] for line in lines)
        return self

    def _certify(self, folder):
        authority = trustme.CA()
        issued = authority.issue_cert("127.0.0.1")
        files = {"CERT": issued.cert_chain_pems[0], "KEY": issued.private_key_pem}
        for kind, blob in files.items():
            blob.write_to_path(path := folder / Path(self.environment[f"PEGBOARD_TLS_{kind}"]).name)
            self.environment[f"PEGBOARD_TLS_{kind}"] = str(path)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        return folder / "ca.pem"
