"""Putting a client through scenarios."""

import math
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial

from pegboard.client import ClientError
from pegboard.conformance.program import Program, running
from pegboard.conformance.real_server import open_real_server
from pegboard.conformance.scenario_run import Script, open_scenario_run
from pegboard.conformance.scenarios import ALL_SCRIPTS, SCRIPTS
from pegboard.conformance.verdict import Verdict


async def check_client(
    command: Sequence[str], scenarios: Iterable[str] = SCRIPTS, *, patience: float = 10
) -> AsyncGenerator[Verdict, None]:
    """Start the command afresh for each scenario. It has `patience` seconds for each answer.

    A client that never opens a stream is not tried again, except after a scenario that `--all`
    adds. Raises `ClientError` if the command cannot be run, or there is no such scenario.
    """
    scripts = {name: _script(name) for name in scenarios}
    async with open_real_server() as real_server:
        for name, script in scripts.items():
            async with open_scenario_run(real_server) as run:
                with ExitStack() as stack:
                    fault = await run.judge(script, patience, partial(_start, stack, command))
            yield Verdict(name, fault)
            if name in SCRIPTS and not run.relay.token.done():
                return


async def serve_scenario(
    scenario: str,
    on_open: Callable[[Mapping[str, str]], object],
    *,
    port: int = 0,
    http_port: int = 0,
    patience: float = math.inf,
) -> Verdict:
    """For a client that is started by hand. `on_open` gets the variables that a command would."""
    script = _script(scenario)
    async with (
        open_real_server() as real_server,
        open_scenario_run(real_server, port, http_port) as run,
    ):

        def invite(settings: Mapping[str, str]) -> None:
            on_open(settings)

        return Verdict(scenario, await run.judge(script, patience, invite))


def _start(stack: ExitStack, command: Sequence[str], settings: Mapping[str, str]) -> Program:
    return stack.enter_context(running(command, settings))


def _script(name: str) -> Script:
    if name not in ALL_SCRIPTS:
        raise ClientError(f"There is no scenario {name!r}. Choose from: {', '.join(ALL_SCRIPTS)}.")
    return ALL_SCRIPTS[name]
