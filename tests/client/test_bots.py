import asyncio
from contextlib import aclosing

import pytest

from pegboard.bots import BotError, Greedy, RandomBot
from pegboard.client import run_bot
from pegboard.engine import Ending, MatchOptions, Rules
from tests.server.wire import SECOND

SHORT = MatchOptions(Rules(61))


class Cheat(Greedy):
    def play(self, view):
        return view.starter


class Broken(Greedy):
    def __init__(self):
        raise OSError("no weights")


async def endings(client, bot, count, **how):
    async with client.play() as session, aclosing(run_bot(session, bot, **how)) as ended:
        return [await anext(ended) for _ in range(count)]


async def test_two_bots_play_matches_at_once_and_the_same_seed_gives_the_same_game(ana, cedo):
    sent = [(await ana.challenge("Čedo", SHORT, seed=seed)).match_id for seed in "778"]
    hers, _ = await asyncio.gather(*[endings(bot, RandomBot, 3) for bot in (ana, cedo)])
    views = {update.match_id: update.view for update in hers}
    assert views[sent[0]] == views[sent[1]] != views[sent[2]]
    assert {update.result.ending for update in hers} == {Ending.PEGGED_OUT}


async def test_an_illegal_card_names_the_file_the_position_and_the_rule_and_resigns(ana):
    sent = await ana.challenge("greedy")
    says = r"test_bots.py, line \d+: Cheat.play returned .* is not in your hand.*\nPosition: game 1"
    with pytest.raises(BotError, match=says):
        await endings(ana, Cheat, 1)
    result = (await ana.get_match(sent.match_id)).result
    assert (result.winner, result.ending) == (SECOND, Ending.RESIGNED)


async def test_with_somebody_to_hear_its_errors_a_bot_plays_on(ana):
    errors = []
    await ana.challenge("greedy", MatchOptions(games=3))
    (ended,) = await endings(ana, Cheat, 1, on_error=errors.append)
    assert (ended.result.wins, [type(error) for error in errors]) == ((0, 2), [BotError] * 2)


async def test_a_bot_that_cannot_be_made_declines(ana):
    sent = await ana.challenge("greedy")
    with pytest.raises(BotError, match="raised OSError: no weights"):
        await endings(ana, Broken, 1)
    assert (await ana.get_match(sent.match_id)).result.ending is Ending.DECLINED
