"""`play`, `join` and `bot` in a tournament."""

import asyncio
import json
import time
from unittest.mock import patch

import pytest

from pegboard.cli.play.feed import MatchFeed
from pegboard.cli.words import catalogue
from pegboard.client import Client
from pegboard.engine import Ready
from tests.cli.kit import FIRST_CARDS
from tests.server.kit import update_where

pytestmark = pytest.mark.slow


def test_a_player_who_leaves_the_server_out_is_told_so(organiser, new_user, server_address):
    organiser("create")
    player = new_user()
    player.run("sign-in", organiser.json("add Ana")["code"], "--server", server_address)
    assert f"pegboard play --server {server_address}" in player.run("play", typing="").stdout


def test_a_script_joins_by_entry_code_and_plays_every_round(organiser, new_user, server_address):
    code = organiser.json("create Monday --set rounds=2 --set target=61")["entry_code"]
    organiser("add random --player")
    player = new_user(server_address, "Follower").start("join", code.lower())
    player.type(FIRST_CARDS)
    player.expect("Waiting for Monday to start")
    organiser("start")
    for round_number in (1, 2):
        terms = "Follower against random: to 61, 3 for a skunk."
        player.expect(f"Monday: round {round_number}, table 1\n{terms}\n")
    player.expect(r"(?s)Monday has finished.*Place\s+\d\s+of\s+2")
    assert player.finish() == 0
    assert "rematch" not in player.text
    assert "[10:00]" not in player.text


@pytest.mark.parametrize("language", ["en", "hr"])
def test_a_person_sees_a_pause_and_a_game_called_off(organiser, new_user, server_address, language):
    def words(key):
        return catalogue(language)[key][:25]

    organiser("create --set wait_seconds=280 --set director_starts_rounds=yes")
    code = organiser.json(f"add 'Ana {language}'")["code"]
    organiser("add random --player")
    organiser("start")
    user = new_user(server_address)
    assert "`pegboard sign-in`" in user.refused("join", code)
    user.run("sign-in", code)
    ana = user.start("play", "--language", language, terminal=True)
    ana.expect("random")
    organiser("start")
    ana.expect(r"\[4:\d\d\] +> ")

    organiser("pause")
    ana.expect(f"(?s){words('news.paused')}.*?\n> ")
    ana.type("1 2")
    ana.expect(catalogue(language)["story.lays_away"])
    organiser("resume")
    ana.expect(words("news.resumed"))
    organiser("forfeit random")
    ana.expect(f"(?s){words('result.called_off')}.*\\+10")
    ana.type("quit")
    ana.expect(words("tournament.left"))
    assert ana.finish() == 0

    organiser("new-code ana")
    assert "has been replaced" in user.refused("play")


def test_a_long_clock_shows_only_when_it_runs_low(organiser, server_address):
    async def shown_after(seconds):
        async with Client(server_address) as client:
            await client.sign_in(code)
            async with client.play() as session:
                update = await update_where(session, lambda update: update.prompt)
                if not update.view:
                    await session.act(update, Ready())
                    update = await update_where(session, lambda update: update.view)
        feed = MatchFeed(update)
        with patch("time.monotonic", return_value=time.monotonic() + seconds):
            return feed.shown_deadline(update.seat) is not None

    organiser("create")
    code = organiser.json("add Slow")["code"]
    organiser("add random --player")
    organiser("start")
    assert [asyncio.run(shown_after(seconds)) for seconds in (0, 500)] == [False, True]


def test_bots_register_or_sign_in_and_stop_at_the_end(organiser, new_user, server_address):
    settings = "--set games_per_pairing=3 --set target=61 --set wait_seconds=600"
    entry_code = organiser.json(f"create League --preset bot-league {settings}")["entry_code"]
    code = organiser.json("add Pupil")["code"]
    owner = new_user(server_address)
    bots = [
        owner.start("bot", "random", "--tournament", entry_code, *how)
        for how in (["--sign-in-code", code, "--json"], ["--name", "Rival"])
    ]
    for bot in bots:
        bot.expect("It is in League")
    organiser("start")
    assert [bot.finish() for bot in bots] == [0, 0]
    results = [json.loads(line) for line in bots[0].text.splitlines() if line.startswith("{")]
    wins = {line["name"]: line["wins"] for line in organiser.json("standings")["standings"]}
    assert (len(results), wins["Pupil"]) == (3, sum(each["outcome"] == "won" for each in results))
    assert bots[1].text.count("round 1, table 1:") == 3


def test_a_bot_stays_online_when_its_game_is_called_off(organiser, new_user, server_address):
    entry_code = organiser.json("create --set rounds=1")["entry_code"]
    user = new_user(server_address, "Thinker")
    bot = user.start("bot", "random", "--name", "Patient", "--tournament", entry_code)
    bot.expect("It is in")
    thinker = user.start("join", entry_code, terminal=True)
    thinker.expect("Waiting for")
    organiser("start")
    thinker.expect("Lay away")
    organiser("finish")
    bot.expect("has been called off")
    assert (bot.finish(), thinker.finish()) == (0, 0)
