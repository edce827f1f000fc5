"""What operators, organisers, links and stored data rely on, beyond the messages' shapes."""

import re
from collections.abc import Iterator
from dataclasses import asdict, fields
from enum import Enum
from pathlib import Path

from pegboard.server.common.policy import Limits
from pegboard.server.tournaments.rounds import RoundKind
from pegboard.server.tournaments.scoring import How
from pegboard.server.tournaments.settings import PRESETS, Settings

_ROUTERS = {"#/": "app.tsx", "#/t/ID/": "tournaments/tournament.tsx"}


def facts(repository: Path) -> Iterator[str]:
    yield from error_facts((repository / "proto/pegboard/v1/error.proto").read_text("utf-8"))
    yield from (f"limits: include {each.name.replace('_', '-')}" for each in fields(Limits))
    yield from _metrics(repository)
    yield from _tournament_settings()
    site = (repository / "server/pegboard/server/transport/http/site.py").read_text("utf-8")
    yield from (f"HTTP: serves {path}" for path in re.findall(r'(?:Route|Mount)\("(.*?)"', site))
    for stored in (How, RoundKind):
        yield from (f"tournament logs: may hold {stored.__name__} {each.name}" for each in stored)
    for source in (repository / "clients/web/src").rglob("*.ts*"):
        for key in re.findall(r'\bremembered(?:<.*>)?\("(\w+)"', source.read_text("utf-8")):
            yield f"page: keeps pegboard.{key}"
    for start, file in _ROUTERS.items():
        router = (repository / "clients/web/src" / file).read_text("utf-8")
        yield from (f"page: shows {start}{part}" for part in re.findall(r'case "(.*?)":', router))


def error_facts(proto: str) -> Iterator[str]:
    """Each reason's code and facts are in its comment, where buf does not look."""
    for comment, reason in re.findall(r"((?:^ *//.*\n)+) *ERROR_REASON_(\w+) =", proto, re.M):
        code, *words = comment.replace("//", " ").split()
        yield f"error {reason}: has the code {code.rstrip('.')}"
        listed = re.sub(r"\(.*?\)", "", " ".join(words).partition("Facts:")[2]).partition(".")[0]
        yield from (f"error {reason}: has the fact {fact}" for fact in re.findall(r"\w+", listed))


def _metrics(repository: Path) -> Iterator[str]:
    source = (repository / "server/pegboard/server/common/metrics.py").read_text("utf-8")
    for kind, name, labels in re.findall(
        r'= _(\w+)\(\s*"(\w+)",\s*".*?"(?:,\s*\[(.*?)\])?', source
    ):
        yield f"metric pegboard_{name}: is a {kind.replace('timer', 'histogram')}"
        for label in re.findall(r"\w+", labels):
            yield f"metric pegboard_{name}: has the label {label}"


def _tournament_settings() -> Iterator[str]:
    for name, value in asdict(Settings()).items():
        yield f"tournament setting {name}: exists"
        for choice in type(value) if isinstance(value, Enum) else ():
            yield f"tournament setting {name}: may be {choice}"
    for preset, settings in PRESETS.items():
        for name, value in asdict(settings).items():
            yield f"tournament preset {preset}: sets {name} to {str(value)!r}"
