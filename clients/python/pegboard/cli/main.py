"""The `pegboard` command.

Only the command that was asked for is imported, so `score` never waits for gRPC or NumPy.
"""

import os
import sys
import tomllib
from pathlib import Path

_BY_HEADING = tomllib.loads(Path(__file__).with_name("commands.toml").read_text("utf-8"))
COMMANDS = {name: heading for heading, names in _BY_HEADING.items() for name in names}
SUMMARIES = {name: text for names in _BY_HEADING.values() for name, text in names.items()}


def main() -> None:
    # gRPC's own log repeats our errors less clearly. It reads this when it is imported.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Its own resolver asks only DNS, and so cannot find laptop.local as the system does.
    os.environ.setdefault("GRPC_DNS_RESOLVER", "native")
    asked = {name: COMMANDS[name] for name in sys.argv[1:2] if name in COMMANDS}
    try:
        from pegboard.cli.application import run  # Ctrl-C may come while this loads

        run(asked or COMMANDS, {} if asked or "--" in sys.argv else SUMMARIES)
    except KeyboardInterrupt:
        sys.exit(130)
