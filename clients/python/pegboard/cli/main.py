"""The `pegboard` command.

Only the command that was asked for is imported, so `score` never waits for gRPC or NumPy.
"""

import os
import sys

COMMANDS = {
    "play": "Play",
    "join": "Play",
    "lobby": "Play",
    "players": "Play",
    "watch": "Play",
    "host": "Play",
    "account": "You and your server",
    "block": "You and your server",
    "operator": "You and your server",
    "load": "You and your server",
    "sign-in": "Tournaments",
    "tournament": "Tournaments",
    "club": "Tournaments",
    "matches": "Look back",
    "replay": "Look back",
    "verify": "Look back",
    "review": "Look back",
    "rating": "Look back",
    "leaderboard": "Look back",
    "bot": "Bots",
    "score": "Count",
    "peg": "Count",
    "hint": "Count",
    "arena": "Bots",
    "ladder": "Bots",
    "proto": "Build a client",
    "conformance": "Build a client",
}
"""Each command and its heading in the help. `commands/NAME.py` has a function or a Typer `NAME`."""


def main() -> None:
    # gRPC's own log repeats our errors less clearly. It reads this when it is imported.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Its own resolver asks only DNS, and so cannot find laptop.local as the system does.
    os.environ.setdefault("GRPC_DNS_RESOLVER", "native")
    asked = {name: COMMANDS[name] for name in sys.argv[1:2] if name in COMMANDS}
    try:
        from pegboard.cli.application import run  # Ctrl-C may come while this loads

        run(asked or COMMANDS)
    except KeyboardInterrupt:
        sys.exit(130)
