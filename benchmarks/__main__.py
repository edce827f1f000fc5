"""`python -m benchmarks [NAME...]` runs those benchmarks, or all, and fails on a missed target."""

import argparse
import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path


def find_benchmarks(folder: Path) -> list[str]:
    """Modules that define `run`. They are read, not imported: each has needs of its own."""
    return [
        path.stem
        for path in sorted(folder.glob("[!_]*.py"))
        if any(
            isinstance(node, ast.FunctionDef) and node.name == "run"
            for node in ast.parse(path.read_bytes()).body
        )
    ]


def meets_targets(name: str) -> bool:
    print(f"\n== {name} ==", flush=True)
    try:
        return bool(import_module(f"benchmarks.{name}").run())
    except ModuleNotFoundError as error:
        print(f"This needs {error.name}. Run `make bench`, or `pip install -e '.[peers]'` first.")
        return False


def meets_targets_apart(name: str) -> bool:
    """In a process of its own, since what one leaves in memory can halve the next one's speed."""
    check = f"from benchmarks.__main__ import meets_targets; exit(not meets_targets({name!r}))"
    return subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def main() -> None:
    known = find_benchmarks(Path(__file__).parent)
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    names = parser.parse_args().names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"There is no benchmark {unknown[0]!r}. Choose from {', '.join(known)}.")
    if missed := [name for name in names if not meets_targets_apart(name)]:
        sys.exit(f"\nTargets missed: {', '.join(missed)}.")
    print("\nEvery target was met.")


if __name__ == "__main__":
    main()
