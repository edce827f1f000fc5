"""The TypeScript library's exports, as its own compiler sees them."""

import subprocess
from pathlib import Path


def facts(package: Path) -> list[str]:
    command = ["node", str(Path(__file__).with_suffix(".mjs")), str(package)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return printed.splitlines()
