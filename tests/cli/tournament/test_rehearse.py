from collections import Counter, defaultdict

import pytest


def check_recount(report, target=121):
    totals = defaultdict(Counter)
    for game in report["results"]:
        if len(game["players"]) == 1:
            totals[game["players"][0]].update(game_points=2, wins=1, spread=10)
            continue
        (lost_on, loser), (_, winner) = sorted(zip(game["scores"], game["players"], strict=True))
        spread = target - lost_on
        if winner != game["extra_for"]:
            totals[winner].update(game_points=2 + (spread > 30), wins=1, spread=spread)
        if loser != game["extra_for"]:
            totals[loser].update(spread=-spread)
    keys = ("game_points", "wins", "spread")
    for line in report["standings"]:
        assert [line[key] for key in keys] == [totals[line["name"]][key] for key in keys]
    return [[line[key] for key in keys] for line in report["standings"]]


def test_a_club_night_on_a_private_server(user):
    report = user.json("tournament", "rehearse", "--preset", "club-night", "--players", "3")
    assert [line["wins"] + line["losses"] for line in report["standings"]] == [9, 9, 9]
    lines = check_recount(report)
    assert (len(lines), lines) == (3, sorted(lines, reverse=True))


@pytest.mark.parametrize(
    ("settings", "results", "has_playoff"),
    [
        ("--preset open --set rounds=2 --set best_of=1 --set over_the_board=yes", 3, True),
        ("--preset bot-league --set games_per_pairing=2 --set duplicate=yes", 6, False),
        ("--set format=knockout --set best_of=1 --set entry=roster --set rated=yes", 2, False),
        (
            "--set rounds=2 --set odd_field=play-afterwards --set director_starts_rounds=on",
            3,
            False,
        ),
    ],
)
def test_any_format_again_and_again_on_one_server(organiser, settings, results, has_playoff):
    report = organiser.json(f"rehearse --players 3 --set target=61 {settings}")
    assert (len(report["results"]), bool(report["playoff"])) == (results, has_playoff)
    check_recount(report, target=61)
