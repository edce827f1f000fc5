"""Playing at a real pseudo-terminal."""

import re
import subprocess
import time

import pytest

from tests.cli.kit import PATIENCE
from tests.processes import ServerProcess, program

COLOUR = re.compile(rb"\x1b\[(\d+;)*[39]\d(;\d+)*m")
CLEAR_BELOW = b"\x1b[J"
ANY_QUESTION = r"(Your lead|Your play|You can play only|Press Enter).*\n> "


def test_the_show_stays_until_it_has_been_read(new_user, server_address):
    playing = new_user(server_address, "Reader").start("play", terminal=True)
    playing.answer("Lay away", "7 8")
    playing.answer("There is no card number 7", "5 6")
    while playing.expect(ANY_QUESTION)[1] != "Press Enter":
        playing.type("1")
    assert "shows the crib" in playing.text
    assert "Deal 2" not in playing.text
    playing.type("")
    playing.expect("Deal 2")
    assert COLOUR.search(playing.raw)
    assert playing.stop() == 130
    assert re.search(r"pegboard play --name Reader --server \S+\n", playing.text)


def test_a_resignation_interrupts_the_question_and_a_rematch_can_be_turned_down(
    new_user, server_address
):
    guest, host = new_user(server_address, "Guest"), new_user(server_address, "Host")
    guest.run("play", "random")  # signed up, and with a game that matters less than a person
    hosting = host.start("play", "guest", "--seed", "known", terminal=True)
    hosting.expect("Waiting for Guest to sit down")
    invited = guest.start("play", terminal=True, NO_COLOR="1")
    invited.answer("whoever made it can know every card.*Do you accept", "y")
    invited.expect("Lay away")

    hosting.answer("Lay away", "1 2")
    hosting.answer("Waiting for Guest", "resign")
    invited.expect("Host resigns. Guest wins")
    hosting.answer("A rematch", "y")
    invited.answer("Host offers a rematch", "n")
    hosting.expect("Guest declined the invitation")
    assert (invited.finish(), hosting.finish()) == (0, 0)
    assert not COLOUR.search(invited.raw)


def test_the_clock_counts_down_while_the_player_thinks(new_user, server_address):
    playing = new_user(server_address, "Timed").start("play", "--clock", "9m", terminal=True)
    first = playing.expect(r"\[(\d:\d\d)\] +> ")[1]
    assert playing.expect(rf"\[(?!{first})(\d:\d\d)\]")[1] < first


def test_the_clock_is_hidden_while_the_server_is_away(new_user, tmp_path):
    with ServerProcess(tmp_path) as server:
        playing = new_user(server.address, "Cut off").start("play", "--clock", "9m", terminal=True)
        playing.expect(r"\[\d:\d\d\] +> ")
        server.kill()
        assert playing.expect(r"(?s)connection is lost.*?\n([^\n]*)> ")[1] == ""
        server.start()
        playing.expect(r"\[\d:\d\d\] +> ")


def test_leaving_while_a_move_waits_for_the_connection_says_so(new_user, tmp_path):
    with ServerProcess(tmp_path) as server:
        playing = new_user(server.address, "Unsent").start("play", terminal=True)
        playing.expect("(?s)Lay away.*?> ")
        server.kill()
        playing.answer("connection is lost", "5 6")
        printed, give_up_at = len(playing.raw), time.monotonic() + PATIENCE
        while CLEAR_BELOW not in playing.raw[printed:]:  # The question goes once it is answered.
            assert time.monotonic() < give_up_at
            playing.glance()
        playing.stop()
        assert "has not confirmed your last move" in playing.text


def test_a_line_typed_before_its_question_makes_no_move(new_user, server_address):
    playing = new_user(server_address, "Hasty").start("play", "--seed", "7", terminal=True)
    playing.answer("Lay away", "5 6\n1")
    playing.answer("Your (lead|play)", "resign")
    playing.expect("Hasty resigns")
    assert not re.search("Hasty +plays", playing.text)


def test_a_timeout_is_seen_without_a_key_being_pressed(new_user, server_address):
    playing = new_user(server_address, "Slow").start("play", "--clock", "1s", terminal=True)
    playing.expect("Slow +runs out of time")
    playing.expect("steady wins on time")


@pytest.mark.slow
def test_a_whole_game_at_80_by_24_always_shows_one_board_and_the_whole_show(user, tmp_path):
    def tmux(*words):
        command = [program("tmux"), "-u", "-f", "/dev/null", "-S", tmp_path / "tmux", *words]
        return subprocess.check_output(command, env=user.environment(), encoding="utf-8")

    def next_screen(last):
        give_up_at = time.monotonic() + PATIENCE
        while (screen := tmux("capture-pane", "-p").rstrip()) == last or screen[-2:] != "\n>":
            assert time.monotonic() < give_up_at, screen
            time.sleep(0.02)
        return screen

    tmux("new-session", "-d", "-x", "80", "-y", "24", program("pegboard"), "play", "--seed", "7")
    try:
        screen, shows = "", 0
        while "A rematch?" not in (screen := next_screen(screen)):
            assert screen.count(") 121") == 1, screen
            if "Press Enter" in screen:
                assert screen.count("shows the") == 3, screen
                shows += 1
            keys = "" if "Press Enter" in screen else "5 6" if "Lay away" in screen else "1"
            tmux("send-keys", keys, "Enter")
        assert shows >= 4
        assert "(●) 121" in screen
    finally:
        tmux("kill-server")
