import asyncio
import json
import re
import signal
import subprocess
import sys

import pytest

from pegboard.client import Client
from pegboard.engine import Ending, MatchOptions, Rules
from tests.cli.kit import FIRST_CARDS
from tests.processes import WebServerProcess, program
from tests.server.kit import play_until, refusal, until

pytestmark = pytest.mark.slow


@pytest.fixture
def hosting(user):
    started = []

    def start(*flags, **settings):
        command = [program("pegboard"), "host", "--port", "0", "--host", "127.0.0.1", *flags]
        environment = user.environment(**settings)
        started.append(
            subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, encoding="utf-8")
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


async def test_the_browser_is_opened_as_the_operator_who_stays_signed_in(hosting, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    first = hosting("--json", BROWSER=f"{sys.executable} {browser} %s")
    shown = json.loads(first.stdout.readline())
    link = await until(lambda: opened.exists() and opened.read_text())
    assert (link, shown["link"]) == (shown["operator_link"], None)

    async with Client(link) as operator:
        assert (await operator.sign_in(link.rpartition("/")[2])).name == "Operator"
        assert (await refusal(operator.sign_in(link.rpartition("/")[2]))).reason == "CODE_NOT_FOUND"
    first.send_signal(signal.SIGINT)
    first.wait()

    again = json.loads(hosting("--json", "--no-browser").stdout.readline())
    async with Client(again["server"], operator.token) as operator:
        assert (await operator.get_player()).name == "Operator"


async def start_with_browser(hosting, **settings):
    """The process, its address, and the token that its link gives a browser."""
    process = hosting("--json", "--no-browser", **settings)
    shown = json.loads(process.stdout.readline())
    async with Client(shown["server"]) as browser:
        assert (await browser.sign_in(shown["operator_link"].rpartition("/")[2])).name == "Operator"
    return process, shown["server"], browser.token


async def test_the_terminal_and_the_browser_share_one_club(hosting, user):
    _, address, token = await start_with_browser(hosting, PEGBOARD_TOKEN="of another server")
    user.run("play", "greedy", "--name", "Ana", "--server", address, typing="resign\n")
    user.run("tournament", "create", "Week 1", "--season", "Winter")

    async with Client(address, token) as browser:
        (club,) = await browser.clubs.all()
        (night,) = [each async for each in browser.tournaments.all(mine=True)]
    assert (night.settings.name, night.club_id) == ("Week 1", club.id)


async def test_a_terminal_that_has_its_own_club_keeps_it(hosting, user):
    first, address, _ = await start_with_browser(hosting)
    user.run("tournament", "create", "Week 1", "--name", "Vesna", "--server", address)
    first.send_signal(signal.SIGINT)
    first.wait()

    _, address, _ = await start_with_browser(hosting)
    assert "Vesna's club" in user.run("club", "list", "--server", address).stdout


async def test_a_new_operator_code_does_not_lock_the_host_out(hosting, user):
    first, _, _ = await start_with_browser(hosting)
    replace = [program("pegboard-server"), "operator"]
    await asyncio.to_thread(subprocess.run, replace, env=user.environment(), check=True)
    first.send_signal(signal.SIGINT)
    first.wait()

    _, address, _ = await start_with_browser(hosting)
    assert "Operator's club" in user.run("club", "list", "--server", address).stdout


def test_players_are_shown_the_public_address_and_its_qr_code(hosting):
    host = hosting("--no-browser", "--public-url", "https://club.example/")
    lines = []
    while not lines or "Ctrl-C" not in lines[-1]:
        lines.append(host.stdout.readline() or pytest.fail("It stopped."))

    assert lines[-2] == "Players scan this, or go to https://club.example\n"
    picture = [line.rstrip("\n") for line in lines if "█" in line or "▀" in line]
    assert (len(picture), {len(line) for line in picture}) == (15, {29})
    assert re.match("██ ▄▄▄▄▄ █", picture[1])  # the top of a corner's square, inside a quiet border


def test_a_link_may_not_carry_localhost(user):
    words = "host", "--port", "0", "--host", "127.0.0.1", "--public-url", "http://localhost:1"
    assert "Others cannot reach" in user.refused(*words)


async def test_a_friend_joins_by_a_link_through_the_http_port_alone(user, tmp_path):
    with WebServerProcess(tmp_path) as server:
        async with Client(server.address) as ana:
            await ana.sign_up("Ana")
            code = (await ana.invite_with_code(MatchOptions(Rules(61)))).join_code
            link = f"{server.url}/#/join/{code}"
            async with ana.play() as session:
                friend = asyncio.to_thread(user.run, "join", link, typing=FIRST_CARDS)
                ended, _ = await asyncio.gather(play_until(session), friend)

        assert (ended.names, ended.result.ending) == (("Ana", "newcomer"), Ending.PEGGED_OUT)
        assert "no code in it" in user.refused("join", f"{server.url}/")
