"""Each file in deploy/ passes its own validator, and what it says to run serves a game."""

import os
import re
import signal
import ssl
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import yaml
from redis import Redis
from typer.main import get_command

from pegboard.bots import Steady, respond
from pegboard.client import Client
from pegboard.engine import Clock, Ending, MatchOptions
from pegboard.server.program.main import DEFAULT_PORT
from pegboard.server.program.main import command as server_program
from tests.deploy.kit import (
    DEPLOY,
    Deployed,
    Image,
    compose_services,
    instructions,
    redis_from,
    refuses_strangers,
    run,
    settings_in,
    wait_for_port,
)
from tests.processes import RedisProcess, clean_environment, program
from tests.server.kit import play_until, until
from tests.server.operating.kit import Scrape, get, logged, play_the_house

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="These setups are for Linux."),
]

PORTS = {DEFAULT_PORT, DEFAULT_PORT + 1}
DOT_ENV = "DOMAIN=club.example\nREDIS_PASSWORD=5ec2e7\n"


def test_the_dockerfile_passes_hadolint_and_is_not_root():
    run(program("hadolint"), DEPLOY / "Dockerfile")
    last = dict(instructions())
    assert int(last["USER"].partition(":")[0]) > 0
    assert set(map(int, last["EXPOSE"].split())) == PORTS


# One test for all that runs in the image, so that it is built once however tests are shared out.
@pytest.mark.timeout(900)
async def test_the_image_alone_under_compose_and_under_kubernetes(tmp_path_factory):
    image = Image(tmp_path_factory.mktemp("image"))
    for setup in alone, under_compose, under_kubernetes:
        await setup(image, tmp_path_factory.mktemp(setup.__name__))


def is_healthy(image, server):
    return subprocess.run(image.healthcheck, env=server.environment).returncode == 0


async def alone(image, folder):
    with Deployed(image.entrypoint, image.environment, folder) as server:
        assert is_healthy(image, server)
        assert (await get(server.url))[1].lower().startswith("<!doctype html>")
        assert server.stop() == 0
    assert (image.root / "data" / "server.sqlite").exists()
    assert not is_healthy(image, server)


async def under_compose(image, folder):
    services = compose_services(folder, DOT_ENV)
    environment = image.environment | services["server"]["environment"]
    with (
        redis_from(services["redis"]["command"], folder) as redis,
        Deployed(image.entrypoint, environment, folder, redis) as server,
    ):
        assert refuses_strangers(redis)
        _, redis_cli, *check = services["redis"]["healthcheck"]["test"]
        run(program(redis_cli), "-p", str(redis.port), *check, env=services["redis"]["environment"])
        assert is_healthy(image, server)
        ended = await play_the_house(server.address)

        redis.kill()
        redis.start()
        async with Client(server.url) as spectator:
            assert (await spectator.get_server()).public_url == "https://club.example"
            assert (await spectator.get_match(ended.match_id)).result == ended.result
        assert server.stop() == 0


def test_compose_gives_the_server_every_setting_in_dot_env(tmp_path):
    names = {option.envvar for option in get_command(server_program).params if option.envvar}
    assert "PEGBOARD_SIGN_UP" in names
    settings = {name: str(number) for number, name in enumerate(sorted(names), 2000)}
    lines = "".join(f"{name}={value}\n" for name, value in settings.items())
    given = compose_services(tmp_path, DOT_ENV + lines)["server"]["environment"]
    assert {name: given.get(name) for name in names} == settings


def test_compose_lets_only_caddy_face_the_network(tmp_path):
    services = compose_services(tmp_path, DOT_ENV)
    assert "ports" not in services["redis"]
    ports = services["server"]["ports"]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    published = {port["target"]: port["published"] for port in ports}
    caddyfile = (DEPLOY / "Caddyfile").read_text()
    assert f"reverse_proxy h2c://127.0.0.1:{published[DEFAULT_PORT]}" in caddyfile
    assert f"reverse_proxy 127.0.0.1:{published[DEFAULT_PORT + 1]}" in caddyfile


def test_compose_refuses_to_start_redis_without_a_password(tmp_path):
    with pytest.raises(AssertionError, match="openssl rand"):
        compose_services(tmp_path, "DOMAIN=club.example\n")


async def under_kubernetes(image, folder):
    manifest = DEPLOY / "kubernetes.yaml"
    run(program("kubernetes-validate"), "--strict", manifest)
    pod, redis_pod = (
        document["spec"]["template"]["spec"]["containers"][0]
        for document in yaml.safe_load_all(manifest.read_text())
        if "template" in document["spec"]
    )
    assert {port["containerPort"] for port in pod["ports"]} > PORTS
    settings = {each["name"]: with_secret(pod, each.get("value", "")) for each in pod["env"]}
    with (
        redis_from([with_secret(redis_pod, word) for word in redis_pod["args"]], folder) as redis,
        Deployed(image.entrypoint, image.environment | settings, folder, redis) as server,
    ):
        assert refuses_strangers(redis)
        context = ssl.create_default_context(cafile=server.ca_file)
        for probe in pod["livenessProbe"], pod["readinessProbe"]:
            assert server.url.startswith(f"{probe['httpGet']['scheme'].lower()}://")
            assert await get(server.url + probe["httpGet"]["path"], context) == (200, "ok\n")
        port = server.environment["PEGBOARD_METRICS_PORT"]
        assert (await Scrape.of(f"http://127.0.0.1:{port}/metrics")).total("pegboard_ready") == 1
        assert server.stop() == 0


def with_secret(container, text):
    """Kubernetes replaces $(NAME) with that variable of the container's."""
    (name,) = [each["name"] for each in container["env"] if "valueFrom" in each]
    return text.replace(f"$({name})", "5ec2e7")


def prepare_redis(folder, redis):
    return run(DEPLOY / "prepare-redis.sh", folder / "store", str(redis.port))


class InstalledRedis(RedisProcess):
    """It starts from a redis.conf, with Redis's own defaults, as a system's package does."""

    def start(self):
        config = self.folder / "redis.conf"
        if not config.exists():
            self.folder.mkdir()
            config.write_text(f"bind 127.0.0.1\nport {self.port}\ndir {self.folder}\nlogfile log\n")
        self.process = subprocess.Popen([program("redis-server"), config])
        wait_for_port(self.process, self.port)
        return self


async def test_preparing_redis_keeps_its_data_and_outlasts_a_crash(tmp_path):
    with InstalledRedis(tmp_path / "redis") as redis:
        redis.command("SET", "before", "kept")
        output = prepare_redis(tmp_path, redis).stdout
        redis.kill()
        redis.start()

        assert refuses_strangers(redis)
        assert (tmp_path / "store").stat().st_mode & 0o077 == 0
        address = settings_in((tmp_path / "store").read_text())["PEGBOARD_STORE"]
        assert urlsplit(address).password not in output
        with pytest.raises(AssertionError, match="has a password already"):
            prepare_redis(tmp_path, redis)
        with Redis.from_url(address, decode_responses=True) as connection:
            await until(lambda: not connection.info("persistence")["loading"])
            assert connection.get("before") == "kept"
            assert connection.config_get("appendfsync") == {"appendfsync": "always"}


async def test_the_systemd_unit_verifies_and_a_timed_game_outlasts_each_of_its_workers(tmp_path):
    unit = (DEPLOY / "pegboard.service").read_text()
    unit = unit.replace("/opt/pegboard/bin/pegboard-server", program("pegboard-server"))
    (tmp_path / "pegboard.service").write_text(unit)
    verified = run(program("systemd-analyze"), "verify", tmp_path / "pegboard.service")
    assert "pegboard" not in verified.stderr  # a line that it does not know is only a warning

    command = re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1].split()
    settings = settings_in(" ".join(re.findall(r"^Environment=(.*)", unit, re.MULTILINE)))
    assert "\nEnvironmentFile=/etc/pegboard/store\n" in unit
    with ExitStack() as running:
        prepare_redis(tmp_path, running.enter_context(InstalledRedis(tmp_path / "redis")))
        settings |= settings_in((tmp_path / "store").read_text())
        server = running.enter_context(Deployed(command, clean_environment(**settings), tmp_path))
        async with Client(server.address) as ana:
            await ana.sign_up("Ana")
            async with ana.play() as session:
                await ana.challenge("steady", MatchOptions(clock=Clock(10)))
                asked = await play_until(session, lambda update: update.view and update.prompt)
                for worker in logged(server, "worker_started"):
                    os.kill(worker["pid"], signal.SIGTERM)
                session.act(asked, respond(Steady(), asked.engine))
                assert (await play_until(session)).result.ending is Ending.PEGGED_OUT
        await until(lambda: len(logged(server, "worker_started")) == 4)
        assert server.stop() == 0
    assert [line["status"] for line in logged(server, "worker_ended")] == [0, 0]
