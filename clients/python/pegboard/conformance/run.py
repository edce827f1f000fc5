"""Putting a client through scenarios."""

import math
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence

from pegboard.client import ClientError
from pegboard.conformance.program import running
from pegboard.conformance.real_server import open_real_server
from pegboard.conformance.scenario_run import Script, open_scenario_run
from pegboard.conformance.scenarios import SCRIPTS
from pegboard.conformance.verdict import Verdict


async def check_client(
    command: Sequence[str], scenarios: Iterable[str] = SCRIPTS, *, patience: float = 10
) -> AsyncGenerator[Verdict, None]:
    """Start the command afresh for each scenario. It has `patience` seconds for each answer.

    A client that never opens a stream is not tried again. Raises `ClientError` if the command
    cannot be run, or there is no such scenario.
    """
    scripts = {name: _script(name) for name in scenarios}
    async with open_real_server() as real_server:
        for name, script in scripts.items():
            async with open_scenario_run(real_server) as run:
                with running(command, run.settings) as program:
                    fault = await run.judge(script, patience, program)
            yield Verdict(name, fault)
            if not run.relay.token.done():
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
        on_open(run.settings)
        return Verdict(scenario, await run.judge(script, patience, program=None))


def _script(name: str) -> Script:
    if name not in SCRIPTS:
        raise ClientError(f"There is no scenario {name!r}. Choose from: {', '.join(SCRIPTS)}.")
    return SCRIPTS[name]
