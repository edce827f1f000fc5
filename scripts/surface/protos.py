"""The .proto files, as buf images."""

import json
import subprocess
import sys
from pathlib import Path
from shutil import which
from typing import NamedTuple


class Protos(NamedTuple):
    folder: Path
    rules: tuple[str, ...]

    def record(self, image: Path) -> None:
        done = self._buf("build", "--exclude-source-info", "--output", str(image.absolute()))
        if done.returncode:
            sys.exit(done.stdout + done.stderr)

    def breaks(self, image: Path) -> list[str]:
        done = self._buf("breaking", "--against", str(image.absolute()))
        return (done.stdout + done.stderr).splitlines() or ["buf failed"] if done.returncode else []

    def _buf(self, *words: str) -> subprocess.CompletedProcess[str]:
        buf = which("buf", path=Path(sys.executable).parent) or "buf"
        config = json.dumps({"version": "v2", "breaking": {"use": self.rules}})
        command = [buf, *words, "--config", config]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)


PUBLIC_RULES = ("FILE",)
"""Others generate code from them, so even a name or a move to another file is a break."""

STORED_RULES = ("WIRE", "FILE_NO_DELETE", "MESSAGE_NO_DELETE", "FIELD_NO_DELETE")
"""A field's name is not stored. But old entries have every field, so none may go."""
