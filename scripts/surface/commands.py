"""The two programs' commands, arguments, flags and variables."""

import re
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command

from pegboard.cli.application import application
from pegboard.cli.main import COMMANDS
from pegboard.server.program.main import command as server

_PRIVATE_VARIABLES = {"PEGBOARD_IN_ARENA"}


def facts(repository: Path) -> Iterator[str]:
    yield from command_facts("pegboard", get_command(application(COMMANDS)))
    yield from command_facts("pegboard-server", get_command(server))
    for root in ("server/pegboard", "clients/python/pegboard"):  # some go with no flag
        for file in (repository / root).rglob("*.py"):
            names = set(re.findall(r'"(PEGBOARD_[A-Z_]+)"', file.read_text("utf-8")))
            yield from (f"variables: include {name}" for name in names - _PRIVATE_VARIABLES)


def command_facts(subject: str, command: Any) -> Iterator[str]:
    yield f"{subject}: is a command"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield from _parameter(subject, f"argument {place}", argument)
    for option in command.params:
        if option not in arguments and not option.hidden:
            for flag in option.opts:
                yield from _parameter(subject, flag, option)
            yield from (f"{subject} {flag}: is a switch" for flag in option.secondary_opts)
    for name, subcommand in getattr(command, "commands", {}).items():
        if not subcommand.hidden:
            yield from command_facts(f"{subject} {name}", subcommand)


def _parameter(command: str, name: str, parameter: Any) -> Iterator[str]:
    subject, default = f"{command} {name}", parameter.default
    yield f"{subject}: {'is a switch' if getattr(parameter, 'is_flag', False) else 'takes a value'}"
    if parameter.required:
        yield f"{command}: requires {name}"
    elif default or type(default) is int:
        yield f"{subject}: defaults to {default.value if isinstance(default, Enum) else default}"
    if parameter.multiple or parameter.nargs == -1:
        yield f"{subject}: may be repeated"
    variables = parameter.envvar or ()
    for variable in [variables] if isinstance(variables, str) else variables:
        yield f"{subject}: reads {variable}"
    for choice in _choices(parameter.type_descriptor.annotation):
        yield f"{subject}: may be {choice}"


def _choices(annotation: Any) -> list[object]:
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [member.value for member in annotation]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]
