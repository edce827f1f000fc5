"""Settings as they are typed and shown. The server judges whether they go together."""

import difflib
import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from pegboard.cli.errors import Mistake
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_pb2 import TournamentSettings

Preset = Annotated[
    str,
    typer.Option(
        metavar="club-night|grass-roots|open|bot-league",
        help="The settings to start from. By default, club-night.",
    ),
]
File = Annotated[
    Path | None, typer.Option("--file", metavar="FILE", help="Read settings from this TOML file.")
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="SETTING=VALUE",
        help="Change one setting, such as rounds=7. You can repeat this.",
    ),
]

_FIELDS: Any = TournamentSettings.DESCRIPTOR.fields_by_name
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MOST_MEGABYTES = 4


def read_changes(typed: Iterable[str] | None) -> TournamentSettings:
    settings = TournamentSettings()
    for change in typed or ():
        key, equals, value = change.partition("=")
        key = key.strip().lower().replace("-", "_")
        if key not in _FIELDS:
            near = [name for name in _FIELDS if key in name.split("_")]
            near = near or difflib.get_close_matches(key, list(_FIELDS), 1)
            hint = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(_FIELDS)}."
            raise Mistake(f'There is no setting "{key}". {hint}')
        if not equals:
            raise Mistake(f"Give {key} a value, with no spaces around the sign: {key}=VALUE.")
        _set(settings, key, with_time_zone(value) if key == "start_time" else value.strip())
    return settings


def with_time_zone(typed: str) -> str:
    """A time that is typed without one is in this computer's."""
    try:
        return typed.strip() and datetime.fromisoformat(typed.strip()).astimezone().isoformat()
    except (ValueError, OverflowError):
        raise Mistake(f'"{typed}" is no date and time. Give one as "2027-01-05 19:00".') from None


def read_file(path: Path | None) -> bytes:
    if path is None:
        return b""
    try:
        with path.open("rb") as file:
            data = file.read((_MOST_MEGABYTES << 20) + 1)
    except FileNotFoundError:
        raise Mistake(f"There is no file {path.absolute()}. Check its name and folder.") from None
    if len(data) > _MOST_MEGABYTES << 20:
        raise Mistake(f"{path} is larger than {_MOST_MEGABYTES} MB. Is it the right file?")
    if not data:
        raise Mistake(f"{path} is empty. Save it again, or name another file.")
    return data


def settings_json(settings: TournamentSettings) -> dict[str, object]:
    shown: dict[str, object] = {}
    for key, field in _FIELDS.items():
        value = getattr(settings, key)
        if field.enum_type:
            value = {number: word for word, number in _choices(key).items()}.get(value, value)
        shown[key] = int(value) if isinstance(value, float) and value.is_integer() else value
    return shown


def settings_toml(settings: TournamentSettings) -> list[str]:
    has_rounds = settings.format in (pb.FORMAT_QUALIFYING, pb.FORMAT_SWISS, pb.FORMAT_ROTATION)
    pairs = [
        (k, value) for k, value in settings_json(settings).items() if has_rounds or k != "rounds"
    ]
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in pairs]


def _set(settings: TournamentSettings, key: str, text: str) -> None:
    kind = type(getattr(settings, key))
    wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
    try:
        if _FIELDS[key].enum_type:
            wanted = f"one of {', '.join(_choices(key))}"
            setattr(settings, key, _choices(key)[text.lower().replace("_", "-").replace(" ", "-")])
        else:
            wanted = "text" if kind is str else wanted
            setattr(settings, key, _TRUTHS[text.lower()] if kind is bool else kind(text))
    except (KeyError, ValueError):
        raise Mistake(f'{key} is {wanted}, not "{text}".') from None


def _choices(key: str) -> dict[str, int]:
    return {
        value.name.lower().removeprefix(f"{key}_").replace("_", "-"): value.number
        for value in _FIELDS[key].enum_type.values[1:]
    }
