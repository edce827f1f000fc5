import os
import shutil
from importlib.util import find_spec

import pytest

from tests.fuzz.running import TARGETS, fuzz, load
from tests.processes import REPOSITORY

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("atheris"), reason="atheris has no wheel for this system"),
]


def test_every_target_is_listed():
    files = (REPOSITORY / "tests" / "fuzz" / "targets").glob("*.py")
    assert {file.stem for file in files} == set(TARGETS)


@pytest.mark.parametrize("name", TARGETS)
def test_a_short_run_reaches_new_code_and_finds_no_fault(name, tmp_path):
    run = fuzz(name, 3, tmp_path, "-seed=1")
    # One seed does not give the same inputs twice, and CI keeps no files.
    assert not run.fault, f"{run.fault}\nThe input: {run.saved and run.saved.read_bytes()!r}"
    assert run.edges > run.edges_at_first > 0


@pytest.mark.parametrize(
    ("name", "file", "sound", "faulty", "shown_by"),
    [
        ("cards", "cards.py", "_RANKS[rank.upper()]", "_RANKS[rank]", "KeyError"),
        ("actions", "legality.py", "0 <= points <=", "0 <= points % 32 <=", "legal_moves"),
    ],
)
def test_a_planted_fault_is_found_and_saved(name, file, sound, faulty, shown_by, tmp_path):
    engine = shutil.copytree(REPOSITORY / "engine/pegboard/engine", tmp_path / "pegboard/engine")
    source = (engine / file).read_text(encoding="utf-8")
    assert sound in source
    (engine / file).write_text(source.replace(sound, faulty), encoding="utf-8")

    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = fuzz(name, 60, tmp_path / "run", "-seed=1", environment=environment)
    assert shown_by in run.fault
    assert run.edges_at_first, "No seed shows the fault: it had to be found."
    load(name).check(run.saved.read_bytes())  # and the engine as it is takes that input
