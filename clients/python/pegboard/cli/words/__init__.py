"""The game's words, from one catalogue for each language. To add a language, add its file."""

import locale
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import typer

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(file.stem for file in _FOLDER.glob("*.toml")))

_chosen = "en"


def choose_language(asked: str | None) -> str:
    """The one asked for, or else the locale's if there is a catalogue for it."""
    global _chosen
    code = _code(asked or _locale())
    if asked and code not in LANGUAGES:
        raise typer.BadParameter(f"There are no words in {asked!r}. Try {' or '.join(LANGUAGES)}.")
    _chosen = code if code in LANGUAGES else "en"
    return _chosen


def word(key: str, /, **facts: object) -> str:
    return catalogue(_chosen)[key].format_map(facts)


def means(key: str, typed: str) -> bool:
    """Whether that is a way to type the word, in the chosen language or in English."""
    ways = f"{catalogue(_chosen)[key]} {catalogue('en')[key]}".split()
    return typed.strip().casefold() in ways


def word_refusal(reason: str, facts: Mapping[str, str]) -> str | None:
    """None if the catalogue lacks that reason, or the refusal lacks a fact."""
    with suppress(KeyError):
        if playable := facts.get("playable"):
            *most, last = playable.split()
            either = word("list.or", most=", ".join(most), last=last) if most else last
            facts = {**facts, "playable": either}
        return word(f"refusal.{reason}", **facts)
    return None


@cache
def catalogue(language: str) -> dict[str, str]:
    sections = tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    return {f"{name}.{key}": text for name in sections for key, text in sections[name].items()}


def _locale() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if setting := os.environ.get(variable):
            return setting
    with suppress(ValueError):  # Windows has no such variables
        return locale.getlocale()[0] or ""
    return ""


def _code(name: str) -> str:
    """From "hr_HR.UTF-8", or from Windows' "Croatian_Croatia"."""
    language = re.split("[^a-z]", name.lower())[0]
    return {"croatian": "hr", "hrvatski": "hr", "english": "en"}.get(language, language)
