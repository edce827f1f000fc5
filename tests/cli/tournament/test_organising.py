import json
import subprocess
from pathlib import Path

import pytest

from tests.processes import ServerProcess, WebServerProcess, program

pytestmark = pytest.mark.slow


def points(organiser):
    lines = organiser.json("standings")["standings"]
    return {line["name"].split()[0]: (line["game_points"], line["spread"]) for line in lines}


def test_with_no_server_it_says_what_to_do_and_then_remembers_it(new_typist, server_address):
    newcomer = new_typist()
    assert "`pegboard-server --host 0.0.0.0`" in newcomer.refused("create")
    created = newcomer(f"create Friday --server {server_address} --set rounds=5")
    assert "5 rounds of qualifying" in created
    assert "pegboard tournament import ROSTER.csv pegboard" in created
    assert "Their sign-in code is" in newcomer("add Ana")
    assert "It takes two" in newcomer.refused("start")


def test_both_ports_have_the_same_current_tournament(new_typist, tmp_path):
    organiser = new_typist()
    with WebServerProcess(tmp_path, None) as server:
        organiser(f"create Monday --server {server.url}")
        organiser(f"create Friday --server {server.address}")
        assert "Friday" in organiser(f"show --server {server.url}")


def test_entrants_go_by_enough_of_their_names(evening):
    for typed, name in {"ANA": "Ana Horvat", "cedo": "Čedo Babić", "'kos b'": "Bo Kos"}.items():
        assert evening.json(f"scorecard {typed}")["name"] == name
    assert "could be Anamarija Kos or Bo Kos" in evening.refused("scorecard kos")
    assert "Did you mean Ana Horvat?" in evening.refused("withdraw Horvath")


def test_a_score_goes_by_table_or_by_the_player_named(evening):
    assert "Round 1, table 1: Čedo Babić beat Ana Horvat 121-90." in evening("result cedo 121-90")
    assert "correct 1 SCORE --round 1" in evening.refused("result 1 121-90")
    assert "has no table 3" in evening.refused("result 3 121-90")
    assert "is not a score" in evening.refused("result 2 121")
    assert "The winner has exactly 121" in evening.refused("result 2 112-97")
    assert "Round 2 of 9 Table" in evening("result 2 97:121")
    assert points(evening) == {
        "Čedo": (3, 31),
        "Bo": (2, 24),
        "Anamarija": (0, -24),
        "Ana": (0, -31),
    }


def test_names_and_scores_need_no_quotes(evening):
    assert "Entered Ivo Late." in evening("add Ivo Late")
    assert "Ivo Late has left." in evening("withdraw ivo late")
    assert "Bo Kos beat Anamarija Kos 121-97." in evening("result bo kos 121 97")
    assert "Anamarija Kos beat Bo Kos 121-97." in evening("correct 2 121 - 97")
    assert "That was its result already." in evening("correct bo kos 97-121")
    assert "no result yet" in evening("correct bo kos none")
    assert "Give a table or a name" in evening.refused("result 121-97")
    assert "Created Friday night," in evening("create Friday night --over-the-board")


def test_a_script_is_told_when_it_has_overruled_a_report(evening, new_typist, server_address):
    ana = new_typist(server_address)
    ana(f"sign-in {evening.json('codes')['codes'][0]['code']}")
    ana("report 121 90")
    told = " ".join(evening("result cedo 121-90").split())
    assert "Ana Horvat reported Ana Horvat 121, Čedo Babić 90. This discards that report." in told


def test_a_known_member_number_with_a_strangers_name_needs_an_answer(organiser):
    organiser("create")
    toms = organiser.json("add Tom Walsh --member-number 12")["code"]
    assert 'add --same "Mei" or --different' in organiser.refused("add Mei --member-number 12")
    assert organiser.json("add Mei --member-number 12 --different Mei")["code"] != toms

    organiser("create")
    Path("club.csv").write_text("Name,Member number\nBig T,12\n")
    assert '--same "Big T=Tom Walsh" or --different "Big T"' in organiser.refused("import club.csv")
    organiser("import club.csv --same 'Big T'")
    assert organiser.json("codes")["codes"] == [{"name": "Big T", "code": toms}]


def test_an_evening_with_some_tables_online(organiser, new_user, server_address):
    for line in ("create", "add Ana", "add Bo", "add Cy", "add Di", "over-the-board cy", "start"):
        organiser(line)
    organiser("pair-again ana bo cy di")
    assert "Ana Bo online, waiting for both" in organiser("pairings")
    ana = new_user(server_address)
    ana.run("sign-in", organiser.json("codes")["codes"][0]["code"])
    ana.start("play").expect("Waiting for Bo")
    assert "Ana Bo online, waiting for Bo" in organiser("pairings")

    asked = organiser.user.run("tournament", "results", typing="121-97\n121-97\n").stdout
    assert "Cy beat Di 121-97." in asked
    assert "Entered 1 result." in asked
    assert "Every table that is left is online" in organiser.refused("results")
    assert "Ana beat Bo 121-3. Their online game is called off." in organiser("result 1 121-3")


def test_a_whole_round_and_then_a_correction(evening):
    assert "has 2 tables, and you gave 1 score" in evening.refused("results 121-97")
    evening("results - 121-97")
    evening("results 121-100 -")
    for again in ("results 121-100 -", "result bo 97-121"):
        assert "add --round 2" in evening.refused(again)
    corrected = evening("correct ana 100-121")
    assert "Čedo Babić beat Ana Horvat 121-100. It was: Ana Horvat beat" in corrected
    assert "No pairing already made depends on it." in corrected
    evening("correct 2 50-95 --resigned bo")
    assert points(evening)["Anamarija"] == (2, 26)
    assert "Corrected round 1, table 1" in evening.json("log")["acts"][-2]["description"]
    assert "Anamarija Kos won by resignation" in evening("pairings --round 1")


def test_results_asks_for_each_table_and_again_after_a_slip(evening):
    done = evening.user.run("tournament", "results", typing="121\n121 97\n\n")
    assert "is not a score" in done.stderr
    assert "Entered 1 result." in done.stdout
    assert "no result yet" in evening("correct 1 none")
    assert points(evening)["Ana"] == (0, 0)


def test_forfeits(evening):
    assert "Čedo Babić beat Ana Horvat by forfeit" in evening("forfeit ana")
    assert "add --round 1" in evening.refused("forfeit cedo")
    evening("forfeit bo --both --no-show")
    assert sorted(points(evening).values()) == [(0, -10)] * 3 + [(2, 10)]


def test_coming_late_and_leaving_early(evening):
    assert "pegboard tournament pair-again" in evening("add 'Ivo Late'")
    assert " sits out " in evening("pair-again ivo bo")
    assert "goes to Bo Kos by forfeit" in evening("withdraw ivo")
    assert "Ivo Late (left)" in evening("standings")
    evening("bring-back ivo")
    assert evening.json("show")["tournament"]["entrant_count"] == 5
    assert "To carry on after all" in evening("finish")
    assert "carries on" in evening("start")


def test_players_report_dispute_and_confirm(evening, new_typist, server_address):
    ana, cedo = new_typist(), new_typist()
    for player, slip in zip((ana, cedo), evening.json("codes")["codes"], strict=False):
        assert slip["name"] in player(f"sign-in {slip['code'].lower()} --server {server_address}")
    assert "has not reported" in ana.refused("confirm")
    assert "you reported Čedo Babić 121, Ana Horvat 90" in cedo("report 121-90")
    assert "But Čedo Babić reported Ana Horvat 90" in ana("report 91-121")
    assert "DISPUTED" in evening("pairings")
    assert "Čedo Babić beat Ana Horvat 121-91. You both agree." in cedo("confirm")
    assert "Only a director" in ana.refused("correct 1 121-0")

    evening("director 'ana horvat'")
    ana("pause")
    assert "pegboard tournament resume" in evening("show")
    code = evening.json("new-code cedo")["code"]
    assert "sign-in CODE" in cedo.refused("withdraw")
    cedo(f"sign-in {code}")
    assert "You have left" in cedo("withdraw")


def test_an_organiser_who_signs_in_to_play_still_directs_and_keeps_the_club(evening):
    slip = evening.json("codes")["codes"][0]
    evening("settings season=Winter")
    evening(f"sign-in {slip['code']}")
    evening("results 121-100 121-100")
    for line in ("create --season winter --over-the-board", "import club.csv", "start"):
        evening(line)
    assert evening.json("codes")["codes"][0] == slip
    assert {line["tournaments"] for line in evening.json("season")["standings"]} == {2}

    _, last_week = evening.json("list --mine")["tournaments"]
    assert f"results -t {last_week['id']}" in evening(f"pairings -t {last_week['id']}")
    evening(f"use {last_week['id']}")
    assert evening.json("pairings")["round"] == 2


def test_the_operator_restores_a_director(new_typist, tmp_path):
    with ServerProcess(tmp_path) as server:
        lost, operator, found = (new_typist(server.address) for _ in range(3))
        name = lost.json("create")["tournament"]["directors"][0]
        command = [program("pegboard-server"), "operator", "--store", server.store, "--json"]
        operator(f"sign-in {json.loads(subprocess.check_output(command))['code']}")
        operator(f"use {operator.json('list')['tournaments'][0]['id']}")
        found(f"sign-in {operator.json(f'new-code {name} --director')['code']}")
        assert "Entered Ana." in found("add Ana")


def test_settings_print_as_a_file_that_makes_the_same_again(organiser):
    assert "Did you mean rounds?" in organiser.refused("create --set round=3")
    assert "Did you mean games_per_pairing?" in organiser.refused("create --set games=4")
    assert "is one of qualifying, swiss" in organiser.refused("create --set format=ladder")
    organiser("create 'Čaj \"2\"' --preset open --set odd-field=play-afterwards")
    assert "playoff is false" in organiser("settings playoff=no wait_seconds=1.5")
    before = organiser.json("settings")
    Path("same.toml").write_text(organiser.user.run("tournament", "settings").stdout, "utf-8")
    assert organiser.json("create --file same.toml")["tournament"]["settings"] == before


def test_a_bracket(organiser):
    organiser("create --over-the-board --set format=knockout")
    assert "drawn at the start" in organiser("bracket")
    for line in ("add '[b]Ana'", "add Bo", "add Cy", "start", "result cy 121-0", "result 1 0-121"):
        organiser(line)
    shown = organiser("bracket")
    assert "(1) [b]Ana bye 1 (2) Bo (3) Cy 0-2 in games Round 2 (final)" in shown
    assert "Say which, with --game" in organiser.refused("correct cy 121-5")


def test_one_player_or_one_table_can_use_real_cards(organiser):
    for line in ("create", "add Ana", "add Bo", "start"):
        organiser(line)
    assert "over-the-board 1" in organiser("over-the-board ana")
    assert "is played with real cards" in organiser("over-the-board 1")
    assert organiser.json("pairings")["pairings"][0]["over_the_board"]


def test_an_export_never_overwrites_in_silence(evening):
    saved = Path(evening.json("export")["file"])
    assert saved.read_text("utf-8-sig").startswith("Place,Name")
    saved.write_text("mine")
    assert "exists already" in evening.refused("export")
    assert saved.read_text() == "mine"
    evening(f"export codes -o {saved} --replace")
    assert evening.json("codes")["codes"][0]["code"] in saved.read_text("utf-8")
    assert "no records" in evening.refused("export records")


def test_standings_can_be_followed_to_the_end(evening):
    evening("settings rounds=1")
    following = evening.user.start("tournament", "standings", "--follow")
    following.expect("0 of 2 tables in")
    evening("results 121-90 121-100")
    following.expect("Ana Horvat wins")
    assert following.finish() == 0
