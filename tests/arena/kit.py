"""Bots that behave and bots that do not, and the command line."""

import json
import os
import subprocess
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

from tests.processes import REPOSITORY, clean_environment, program

EXAMPLES = REPOSITORY / "examples"

HANG = "while True: pass"
# A regular expression that never lets another thread run, so no Python code can interrupt it.
HANG_IN_C = "import re; re.match('(a+)+b', 'a' * 99)"


def write_bot(path, *, top="", discard="", play="", more=""):
    """Lowball, with more statements at the top of its file, its methods and its class."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"import os\nfrom pegboard.bots import Bot\n{top}\n"
        "class Mine(Bot):\n"
        f"    def discard(self, view):\n        {discard}\n        return sorted(view.hand)[-2:]\n"
        f"    def play(self, view):\n        {play}\n        return min(view.playable)\n"
        + textwrap.indent(more, "    "),
        encoding="utf-8",
    )
    return str(path)


def write_program(path, *, before=""):
    """Lowball as a `cmd:` entrant. `before` runs for each prompt, and may change `action`."""
    Path(path).write_text(
        "import json, os, sys\n"
        "for line in sys.stdin:\n"
        "    update = json.loads(line)\n"
        "    if not (prompt := update.get('prompt')): continue\n"
        "    action = {'ready': {}}\n"
        "    if 'play' in prompt: action = {'play': {'card': prompt['play']['cards'][0]}}\n"
        "    if 'discard' in prompt:\n"
        "        action = {'discard': {'cards': prompt['discard']['cards'][-2:]}}\n"
        f"    {before}\n"
        "    print(json.dumps(action), flush=True)\n"
    )
    return f"cmd:'{program('python')}' -S '{path}'"


@contextmanager
def started(*words, folder):
    """`pegboard`, with that folder as its home and its working directory."""
    with subprocess.Popen(
        [program("pegboard"), *map(str, words)],
        cwd=folder,
        env=clean_environment(PEGBOARD_HOME=str(folder)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def pegboard(*words, folder):
    with started(*words, folder=folder) as process:
        output, errors = process.communicate(timeout=280)
    assert "Traceback" not in errors
    return subprocess.CompletedProcess(words, process.returncode, output, errors)


def arena_json(*words, folder):
    done = pegboard("arena", *words, "--json", folder=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextmanager
def online(bot, name, address, folder):
    with started("bot", bot, "--server", address, "--name", name, folder=folder) as process:
        assert f"{name} is online" in process.stderr.readline()
        yield process


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    """A process that has died counts as gone even if nobody has collected its status."""
    try:
        os.kill(pid, 0)
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except ProcessLookupError:
        return False
    except FileNotFoundError:
        return not Path("/proc").exists()
