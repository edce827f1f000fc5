"""Running TypeScript from its source, in Node."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

from tests.processes import REPOSITORY, clean_environment, program

EXAMPLE_BOT = "clients/typescript/examples/bot.ts"


def node(script, *arguments):
    """The command, to be run in the repository."""
    assert (REPOSITORY / "node_modules").is_dir(), "Run `npm ci`, or the tests with make."
    loader = ["--import", "tsx", "--conditions", "pegboard-source"]
    return [program("node"), *loader, script, *arguments]


def run(command, cwd=REPOSITORY, **settings):
    environment = clean_environment(**settings)
    ran = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, timeout=240)
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode()
    return ran.stdout.decode()


@asynccontextmanager
async def example_bot(address, token):
    """Gives `says`, which waits for a line. The bot must have nothing to complain of."""
    bot = await asyncio.create_subprocess_exec(
        *node(EXAMPLE_BOT),
        cwd=REPOSITORY,
        env=clean_environment(PEGBOARD_SERVER=address, PEGBOARD_TOKEN=token),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )

    async def says(*words):
        async with asyncio.timeout(60):
            while line := (await bot.stdout.readline()).decode():
                if any(each in line for each in words):
                    return
        raise AssertionError("The bot has stopped.")

    try:
        yield says
    finally:
        if bot.returncode is None:
            bot.kill()
        _, complaints = await bot.communicate()
        assert complaints.decode() == ""
