"""Each file in deploy/ passes its own validator, and what it says to run serves a game."""

import os
import re
import signal
import ssl
import subprocess
import sys

import pytest
import yaml

from pegboard.bots import Steady, respond
from pegboard.client import Client
from pegboard.engine import Clock, Ending, MatchOptions
from pegboard.server.program.main import DEFAULT_PORT
from tests.deploy.kit import DEPLOY, Deployed, Image, instructions, redis_from, run, settings_in
from tests.processes import RedisProcess, clean_environment, program
from tests.server.kit import play_until, until
from tests.server.operating.kit import Scrape, get, logged, play_the_house

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="These setups are for Linux."),
]

DOORS = {DEFAULT_PORT, DEFAULT_PORT + 1}


def test_the_dockerfile_passes_hadolint_and_is_not_root():
    run(program("hadolint"), DEPLOY / "Dockerfile")
    last = dict(instructions())
    assert int(last["USER"].partition(":")[0]) > 0
    assert set(map(int, last["EXPOSE"].split())) == DOORS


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
    command = program("docker-compose"), "--file", DEPLOY / "compose.yaml", "config"
    config = run(*command, env=clean_environment(PEGBOARD_PUBLIC_URL="https://club.example"))
    services = yaml.safe_load(config.stdout)["services"]
    assert {port["target"] for port in services["server"]["ports"]} > DOORS
    environment = image.environment | services["server"]["environment"]
    with (
        redis_from(services["redis"]["command"], folder) as redis,
        Deployed(image.entrypoint, environment, folder, redis) as server,
    ):
        _, redis_cli, *check = services["redis"]["healthcheck"]["test"]
        run(program(redis_cli), "-p", str(redis.port), *check)
        assert is_healthy(image, server)
        ended = await play_the_house(server.address, ca_file=server.ca_file)

        redis.kill()
        redis.start()
        async with Client(server.url, ca_file=server.ca_file) as visitor:
            assert (await visitor.get_server()).public_url == "https://club.example"
            assert (await visitor.get_match(ended.match_id)).result == ended.result
        assert server.stop() == 0
    assert not logged(server, "redis_may_lose_games")


async def under_kubernetes(image, folder):
    manifest = DEPLOY / "kubernetes.yaml"
    run(program("kubernetes-validate"), "--strict", manifest)
    pod, redis_pod = (
        document["spec"]["template"]["spec"]["containers"][0]
        for document in yaml.safe_load_all(manifest.read_text())
        if "template" in document["spec"]
    )
    assert {port["containerPort"] for port in pod["ports"]} > DOORS
    environment = image.environment | {each["name"]: each["value"] for each in pod["env"]}
    with (
        redis_from(redis_pod["args"], folder) as redis,
        Deployed(image.entrypoint, environment, folder, redis) as server,
    ):
        context = ssl.create_default_context(cafile=server.ca_file)
        for probe in pod["livenessProbe"], pod["readinessProbe"]:
            assert server.url.startswith(f"{probe['httpGet']['scheme'].lower()}://")
            assert await get(server.url + probe["httpGet"]["path"], context) == (200, "ok\n")
        port = server.environment["PEGBOARD_METRICS_PORT"]
        assert (await Scrape.of(f"http://127.0.0.1:{port}/metrics")).total("pegboard_ready") == 1
        assert server.stop() == 0
    assert not logged(server, "redis_may_lose_games")


async def test_the_systemd_unit_verifies_and_a_timed_game_outlasts_each_of_its_workers(tmp_path):
    unit = (DEPLOY / "pegboard.service").read_text()
    unit = unit.replace("/opt/pegboard/bin/pegboard-server", program("pegboard-server"))
    (tmp_path / "pegboard.service").write_text(unit)
    verified = run(program("systemd-analyze"), "verify", tmp_path / "pegboard.service")
    assert "pegboard" not in verified.stderr  # a line that it does not know is only a warning

    command = re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1].split()
    settings = settings_in(" ".join(re.findall(r"^Environment=(.*)", unit, re.MULTILINE)))
    for name in "PEGBOARD_TLS_CERT", "PEGBOARD_TLS_KEY":
        assert f"LoadCredential={settings[name].removeprefix('%d/')}:" in unit
    with (
        RedisProcess(tmp_path / "redis", durable=True) as redis,
        Deployed(command, clean_environment(**settings), tmp_path, redis) as server,
    ):
        async with Client(server.address, ca_file=server.ca_file) as ana:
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
