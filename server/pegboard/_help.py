"""The help of `pegboard-server` and `pegboard`, without the `<bool>` that Typer gives a switch."""

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption


class Program(TyperGroup):
    """The `cls` of a program's outermost `Typer`. It covers every command within."""

    def parse_args(self, ctx: typer.Context, args: list[str]) -> list[str]:  # type: ignore[override]
        _hide_switch_types(self, ctx)
        return super().parse_args(ctx, args)


def _hide_switch_types(command: TyperCommand | TyperGroup, context: typer.Context) -> None:
    for parameter in command.get_params(context):  # unlike `params`, this includes --help
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    if isinstance(command, TyperGroup):
        for each in command.commands.values():
            assert isinstance(each, TyperCommand | TyperGroup)
            _hide_switch_types(each, typer.Context(each, parent=context))
