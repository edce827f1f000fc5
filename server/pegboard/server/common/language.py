"""Sentences for a director, in the language that the call asked for.

`tr` takes the English as its key. `hr.toml` has the Croatian, and a test keeps it complete.
"""

import tomllib
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

_language = ContextVar("language", default="en")


def use_language(accept_language: str) -> None:
    """For the rest of this call. Only the header's first choice is looked at."""
    _language.set(accept_language.strip()[:2].lower())


def tr(english: str, /, **facts: object) -> str:
    sentence = croatian().get(english, english) if _language.get() == "hr" else english
    return sentence.format(**facts)


@cache
def croatian() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("hr.toml").read_text("utf-8"))
