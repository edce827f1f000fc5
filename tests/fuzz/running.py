"""One run of one target: its seeds, a process under atheris, and what came of it.

A target is a module with `seeds()`, the `WORDS` of its format, and `check(data)`, which raises
only if the product has a fault. With `mutated(data, random)`, it makes half of the changes itself.
"""

import importlib
import re
import subprocess
import sys
from hashlib import sha1
from pathlib import Path
from typing import NamedTuple

from tests.processes import REPOSITORY

TARGETS = (
    *("cards", "records", "actions", "backups", "settings", "rosters", "workbooks", "scorecards"),
    *("archives", "reports", "saved_runs"),
)

_LIMITS = ("-max_len=8192", "-timeout=120", "-rss_limit_mb=600", "-malloc_limit_mb=200")


class Run(NamedTuple):
    executions: int
    edges_at_first: int
    edges: int
    megabytes: int
    fault: str
    saved: Path | None


def load(name):
    return importlib.import_module(f"tests.fuzz.targets.{name}")


def fuzz(name, seconds, folder, *flags, environment=None):
    """Inputs that reach new code stay in the folder, so the next run starts from them."""
    target, folder = load(name), folder.resolve()
    corpus, words, log = folder / "corpus", folder / "words", folder / "log"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in target.seeds():
        (corpus / sha1(seed).hexdigest()).write_bytes(seed)
    words.write_text("".join(f'"{_escaped(word)}"\n' for word in target.WORDS))
    command = [
        # Linux starts a child's peak memory at its parent's, and libFuzzer's limit reads the peak.
        # So a small shell starts the fuzzer, because this test process may once have been large.
        *("sh", "-c", '"$@"; exit', "sh"),
        *(sys.executable, "-m", "tests.fuzz.instrumented", name, str(seconds), str(corpus)),
        *(f"-dict={words}", f"-artifact_prefix={folder}/", *_LIMITS, *flags),
        *("-print_final_stats=1", "-entropic_scale_per_exec_time=1", "-len_control=100"),
    ]
    with log.open("wb") as file:
        ended = subprocess.run(command, cwd=REPOSITORY, env=environment, stdout=file, stderr=file)
    return _read(log.read_text(errors="replace"), failed=ended.returncode != 0)


def _escaped(word):
    return "".join(f"\\x{byte:02x}" for byte in (word.encode() if isinstance(word, str) else word))


def _read(log, *, failed):
    def last(pattern):
        return int([0, *re.findall(pattern, log)][-1])

    saved = re.search(r"Test unit written to (.*)", log)
    ending = re.split(r"(?m)^#\d+\t.*\n", log)[-1].partition("SUMMARY: libFuzzer")[0]
    return Run(
        executions=last(r"number_of_executed_units: +(\d+)"),
        edges_at_first=last(r"INITED cov: (\d+)"),
        edges=last(r" cov: (\d+)"),
        megabytes=last(r"peak_rss_mb: +(\d+)"),
        fault=(ending[-4000:] or "The process died.") if failed else "",
        saved=Path(saved[1]) if saved else None,
    )
