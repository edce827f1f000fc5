import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from pegboard.arena import ArenaError, Sprt, run_arena
from pegboard.client import Client
from pegboard.engine import Counting, Rules
from tests.arena.kit import EXAMPLES, HANG, online, wait_until, write_bot, write_program
from tests.processes import RedisProcess, ServerProcess, free_port

SHORT = Rules(61)


@cache
def in_process(*bots, **settings):
    return run_arena(*bots, seed=1, jobs=1, **settings)


def ask(address, question):
    async def asking():
        async with Client(address) as client:
            return await question(client)

    return asyncio.run(asking())


async def being_played(client):
    return [match async for match in client.watchable()]


def test_a_server_gives_the_same_games(store_address, tmp_path):
    with ServerProcess(tmp_path, store_address) as server:
        result = run_arena("random", "greedy", games=11, seed=1, jobs=2, server=server.address)
    expected = in_process("random", "greedy", games=11)
    assert (result.games, result.wins, result.digest) == (11, expected.wins, expected.digest)
    assert result.standings[0].as_dealer == expected.standings[0].as_dealer


@pytest.mark.slow
@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_and_still_does_when_it_is_killed_with_a_hundred_games_going(store, tmp_path):
    settings = {"games": 121, "rules": SHORT}
    with (
        RedisProcess(tmp_path / "redis", durable=True) as redis,
        ServerProcess(tmp_path, redis.url if store == "redis" else None) as server,
        ThreadPoolExecutor(1) as thread,
    ):

        def kill_when_full():
            wait_until(lambda: len(ask(server.address, being_played)) == 100)
            server.kill()
            server.start()
            return len(ask(server.address, being_played))

        killing = thread.submit(kill_when_full)
        result = run_arena("random", "random", seed=1, server=server.address, **settings)
    assert killing.result() > 0
    assert result.digest == in_process("random", "random", **settings).digest


@pytest.mark.slow
def test_forfeits_and_muggins_are_the_same_too_and_a_server_can_be_used_again(
    server_address, tmp_path
):
    bot = write_bot(tmp_path / "bot.py", discard="assert view.deal_number != 2 or view.is_dealer")
    settings = {"games": 4, "rules": Rules(61, Counting.MUGGINS)}
    expected = in_process(bot, "random", **settings)
    assert len(expected.faults) == 2
    for jobs in (1, 4):
        result = run_arena(bot, "random", seed=1, jobs=jobs, server=server_address, **settings)
        assert (result.digest, result.faults) == (expected.digest, expected.faults)


@pytest.mark.slow
def test_a_bot_that_hangs_in_one_game_loses_no_other(server_address, tmp_path):
    before = f"if 'play' in prompt and not os.path.exists(flag): open(flag, 'w'); exec({HANG!r})"
    before = f"flag = {str(tmp_path / 'hung')!r}\n    {before}"
    program = write_program(tmp_path / "program.py", before=before)
    result = run_arena(program, "random", games=4, jobs=1, move_time=4, server=server_address)
    assert [fault.reason.splitlines()[0] for fault in result.faults] == [
        "It gave no answer in 4 s."
    ]


def test_a_bot_that_is_online_plays_as_it_does_in_process(server_address, tmp_path):
    bot = write_bot(
        tmp_path / "bot.py",
        play="return self.random.choice(view.playable) if self.on else None",
        more="def __init__(self, on=False): self.on = on",
    )
    with online(f"{bot},on=true", "Ana", server_address, tmp_path):
        result = run_arena("@ana", "random", games=5, seed=1, jobs=1, server=server_address)
    assert result.faults == ()
    assert result.digest == in_process(f"{bot},on=true", "random", games=5).digest
    assert result.standings[0].mean_decision_ms is None


@pytest.mark.slow
def test_so_does_a_program(server_address, tmp_path):
    with online(write_program(tmp_path / "program.py"), "Ivo", server_address, tmp_path):
        result = run_arena("random", "@Ivo", games=5, seed=1, jobs=1, server=server_address)
    assert result.digest == in_process("random", EXAMPLES / "lowball.py", games=5).digest


@pytest.mark.slow
def test_a_test_that_stops_early_leaves_no_game_standing(server_address):
    settings = {"sprt": Sprt(0, 300), "rules": SHORT}
    result = run_arena("@greedy", "random", seed=1, jobs=1, server=server_address, **settings)
    assert result.digest == in_process("greedy", "random", **settings).digest
    assert ask(server_address, being_played) == []


def test_a_name_that_nobody_has(server_address):
    with pytest.raises(ArenaError, match=f"Nobody at {server_address} is called ghost"):
        run_arena("random", "@ghost", jobs=1, server=server_address)


@pytest.mark.slow
def test_a_bot_that_has_gone_offline_is_left_no_invitations(server_address):
    player = ask(server_address, lambda client: client.sign_up("Sleepy", is_bot=True))
    with pytest.raises(ArenaError, match=r"@Sleepy has not answered for 2\.5 s"):
        run_arena("random", "@Sleepy", games=4, jobs=1, move_time=0.5, server=server_address)

    async def invitations(client):
        return [match async for match in client.unfinished(player.id)]

    assert ask(server_address, invitations) == []


def test_no_server():
    with pytest.raises(ArenaError, match="No server answers"):
        run_arena("random", "greedy", jobs=1, server=f"127.0.0.1:{free_port()}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "twin"),
    [("node lowball.mjs", EXAMPLES / "lowball.py"), ("perl greedy.pl", "greedy")],
)
def test_another_language_plays_in_the_arena_and_online(command, twin, server_address, tmp_path):
    language, file = command.split()
    bot = f"cmd:{language} '{EXAMPLES / file}'"
    expected = in_process(twin, "steady", games=20).digest
    assert in_process(bot, "steady", games=20).digest == expected
    with online(bot, language, server_address, tmp_path):
        result = run_arena(f"@{language}", "steady", games=20, seed=1, server=server_address)
    assert result.digest == expected
