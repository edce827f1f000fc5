"""A tournament's settings file."""

from dataclasses import asdict

from pegboard.cli.tournament.settings import settings_toml
from pegboard.engine import Seat
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.tournaments.commands.settings import read_settings
from pegboard.server.tournaments.settings import (
    PRESETS,
    Settings,
    from_json,
    to_json,
)
from pegboard.server.tournaments.views.messages import settings_message
from pegboard.v1.tournament_pb2 import TournamentSettings
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show, stretched
from tests.processes import REPOSITORY

WORDS = [
    *(f"\n{name} = " for name in ["preset", *asdict(Settings())]),
    *("true", "false", "nan", "inf", "0x", "1e3", "0.5", "-0.0", "2026-03-01", "[]", "{}", '"""'),
    *('"knockout"', '"muggins"', "\\u0000", "[a]", b"\xff\xfe", *ODD_TEXT),
]


def seeds():
    examples = [path.read_bytes() for path in (REPOSITORY / "examples").glob("*.toml")]
    return [*examples, *map(_written, PRESETS.values()), b"rounds = 0x9", b"a.b = 1"]


def check(data):
    for size in (400, 8000, 60_000):
        try:
            settings = _read(stretched(data, size))
        except Refusal as refusal:
            assert refusal.reason is Reason.BAD_SETTINGS
            check_is_fit_to_show(refusal.message().message)
        else:
            settings.game_options(Seat.FIRST)
            assert from_json(to_json(settings)) == settings
            assert _read(_written(settings)) == settings
            assert read_settings("", b"", settings_message(settings), now=0) == settings
        if stretched(data, size) == data:
            return


def _read(file):
    return read_settings("", file, TournamentSettings(), now=0)


def _written(settings):
    return "\n".join(settings_toml(settings_message(settings))).encode()
