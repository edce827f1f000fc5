"""`replay` and `verify` on files."""

import json

from pegboard.engine.record import parse_records
from tests.processes import REPOSITORY

FILE = REPOSITORY / "docs" / "examples" / "whole-game.crib"
RECORD = FILE.read_text(encoding="utf-8")


def test_replay_tells_the_game_with_every_card(user):
    said = user.run("replay", FILE).stdout
    assert "Ana   is dealt A♥ 3♥ 4♥ 5♠ 7♠ 9♦" in said
    assert "Čedo  plays  A♣  24  +2 a pair for two" in said
    assert said.endswith("Čedo wins, 61-42.\n")


def test_replay_in_json_has_events_that_add_up_to_the_result(user):
    (game,) = user.json("replay", FILE)["games"]
    anas = [e["points"] for e in game["events"] if e["event"] == "scored" and e["seat"] == 0]
    assert sum(anas) == 42
    assert game["result"]["scores"] == [42, 61]


def test_replay_writes_the_record_out_but_over_no_other_file(user, tmp_path):
    copy = tmp_path / "copy.crib"
    user.run("replay", "-", "--output", copy, typing=RECORD, PYTHONIOENCODING="ascii")
    assert "exists already" in user.refused("replay", FILE, "--output", copy)
    assert parse_records(copy.read_bytes()) == parse_records(RECORD)


def test_replay_picks_one_game_from_a_file_of_many(user):
    typing = "\n".join([RECORD, RECORD.replace("An example", "The second")])
    (game,) = user.json("replay", "-", "--game", "2", typing=typing)["games"]
    assert game["tags"]["Event"] == "The second"
    assert "There is no game 2" in user.refused("replay", FILE, "--game", "2")


def test_names_and_tags_stay_text(user):
    record = RECORD.replace('"Ana"', '"[red]:smile:[/]"').replace("An example", "a\x1b[2Jb")
    said = user.run("replay", "-", typing=record).stdout
    assert "[red]:smile:[/] against Čedo" in said
    assert "Event: a?[2Jb" in said
    assert "\x1b" not in said


def test_verify_passes_a_true_record(user):
    assert user.json("verify", FILE)["games"][0]["deals_checked"] is True


def test_verify_judges_each_game_and_fails_if_any_is_wrong(user):
    miscounted = RECORD.replace("pone 5, dealer 4, crib 7", "pone 6, dealer 4, crib 7")
    other_secret = RECORD.replace('[Secret "7a', '[Secret "7b')
    no_secret = "\n".join(line for line in RECORD.splitlines() if "Secret" not in line)
    typing = "\n".join([miscounted, other_secret, no_secret])
    done = user.run("verify", "-", "--json", typing=typing, status=1)
    verdicts = [(game["ok"], game["deals_checked"]) for game in json.loads(done.stdout)["games"]]
    assert verdicts == [(False, False), (False, False), (True, False)]
    assert "Game 1: The input, line 21:" in done.stderr


def test_what_is_not_a_record_is_named(user, tmp_path):
    assert "There is no file nowhere.crib" in user.refused("replay", "nowhere.crib")
    assert str(tmp_path) in user.refused("verify", tmp_path)
    assert "The input, line 1:" in user.refused("verify", "-", typing="Dear diary")
