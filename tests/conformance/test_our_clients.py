"""The Python, TypeScript and Go clients pass conformance, and play each other."""

from contextlib import AsyncExitStack, aclosing

import pytest

from pegboard.client import Client
from pegboard.conformance import SCENARIOS, check_client
from pegboard.conformance.first_steps import FIRST_STEPS
from pegboard.conformance.program import running
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import AddEntrant, Start
from tests.processes import REPOSITORY, program
from tests.typescript.kit import EXAMPLE_BOT, node

pytestmark = pytest.mark.slow

COMMANDS = {
    "Python": lambda: [program("pegboard"), "bot", "steady"],
    "TypeScript": lambda: node(EXAMPLE_BOT),
    "Go": lambda: [program("lowball-go")],
}
BY_HTTP = ["sh", "-c", 'PEGBOARD_SERVER=$PEGBOARD_HTTP_URL exec "$@"', "sh"]


@pytest.fixture(autouse=True)
def _in_the_repository(monkeypatch, tmp_path):
    monkeypatch.chdir(REPOSITORY)
    monkeypatch.setenv("PEGBOARD_HOME", str(tmp_path))


async def faults_of(command, scenarios):
    return {v.scenario: v.fault async for v in check_client(command, scenarios, patience=30)}


@pytest.mark.parametrize("language", COMMANDS)
async def test_each_passes_every_scenario(language):
    assert await faults_of(COMMANDS[language](), SCENARIOS) == dict.fromkeys(SCENARIOS)


async def test_typescript_passes_by_http_as_a_browser_would():
    names = ["muggins", "refusal", "dropped-stream", "silent-stream", "restart", "later-version"]
    assert await faults_of([*BY_HTTP, *node(EXAMPLE_BOT)], names) == dict.fromkeys(names)


async def test_the_three_play_each_other_in_one_tournament(server_address):
    async with Client(server_address) as director, AsyncExitStack() as bots:
        await director.sign_up("Director")
        settings = pb.TournamentSettings(games_per_pairing=4, wait_seconds=120)
        league = (await director.tournaments.create("bot-league", settings)).tournament.id
        for name, command in COMMANDS.items():
            async with Client(server_address) as bot:
                await bot.sign_up(name, is_bot=True)
            seat = {"PEGBOARD_SERVER": server_address, "PEGBOARD_TOKEN": bot.token}
            bots.enter_context(running(command(), seat))
            await director.tournaments.direct(league, AddEntrant(player_name=name))
        await director.tournaments.direct(league, Start())

        async with aclosing(director.tournaments.watch(league)) as states:
            async for state in states:
                if state.tournament.stage == pb.TOURNAMENT_STAGE_FINISHED:
                    break

    games = [game for each in state.rounds for pairing in each.pairings for game in pairing.games]
    assert [game.result.kind for game in games] == [pb.RESULT_KIND_PLAYED] * 3 * 4
    played = {line.name: line.tally.wins + line.tally.losses for line in state.standings}
    assert played == {"Python": 8, "TypeScript": 8, "Go": 8}


async def test_our_bot_finds_its_own_seat(tmp_path, monkeypatch):
    monkeypatch.setenv("PEGBOARD_HOME", str(tmp_path))
    command = [program("pegboard"), "bot", "steady", "--name", "Newcomer"]
    assert await faults_of(command, FIRST_STEPS) == dict.fromkeys(FIRST_STEPS)
