"""Version 0.1.0, installed beside today's code, for the benchmarks that compare the two."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

COMMIT = "78ad035"
ROOT = Path(__file__).parent.parent
VENV = ROOT / ".tools" / f"released-{COMMIT}"


def released_program(name: str) -> Path:
    """0.1.0's `python`, `pegboard` or `pegboard-server`. The first call installs them from git."""
    installed = VENV / ".installed"
    if not installed.exists():
        _install()
        installed.touch()
    return VENV / "bin" / name


def _install() -> None:
    uv = [sys.executable, "-m", "uv", "--quiet"]
    with TemporaryDirectory() as source:
        files = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", source], input=files, check=True)
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, VENV], check=True)
        options = ["--python", str(VENV), "--compile-bytecode", "--constraint", "constraints.txt"]
        subprocess.run([*uv, "pip", "install", *options, ".[training]"], cwd=source, check=True)
