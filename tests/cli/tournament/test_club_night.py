"""A club's weeks at the command line: rosters, paper cards, the season and a playoff."""

from pathlib import Path

NAMESAKES = "Name,Member number\nAna Horvat,101\nJohn Smith,106\nJohn Smith,107\nBo Kos,guest\n"


def test_a_paper_night_and_the_week_after(organiser):
    Path("club.csv").write_text(NAMESAKES, "utf-8")
    organiser("create Tuesday --preset grass-roots --season Winter")
    assert "new" in organiser("import club.csv --dry-run")
    for line in ("import club.csv", "anchor ana", "start", "export scorecards -o cards.html"):
        organiser(line)
    assert "John Smith (2)" in Path("cards.html").read_text("utf-8")
    assert "Ana Horvat" in organiser("schedule")

    assert "(member 106) or John Smith (2) (member 107)" in organiser.refused(
        "card john smith 6/3 -5"
    )
    assert "6 wins cannot give 11" in organiser.refused("card ana 11/6 +74")
    assert "Ana Horvat: 13/6 +74." in organiser("card ana 13/6 +74")
    assert "Bo Kos: 15/7 +30." in organiser("card bo +1 +1 +1 +1 +1 +1 +40 -8 -8")
    Path("cards.csv").write_text(
        "Name,Member number,Game points,Wins,Spread\nJohn Smith,107,6,3,-50\n", "utf-8"
    )
    organiser("import-cards cards.csv")
    assert "cross-check" in organiser("card smith 106 4/2 -55")
    assert "spreads add up to -1" in organiser("cross-check")
    assert "Bo Kos wins" in organiser("card smith 106 4/2 -54")

    rows = organiser.json("season")["standings"]
    assert [(row["name"], row["season_points"], row["member_place"]) for row in rows] == [
        *(("Bo Kos", 15, None), ("Ana Horvat", 13, 1)),
        *(("John Smith (2)", 0, 2), ("John Smith (1)", 0, 3)),
    ]
    organiser("club edit bo --status member --rename 'Bo Marić'")
    assert "1 Bo Marić 15" in organiser("season")
    organiser("create Next --preset grass-roots --season Winter")
    assert organiser.json("here ana marić")["entered"] == ["Ana Horvat", "Bo Marić"]
    assert "Which John Smith" in organiser.refused("add John Smith")
    organiser("add John Smith --same 'John Smith=107'")
    organiser("club merge 106 --into 107")
    assert len(organiser.json("club members")["members"]) == 3


def test_each_question_about_a_roster_names_the_flag_that_answers_it(organiser):
    organiser("create")
    Path("club.csv").write_bytes("When,Who\n18:02,Björn Berg\n18:05,Guests:\n".encode("cp1252"))
    line = "import club.csv"
    for shown, flags in [
        ("--encoding windows-1252 Björn Berg", "--encoding windows-1252"),
        ("--column 2=name", "--column 2=name --skip 1"),
        ("--skip 3", "--skip 3"),
    ]:
        assert shown in " ".join(organiser.refused(line).split())
        line += f" {flags}"
    assert organiser.json(line)["entered"] == ["Björn Berg"]


def test_a_spread_is_a_score_and_a_playoff_takes_games_won(evening):
    evening("settings rounds=1 playoff=true best_of=5")
    assert "Ana Horvat beat Čedo Babić 121-97" in evening("result ana +24")
    assert "Anamarija Kos beat Bo Kos 121-114" in evening("result bo -7")
    assert "Anamarija Kos beat Ana Horvat 3-1 in games" in evening("result anam 3-1")
    assert [each["name"] for each in evening.json("places")["final_places"]][:2] == [
        "Anamarija Kos",
        "Ana Horvat",
    ]
    assert "consolation is now the current tournament" in evening("consolation")
