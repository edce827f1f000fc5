"""Fuzz each parser, and the judging of actions, in turn. It is `make fuzz`."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from tests.fuzz.running import TARGETS, fuzz, load
from tests.processes import REPOSITORY


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU, for each target")
    parser.add_argument("--folder", type=Path, default=REPOSITORY / ".tools" / "fuzz")
    parser.add_argument("--again", type=Path, metavar="FILE", help="run just this saved input")
    options = parser.parse_args()
    for name in set(options.targets) - set(TARGETS):
        parser.error(f"There is no target {name!r}. Choose from {', '.join(TARGETS)}.")
    if options.again:
        if len(options.targets) != 1:
            parser.error("Name the one target that saved the input.")
        load(options.targets[0]).check(options.again.read_bytes())
        return 0
    if not find_spec("atheris"):
        parser.error("Fuzzing needs atheris, which runs on x86-64 Linux with Python 3.11 to 3.13.")

    failed = False
    for name in options.targets or TARGETS:
        run = fuzz(name, options.seconds, options.folder / name)
        if run.fault:
            failed = True
            print(f"{name}: FAILED\n{run.fault}", flush=True)
            if run.saved:
                print(f"To see it again: {parser.prog} {name} --again {run.saved}\n")
        else:
            print(
                f"{name}: {run.executions:,} inputs, {run.edges_at_first:,} edges of code at first"
                f" and {run.edges:,} at the end, {run.megabytes} MB",
                flush=True,
            )
    return int(failed)


sys.exit(main())
