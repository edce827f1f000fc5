"""Playing through a pipe."""

import json
import re
import signal

import pytest

from tests.cli.kit import FIRST_CARDS
from tests.processes import ServerProcess, free_port

CHECKED = "Deals checked"


def test_a_newcomer_is_seated_at_once_and_can_leave_come_back_and_look_back(user):
    left = user.run("play", typing="1 2\n").stdout
    assert left.startswith("newcomer against steady: to 121.")
    assert "The match is saved" in left
    laid_away = re.search("newcomer  lays away .*", left)[0]

    resumed = user.run("play", typing=FIRST_CARDS).stdout
    assert resumed.startswith("Picking up where you left off.")
    assert laid_away in resumed
    assert CHECKED in resumed
    assert "\x1b" not in resumed
    assert max(map(len, resumed.splitlines()[:-1])) <= 80

    result = re.search(r"\w+ wins, 121-\d+\.", resumed)[0]
    match_id = re.search(r"replay (\w+)", resumed)[1]
    assert result in user.run("verify", match_id).stdout
    assert not (user.home / "server.sqlite").exists()


def test_a_resumed_game_is_checked_against_what_was_promised_before(new_user, server_address):
    user = new_user(server_address, "Wary")
    user.run("play")
    (file,) = user.home.glob("servers/*/*/pledges/*.json")
    saved = json.loads(file.read_text())
    saved["pledged"]["its commitment"] = "00"
    file.write_text(json.dumps(saved))
    said = " ".join(user.run("play", typing="resign\n", status=1).stdout.split())
    assert "the server changed its commitment" in said
    assert CHECKED not in said


def test_muggins_in_croatian_and_in_ascii(new_user, server_address):
    user = new_user(server_address, "Đuro 李")
    words = ("play", "steady", "--counting", "muggins", "--to", "61", "--language", "hr")
    said = user.run(*words, "--seed", "1", typing=FIRST_CARDS, PYTHONIOENCODING="ascii").stdout
    assert said.isascii()
    assert said.index("ima zadano sjeme") < said.index("1. dijeljenje")
    assert "Duro ??  prijavljuje 1" in said
    assert "steady   zove otimanje" in said
    assert "pokazuje stih" in said
    assert "steady pobjeduje, 61-" in said


def test_resigning_a_game_then_the_match_and_a_rematch_keep_one_tally(new_user, server_address):
    user = new_user(server_address, "Quitter")
    typing = "help\nresign\nresign match\ny\nresign match\nn\n"
    said = user.run("play", "greedy", "--best-of", "5", typing=typing).stdout
    assert "give up the match" in said
    assert re.findall(r"Games so far: Quitter 0, greedy (\d)", said) == ["1", "3"]
    assert "greedy wins the match, 2-0." in said


def test_two_friends_play_by_code_while_a_third_watches(new_user, server_address):
    ana = (hers := new_user(server_address, "Ana")).start("play", "--invite", "--to", "61")
    command = ana.expect(r"pegboard (join \w+ --server \S+)\n")[1]
    bo = new_user(name="[b]Bo").start(*command.split())
    bo.expect("Lay away")

    onlooker = new_user(server_address)
    assert ["Ana", "[b]Bo"] not in [m["players"] for m in onlooker.json("lobby")["watchable"]]
    (match,) = hers.json("matches")["unfinished"]  # a friend's game takes its link
    watching = onlooker.start("watch", match["id"])
    watching.expect("Deal 1")
    ana.type(FIRST_CARDS)
    bo.type(FIRST_CARDS)
    # A pipe holds only so much, so each must be read for either to go on.
    while ana.process.poll() is None or bo.process.poll() is None:
        for running in (ana, bo, watching):
            running.glance()

    assert [running.finish() for running in (ana, bo, watching)] == [0, 0, 0]
    result = re.search(r"\S+ wins, 61-\d+\.", ana.text)[0]
    assert result in bo.text
    assert result in watching.text
    assert set(re.findall("lays away (.*)", watching.text)) == {"two cards"}
    assert match["id"] in onlooker.run("matches", "ana").stdout


@pytest.mark.parametrize(("way", "how"), [("--open", signal.SIGINT), ("--quick", signal.SIGHUP)])
def test_leaving_the_lobby_withdraws_the_invitation(new_user, server_address, way, how):
    user = new_user(server_address, f"Waiter{way}")
    waiting = user.start("play", way)
    waiting.expect("Waiting for an opponent")
    assert len(user.json("lobby")["open"]) == 1
    assert waiting.stop(how) != 0
    assert "Your invitation is withdrawn." in waiting.text
    assert user.json("lobby")["open"] == []


def test_a_lost_connection_is_announced_and_the_game_goes_on(new_user, tmp_path):
    with ServerProcess(tmp_path) as server:
        playing = new_user(server.address).start("play")
        playing.expect("Lay away")
        server.kill()
        playing.expect("The connection is lost")
        playing.type("1 2")
        server.start()
        playing.expect("The connection is back")
        playing.expect("turns up")
        assert playing.stop() == 130
    assert "The match is saved" in playing.text


def test_a_seat_that_cannot_be_had_is_explained(new_user, server_address):
    user = new_user(server_address, "Lost")
    assert "The house bots are random, greedy" in user.refused("play", "QQQQQQ")
    assert 'No invitation has the code "qqq-qqq"' in user.refused("join", "qqq-qqq")
    assert "Choose one of" in user.refused("play", "steady", "--open")
    assert "name it with --server" in new_user().refused("play", "--invite")
    assert "No server answers" in user.refused("play", "--server", f"127.0.0.1:{free_port()}")
