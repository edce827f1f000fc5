"""Record the public surface in released/. With --check, only fail if it has been broken."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from surface import commands, outputs, python, server, typescript
from surface.facts import breaks
from surface.protos import PUBLIC_RULES, STORED_RULES, Protos

REPOSITORY = Path(__file__).resolve().parent.parent

READERS: dict[str, Callable[[], Iterable[str]]] = {
    "python.txt": python.facts,
    "typescript.txt": lambda: typescript.facts(REPOSITORY / "clients" / "typescript"),
    "commands.txt": lambda: commands.facts(REPOSITORY),
    "outputs.txt": lambda: outputs.facts(REPOSITORY),
    "server.txt": lambda: server.facts(REPOSITORY),
}
PROTOS = {
    "protocol.binpb": Protos(REPOSITORY / "proto", PUBLIC_RULES),
    "logs.binpb": Protos(REPOSITORY / "server", STORED_RULES),
}


def release(
    folder: Path,
    present: Mapping[str, Iterable[str]],
    protos: Mapping[str, Protos],
    *,
    check: bool = False,
    force: bool = False,
) -> None:
    """Exits, having written nothing, at a break that is not forced."""
    found = [f"{name} is missing" for name in (*present, *protos) if not (folder / name).exists()]
    for name, facts in present.items():
        if (folder / name).exists():
            released = (folder / name).read_text("utf-8").splitlines()
            found += [f"{name}: {each}" for each in breaks(released, facts)]
    for name, files in protos.items():
        if (folder / name).exists():
            found += [f"{name}: {each}" for each in files.breaks(folder / name)]
    if found:
        print(*found, sep="\n", file=sys.stderr)
        if not force:
            sys.exit("That breaks what was released. Keep the old way working beside the new.")
    if check:
        return
    folder.mkdir(exist_ok=True)
    for name, facts in present.items():
        lines = [f"{fact}\n" for fact in sorted(facts)]
        (folder / name).write_text("".join(lines), "utf-8", newline="\n")
    for name, files in protos.items():
        files.record(folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--check", action="store_true", help="record nothing")
    how.add_argument("--force", action="store_true", help="record even a break")
    asked = parser.parse_args()
    present = {name: set(read()) for name, read in READERS.items()}
    release(REPOSITORY / "released", present, PROTOS, check=asked.check, force=asked.force)


if __name__ == "__main__":  # the arena's workers import this file
    main()
