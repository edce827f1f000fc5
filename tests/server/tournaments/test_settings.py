import pytest

from pegboard.v1 import tournament_pb2 as pb
from tests.processes import REPOSITORY
from tests.server.kit import refusal


async def settings_from(director, *how, **toml):
    return (await director.tournaments.create(*how, **toml)).tournament.settings


async def test_one_word_is_enough(director):
    night = await settings_from(director, "Club night")
    assert (night.format, night.rounds, night.per_move_seconds) == (pb.FORMAT_QUALIFYING, 9, 0)
    assert (await settings_from(director, "open")).playoff
    league = await settings_from(director, "bot-league")
    assert (league.format, league.games_per_pairing) == (pb.FORMAT_ROUND_ROBIN, 100)
    assert (
        "club-night, grass-roots, open, bot-league"
        in (await refusal(settings_from(director, "x"))).message
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_file_overrides_its_preset_and_a_request_overrides_both(director, encoding):
    toml = 'preset = "open"\r\nname = "Božić"\r\nFormat = "Swiss"\r\nbest-of = 5\r\nrounds = 3'
    given = pb.TournamentSettings(rounds=4)
    made = await settings_from(director, "", given, toml=toml.encode(encoding))
    assert (made.playoff, made.name, made.best_of, made.rounds) == (True, "Božić", 5, 4)
    assert made.format == pb.FORMAT_SWISS


async def test_a_file_from_a_word_processor_is_read_as_it_was_meant(director):
    toml = 'name\N{NO-BREAK SPACE}= “Final”\rrounds = "7"\rseason = 2026'
    made = await settings_from(director, toml=toml.encode())
    assert (made.name, made.rounds, made.season) == ("Final", 7, "2026")


async def test_so_is_one_copied_with_its_code_fence(director):
    assert (await settings_from(director, toml=b"```toml\r\nrounds = 7\r\n```\r\n")).rounds == 7


async def test_a_mistake_in_a_file_is_named(director):
    for toml, sentence in {
        "round = 9": "Did you mean rounds?",
        "games = 9": "Did you mean games_per_pairing?",
        'rounds = "nine"': "rounds is a whole number",
        "rounds = 0": "rounds is from 1 to 50",
        "wait_seconds = nan": "wait_seconds is from 1",
        'format = "ladder"': "one of qualifying, swiss",
        "best_of = 4": "Choose an odd number",
        "name = Tuesday": "line 1",
        "duplicate = true": "need for_bots",
        "target = 100": "121",
        f"rounds = 0x{'f' * 4000}": "Line 1 of the settings file is over 500 characters",
        f"rounds = 0x{'f' * 400}": "rounds is from 1 to 50",
        f"\n{'a.' * 4000}a = 1": "Line 2 of the settings file is over 500 characters",
        "# a remark\n" * 2000: "over 16 KB",
    }.items():
        refused = await refusal(settings_from(director, toml=toml.encode()))
        assert (refused.reason, sentence in refused.message) == ("BAD_SETTINGS", True), refused


async def test_the_examples_work(director):
    for name in ("club-night", "class-league"):
        toml = (REPOSITORY / "examples" / f"{name}.toml").read_bytes()
        state = await director.tournaments.create(toml=toml)
        assert state.tournament.settings.for_bots == (name == "class-league")
    roster = (REPOSITORY / "examples" / "roster.csv").read_bytes()
    event = (await director.tournaments.create()).tournament.id
    assert len((await director.tournaments.import_roster(event, roster)).entered) == 13
