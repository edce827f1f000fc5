"""Version 0.1.0's `expert` as a bot of today. It thinks in a process of its own.

The arena can load it too, as `benchmarks.released_expert:ReleasedExpert`.
"""

import pickle
import subprocess
from collections.abc import Sequence
from functools import cache
from typing import Any

from benchmarks.released import released_program
from pegboard.bots import Bot, Card, View

# It ends when its input does. `Rules` has gained a last field, which 0.1.0 drops on unpickling.
_ANSWER = """
import pickle, sys
from pegboard.bots import Expert
while sys.stdin.buffer.peek():
    method, view = pickle.load(sys.stdin.buffer)
    pickle.dump(getattr(Expert(), method)(view), sys.stdout.buffer)
    sys.stdout.buffer.flush()
"""


class ReleasedExpert(Bot):
    def discard(self, view: View) -> Sequence[Card]:
        return tuple(_ask("discard", view))

    def play(self, view: View) -> Card:
        card: Card = _ask("play", view)
        return card


def _ask(method: str, view: View) -> Any:
    process = _process()
    assert process.stdin and process.stdout
    pickle.dump((method, view), process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)


@cache
def _process() -> subprocess.Popen[bytes]:
    command = [str(released_program("python")), "-I", "-c", _ANSWER]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
