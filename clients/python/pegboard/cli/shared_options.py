"""Making a command from a function, by adding the options that a group of commands share."""

import inspect
import re
from collections.abc import Awaitable, Callable, Container
from typing import Annotated, Any, get_args

import typer
from typer.models import ArgumentInfo

Work = Callable[..., Awaitable[None]]
"""It takes its group's context, and then its own arguments and options."""


def with_shared_options(
    work: Work, run: Callable[..., None], *, without: Container[str] = ()
) -> Callable[..., None]:
    """`run` takes `work` and its arguments. Its keyword-only parameters are the shared options."""
    _, *own = inspect.signature(work).parameters.values()
    shared = [
        each
        for each in inspect.signature(run).parameters.values()
        if each.kind is each.KEYWORD_ONLY and each.name not in without
    ]
    phrases = [each.name for each in own if _is_phrase(each)]

    def command(**typed: Any) -> None:
        for key in phrases:
            if unknown := [word for word in typed[key] or () if re.match("--?[a-z]", word)]:
                raise typer.BadParameter(f"There is no option {unknown[0]}.")
            typed[key] = " ".join(typed[key] or ())
        options = {each.name: typed.pop(each.name) for each in shared}
        run(work, typed, **options)

    parameters = [*[_as_words(each) if each.name in phrases else each for each in own], *shared]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__doc__ = work.__doc__
    return command


def _is_phrase(parameter: inspect.Parameter) -> bool:
    kind, about = get_args(parameter.annotation)
    return kind is str and isinstance(about, ArgumentInfo)


def _as_words(phrase: inspect.Parameter) -> inspect.Parameter:
    """An argument that is text takes all the words, so that `add Ana Horvat` needs no quotes."""
    _, about = get_args(phrase.annotation)
    default = phrase.empty if phrase.default is phrase.empty else None
    return phrase.replace(annotation=Annotated[list[str], about], default=default)
