"""The public Python names, with their members and signatures."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from importlib import import_module
from types import GenericAlias, ModuleType, UnionType
from typing import Any, get_args

PUBLIC = (
    "pegboard.arena",
    "pegboard.bots",
    "pegboard.bots.analysis",
    "pegboard.client",
    "pegboard.conformance",
    "pegboard.engine",
    "pegboard.engine.events",
    "pegboard.engine.record",
    "pegboard.training",
)

_MADE_ONLY_BY_US = {
    "pegboard.arena": "BotFault Pairing Points Progress Result Standing",
    "pegboard.bots": "View",
    "pegboard.bots.analysis": "Decision DiscardValue Moment PlayValue Review Split",
    "pegboard.client": "Account Coach MatchUpdate Operator Ratings Session Tournaments",
    "pegboard.conformance": "Fault Verdict",
    "pegboard.engine": "ClockView Deal Decks Game Match MatchView Play Update View",
    "pegboard.engine.record": "Replay Step",
}
"""Their constructors are not promised, so they can gain fields."""

_BETWEEN_OUR_MODULES = {
    "Deal": "next_to_show with_discard with_play with_shown",
    "Entrant": "command file is_house_bot is_online is_program load",
    "Match": "clocks prompts",
    "MatchUpdate": "of",
    "Pegs": "advance",
    "Play": "go_said lay pass_turn",
    "Secrets": "chain",
}
"""Members that have no underscore only because another module of ours uses them."""

_PROTOCOLS = {
    *("__aenter__", "__aiter__", "__anext__", "__call__", "__enter__", "__iter__", "__len__"),
    "__lt__",
}


def facts(modules: Iterable[str] = PUBLIC) -> Iterator[str]:
    for module in map(import_module, modules):
        for name in module.__all__:
            subject, value = f"{module.__name__}.{name}", getattr(module, name)
            if isinstance(value, UnionType):
                yield from (f"{subject}: may be {each.__name__}" for each in get_args(value))
            elif isinstance(value, GenericAlias | ModuleType):
                yield f"{subject}: exists"
            elif inspect.isclass(value):
                is_ours = name in _MADE_ONLY_BY_US.get(module.__name__, "").split()
                yield from _class(subject, value, with_constructor=not is_ours)
            elif inspect.isroutine(value):
                yield from _function(subject, value)
            else:
                yield from _constant(subject, value)


def _constant(subject: str, value: object) -> Iterator[str]:
    yield f"{subject}: exists"
    for key, item in value.items() if isinstance(value, Mapping) else ():
        yield f"{subject}: has {key}" + (f" at {item}" if isinstance(item, slice) else "")


def _class(subject: str, cls: type, *, with_constructor: bool) -> Iterator[str]:
    yield f"{subject}: is a class"
    for base in cls.__mro__[1:-1]:
        is_means = base is tuple or base.__module__ in ("abc", "enum", "typing")
        if not (is_means or base.__name__.startswith("_")):
            yield f"{subject}: extends {base.__name__}"
    if issubclass(cls, Enum):
        for member in cls:
            yield f"{subject}: has {member.name}" + f" = {member.value}" * isinstance(member, int)
    elif with_constructor:
        with suppress(ValueError):  # a plain exception has no signature
            yield from _parameters(subject, inspect.signature(cls).parameters.values())
        if fields := getattr(cls, "_fields", None):
            yield f"{subject}: unpacks as {', '.join(fields)}"
    for name in getattr(cls, "__abstractmethods__", ()):
        yield f"{subject}: requires a subclass to define {name}"

    hidden = _BETWEEN_OUR_MODULES.get(cls.__name__, "").split()
    for name, node in _members(cls).items():
        if name in _PROTOCOLS:
            yield f"{subject}: supports {name}"
        elif not name.startswith("_") and name not in hidden:
            yield from _member(f"{subject}.{name}", cls, name, node)


def _members(cls: type) -> dict[str, ast.AST]:
    """From the source, which also shows what `__init__` sets. Other packages' bases are theirs."""
    members: dict[str, ast.AST] = {}
    for base in reversed(cls.__mro__):
        if base.__module__.partition(".")[0] != cls.__module__.partition(".")[0]:
            continue
        for node in _source(base).body:
            if isinstance(node, ast.AnnAssign):
                members[ast.unparse(node.target)] = node
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                if not any(ast.unparse(d).endswith(".setter") for d in node.decorator_list):
                    members[node.name] = node
                for part in ast.walk(node) if node.name == "__init__" else ():
                    match part:
                        case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                            members.setdefault(part.attr, part)
    return members


def _member(subject: str, cls: type, name: str, node: ast.AST) -> Iterator[str]:
    value = getattr(cls, name, None)
    if inspect.isroutine(value) and hasattr(value, "__name__"):
        is_static = isinstance(inspect.getattr_static(cls, name), staticmethod | classmethod)
        yield from _function(subject, value, has_self=not is_static)
        return
    yield f"{subject}: is an attribute"
    if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
        yield f"{subject}: holds {_type(annotation)}"
    if isinstance(value, property) and value.fset:
        yield f"{subject}: can be set"


def _function(subject: str, function: Any, *, has_self: bool = False) -> Iterator[str]:
    is_awaited = inspect.iscoroutinefunction(function)
    yield f"{subject}: is {'awaited' if is_awaited else 'called'}"
    if returns := _source(function).returns:
        yield f"{subject}: returns {_type(returns)}"
    yield from _parameters(subject, [*inspect.signature(function).parameters.values()][has_self:])


def _parameters(subject: str, parameters: Iterable[inspect.Parameter]) -> Iterator[str]:
    for place, each in enumerate(parameters, 1):
        if each.kind is each.VAR_POSITIONAL:
            yield f"{subject}: takes any number of arguments"
        elif each.kind is each.VAR_KEYWORD:
            yield f"{subject}: takes any keyword"
        else:
            if each.kind is not each.KEYWORD_ONLY:
                yield f"{subject}: takes {each.name} as argument {place}"
            if each.kind is not each.POSITIONAL_ONLY:
                yield f"{subject}: takes {each.name} by keyword"
            if each.default is each.empty:
                yield f"{subject}: requires {each.name}"
            elif isinstance(each.default, Enum):
                yield f"{subject}: defaults {each.name} to {each.default.name}"
            elif isinstance(each.default, int | float | str | bytes | None):
                yield f"{subject}: defaults {each.name} to {each.default!r}"


def _source(value: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def _type(annotation: ast.expr) -> str:
    """However its module happens to import the names in it."""
    return re.sub(r"\b(\w+\.)+|'", "", ast.unparse(annotation))
