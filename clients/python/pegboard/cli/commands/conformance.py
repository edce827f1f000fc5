"""`pegboard conformance`"""

import math
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import asdict
from typing import Annotated

import typer
from rich.padding import Padding
from rich.table import Table

from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json
from pegboard.cli.output import plain, print_json, say, say_unbroken, warn
from pegboard.cli.stopping import run_until_stopped
from pegboard.client.connection import DEFAULT_PORT
from pegboard.conformance import (
    ALL_SCENARIOS,
    SCENARIOS,
    Fault,
    Verdict,
    check_client,
    serve_scenario,
)

_USUAL_PATIENCE = 10
_NAME_WIDTH = max(map(len, ALL_SCENARIOS))


def conformance(
    command: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="-- COMMAND...", help="The command that starts your client.", show_default=False
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCENARIO",
            help=f"Run only this scenario: one of {', '.join(ALL_SCENARIOS)}. May be repeated.",
        ),
    ] = None,
    everything: Annotated[
        bool,
        typer.Option(
            "--all",
            help="Also test signing up, creating and joining a match, and playing in a tournament.",
        ),
    ] = False,
    serve: Annotated[
        str | None,
        typer.Option(
            metavar="SCENARIO", help="Serve this scenario to a client that you start yourself."
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65534,
            metavar="N",
            help=f"The gRPC port for --serve, by default {DEFAULT_PORT}. HTTP uses the next port.",
        ),
    ] = None,
    patience: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=f"How long to wait for each answer: by default {_USUAL_PATIENCE}, "
            "or for ever with --serve. A client gets three times as long to start.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Lead a client in any language through set games, and say what it got wrong.

    The client finds its server in PEGBOARD_SERVER (gRPC) or PEGBOARD_HTTP_URL, and its token in
    PEGBOARD_TOKEN. It must accept every invitation, and keep running.
    """
    if patience is not None and not patience > 0:
        raise Mistake("--patience is a number of seconds above 0.")
    if serve is not None:
        if command or only:
            raise Mistake(
                "--serve takes one scenario and no command. To run a command, use --only."
            )
        names = [serve]
        port = DEFAULT_PORT if port is None else port
        verdicts = _serve(serve, port, patience or math.inf, as_json=as_json)
    elif not command:
        raise Mistake("Say what starts your client, as in: pegboard conformance -- ./my-bot")
    elif port is not None:
        raise Mistake("--port is for --serve. A command finds its port in PEGBOARD_SERVER.")
    else:
        names = list(dict.fromkeys(only or (ALL_SCENARIOS if everything else SCENARIOS)))
        verdicts = check_client(command, names, patience=patience or _USUAL_PATIENCE)
    run_until_stopped(_report(verdicts, names, as_json=as_json))


async def _serve(
    scenario: str, port: int, patience: float, *, as_json: bool
) -> AsyncGenerator[Verdict, None]:
    def invite(settings: Mapping[str, str]) -> None:
        if as_json:
            print_json(settings)
            return
        for name, value in settings.items():
            say_unbroken(f"{name}={value}")
        warn("Connect your client, with that token or as a new player. It will be invited.")

    yield await serve_scenario(
        scenario, invite, port=port, http_port=port and port + 1, patience=patience
    )


async def _report(
    verdicts: AsyncGenerator[Verdict, None], names: list[str], *, as_json: bool
) -> None:
    reached = []
    async with aclosing(verdicts):
        async for verdict in verdicts:
            reached.append(verdict)
            if not as_json:
                _show(verdict)
    passed = sum(verdict.passed for verdict in reached)
    untried = names[len(reached) :]
    if as_json:
        scenarios = [{"passed": verdict.passed, **asdict(verdict)} for verdict in reached]
        print_json({"passed": passed == len(names), "scenarios": scenarios, "untried": untried})
    else:
        why = " The rest were not tried, as the client did not connect." if untried else ""
        say(f"\nPassed {passed} of {len(names)}.{why}")
    if passed < len(names):
        raise typer.Exit(1)


def _show(verdict: Verdict) -> None:
    mark = plain("pass", "green") if verdict.passed else plain("FAIL", "bold red")
    name = verdict.scenario
    say(mark + plain(f"  {name:{_NAME_WIDTH}}  {ALL_SCENARIOS[name]}"))
    if verdict.fault:
        say(Padding(_explanation(verdict.fault), (0, 0, 1, 6), expand=False))


def _explanation(fault: Fault) -> Table:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="bold", no_wrap=True)
    rows.add_column(overflow="fold")
    for heading, text in (
        ("Expected", fault.expected),
        ("Got", fault.got),
        ("Advice", fault.advice),
        ("After", "\n".join(fault.last_events)),
        ("Output", "\n".join(fault.output)),
    ):
        if text:
            rows.add_row(heading, plain(text))
    return rows
