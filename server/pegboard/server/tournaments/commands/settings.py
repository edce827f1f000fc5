"""Reading settings from a file or a request, checking them, and changing them later."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

import webencodings

from pegboard.engine import OptionsError, Seat
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.common.language import tr
from pegboard.server.tournaments.formats import FORMATS, format_of, most_entrants
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.settings import PRESETS, TYPES, FormatName, Settings, to_json
from pegboard.server.tournaments.standings import TIE_BREAKS
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1 import tournament_pb2 as pb

_FIXED_AT_THE_START = (
    "format", "games_per_pairing", "for_bots", "duplicate", "rated", "target", "skunk_points",
)  # fmt: skip

_RANGES = {
    "rounds": (1, 50),
    "games_per_pairing": (1, 1000),
    "playoff_size": (0, 2000),
    "skunk_points": (2, 4),
    "best_of": (1, 999),
    "wait_seconds": (1, 7 * 24 * 3600),
    "per_move_seconds": (0, 7 * 24 * 3600),
    "reserve_seconds": (0, 7 * 24 * 3600),
}
_LONGEST_TEXT = 80
# The time to read a key of many dots, or a row of accents, grows with the square of its length.
_LONGEST_LINE = 500
_MOST_KILOBYTES = 16


def read_settings(preset: str, toml: bytes, given: pb.TournamentSettings, now: float) -> Settings:
    from_file = _parse_toml(toml)
    named_in_file = from_file.pop("preset", "club-night")
    preset = _as_choice(preset or named_in_file)
    if preset not in PRESETS:
        raise _bad(
            "preset",
            tr(
                "There is no preset {preset}. Choose {choices}.",
                preset=quote(preset),
                choices=", ".join(PRESETS),
            ),
        )
    return changed(PRESETS[preset], from_file | _given_in(given), now)


def change_settings(
    tournament: Tournament, given: pb.TournamentSettings, now: float
) -> TournamentEntry | None:
    old, new = tournament.settings, changed(tournament.settings, _given_in(given), now)
    fixed = _FIXED_AT_THE_START if tournament.has_started else ()
    for name in (*fixed, *format_of(tournament).fixed_settings()):
        if getattr(old, name) != getattr(new, name):
            raise _bad(
                name, tr("It is too late to change {name}: games are paired by it.", name=name)
            )
    if new.rated and not old.rated and tournament.entrants:
        raise _bad("rated", tr("Players have entered it as unrated, so it stays so."))
    if new.for_bots and not all(tournament.entrants[n].player.is_bot for n in tournament.active):
        raise _bad("for_bots", tr("People have entered. Withdraw them first."))
    if (new.rated or not new.over_the_board) and any(
        e.partner for e in tournament.entrants.values()
    ):
        raise _bad("over_the_board", tr("Doubles are played with real cards, and are not rated."))
    if len(tournament.entrants) > most_entrants(new):
        raise _bad(
            "",
            tr(
                "Those settings have room for only {most_entrants}.",
                most_entrants=most_entrants(new),
            ),
        )
    return None if new == old else TournamentEntry(settings_changed=to_json(new))


def changed(old: Settings, changes: Mapping[str, object], now: float) -> Settings:
    settings = replace(old, **{name: _read(name, value) for name, value in changes.items()})
    if settings.rounds != old.rounds and not FORMATS[settings.format].has_set_rounds:
        raise _bad(
            "rounds",
            tr(
                "The format {format} has as many rounds as it needs. Leave rounds out.",
                format=settings.format,
            ),
        )
    if settings.start_time != old.start_time and (settings.starts_at or now) < now:
        raise _bad(
            "start_time", tr("That start time has passed. Check its date and its time zone.")
        )
    _check(settings)
    return settings


def _given_in(message: pb.TournamentSettings) -> dict[str, object]:
    given: dict[str, object] = {}
    for field, value in message.ListFields():
        if field.enum_type:
            known = field.enum_type.values_by_number.get(value)
            value = known.name.removeprefix(f"{field.name.upper()}_") if known else str(value)
        given[field.name] = value
    return given


def _parse_toml(data: bytes) -> dict[str, object]:
    if len(data) > _MOST_KILOBYTES * 1024:
        raise _bad(
            "",
            tr(
                "The settings file is over {most_kilobytes} KB. Is it the right file?",
                most_kilobytes=_MOST_KILOBYTES,
            ),
        )
    try:
        table = _load_as_typed(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError:
        raise _bad("", tr("The settings file is not UTF-8. Save it again as UTF-8.")) from None
    except (ValueError, RecursionError) as error:
        raise _bad("", f'The settings file is not TOML, as in name = "Final": {error}') from None
    settings = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(settings) < len(table):
        raise _bad("", tr("The settings file gives one setting twice, in two spellings."))
    return settings


def _load_as_typed(text: str) -> dict[str, Any]:
    """Accepts curly quotes, no-break spaces, lines that end in CR, and a chat's code fences."""
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if len(line) > _LONGEST_LINE:
            raise _bad(
                "",
                tr(
                    "Line {number} of the settings file is over {longest_line} characters.",
                    number=number,
                    longest_line=_LONGEST_LINE,
                ),
            )
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        straightened = str.maketrans("“”„\N{NO-BREAK SPACE}\r", '""" \n')
        text = text.replace("\r\n", "\n").translate(straightened)
        return tomllib.loads(re.sub(r"(?m)^```\w* *$", "", text))


def _read(name: str, value: object) -> Any:
    kind = TYPES.get(name)
    if kind is None:
        near = [known for known in TYPES if name in known.split("_")]
        near = near or difflib.get_close_matches(name[:40], TYPES, 1)
        hint = (
            tr("Did you mean {near}?", near=near[0])
            if near
            else tr("There are: {choices}.", choices=", ".join(TYPES))
        )
        raise _bad(name, f"There is no setting {quote(name)}. {hint}")
    if name in _READERS:
        return _READERS[name](value)
    if issubclass(kind, StrEnum):
        choice = _as_choice(value)
        if choice not in list(kind):
            raise _bad(
                name,
                tr(
                    "{name} is one of {choices}, not {value}.",
                    name=name,
                    choices=", ".join(kind),
                    value=quote(str(value)),
                ),
            )
        return kind(choice)
    if (type(value), kind) in ((str, int), (str, float), (int, str)):  # rounds = "9", season = 2026
        with suppress(ValueError):
            value = kind(value)
    if type(value) is not kind and (type(value), kind) != (int, float):
        kinds = {str: tr("text in quotes"), bool: tr("true or false"), int: tr("a whole number")}
        wanted = kinds.get(kind, tr("a number"))
        raise _bad(
            name,
            tr(
                "{name} is {wanted}, not {value}.",
                name=name,
                wanted=wanted,
                value=quote(str(value)),
            ),
        )
    if isinstance(value, str):
        return _read_text(name, value)
    if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:  # type: ignore[operator]
        least, most = _RANGES[name]
        raise _bad(
            name,
            tr(
                "{name} is from {least} to {most}, not {value}.",
                name=name,
                least=least,
                most=most,
                value=value,
            ),
        )
    return value


def _read_tie_breaks(value: object) -> str:
    typed = value if isinstance(value, list) else str(value)[:_LONGEST_LINE].split(",")
    chosen = [_as_choice(each) for each in typed if str(each).strip()]
    if not set(chosen) <= set(TIE_BREAKS) or len(set(chosen)) < len(chosen):
        choices = ", ".join(TIE_BREAKS)
        raise _bad(
            "tie_breaks",
            tr("tie_breaks lists any of these once each, with commas: {choices}.", choices=choices),
        )
    return ", ".join(chosen)


def _read_time(value: object) -> str:
    if value == "":
        return ""
    with suppress(ValueError, OverflowError):
        if (time := datetime.fromisoformat(str(value))).tzinfo:
            return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    raise _bad(
        "start_time", tr("Give start_time with its time zone, as in 2027-01-05T19:00-08:00.")
    )


_READERS = {"tie_breaks": _read_tie_breaks, "start_time": _read_time}


def _as_choice(typed: object) -> str:
    return str(typed).strip().lower().replace("_", "-").replace(" ", "-")


def _read_text(name: str, typed: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(typed.split())[:_LONGEST_LINE])
    if len(text) > _LONGEST_TEXT or not text.replace("\u200d", "").isprintable():
        raise _bad(
            name,
            tr(
                "{name} has up to {longest_text} characters, all of which must show.",
                name=name,
                longest_text=_LONGEST_TEXT,
            ),
        )
    return text


def _check(settings: Settings) -> None:
    if not settings.name:
        raise _bad("name", tr("A tournament needs a name."))
    if settings.best_of % 2 == 0:
        raise _bad(
            "best_of",
            tr("Best of {best_of} could be drawn. Choose an odd number.", best_of=settings.best_of),
        )
    if settings.playoff_size == 1:
        raise _bad("playoff_size", tr("A playoff needs at least 2. 0 means the top quarter."))
    if settings.playoff and not FORMATS[settings.format].allows_playoff:
        raise _bad(
            "playoff",
            tr("A {format} is a playoff already. Set playoff to false.", format=settings.format),
        )
    if settings.format is FormatName.ROTATION and (settings.rated or not settings.over_the_board):
        raise _bad("format", tr("A rotation is played with real cards, and is not rated."))
    if settings.format is FormatName.ROTATION and settings.rounds * settings.games_per_pairing > 50:
        raise _bad("rounds", tr("A scorecard has up to 50 games."))
    if settings.for_bots and settings.over_the_board:
        raise _bad("over_the_board", tr("Bots cannot play over the board."))
    if settings.duplicate and (not settings.for_bots or settings.games_per_pairing % 2):
        raise _bad("duplicate", tr("Duplicate deals need for_bots, and an even games_per_pairing."))
    if settings.duplicate and settings.rated:
        raise _bad("duplicate", tr("Duplicate deals cannot be rated: a bot could know the cards."))
    try:
        settings.game_options(Seat.FIRST)
    except OptionsError as error:
        raise _bad(
            "target" if settings.target not in (61, 121) else "per_move_seconds", str(error)
        ) from None


def _bad(setting: str, sentence: str) -> Refusal:
    return Refusal(Reason.BAD_SETTINGS, sentence, setting=setting)
