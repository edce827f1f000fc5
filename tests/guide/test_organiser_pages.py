"""The pages for players, organisers and teachers name real buttons, and their commands work."""

import re
import shlex
import shutil

import pytest

from tests.arena.kit import EXAMPLES, pegboard
from tests.engine.pages import examples, page
from tests.processes import REPOSITORY, ServerProcess

ONLY_EMPHASIS = {"a match's clock keeps running", "PowerShell", "Terminal"}


@pytest.mark.parametrize("guide", ["player", "organiser", "teacher"])
def test_each_name_in_bold_is_on_the_page(guide):
    source = REPOSITORY / "clients" / "web" / "src"
    catalogues = [*source.rglob("words.ts"), *source.rglob("words/en.ts")]
    words = "".join(file.read_text("utf-8") for file in catalogues)
    in_bold = re.findall(r"\*\*([^*]+)\*\*", page(f"guides/{guide}.md"))
    names = {" ".join(name.split()) for name in in_bold} - ONLY_EMPHASIS
    assert names
    assert [name for name in sorted(names) if not re.search(f'["`]{re.escape(name)}', words)] == []


@pytest.mark.slow
def test_two_club_nights_in_a_terminal(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    with ServerProcess(tmp_path) as server:
        text = page("tournaments.md").replace("localhost:50051", server.address)
        for command in "".join(examples(text, "console")).split("$ pegboard ")[1:]:
            line, _, shown = command.partition("\n")
            done = pegboard(*shlex.split(line), folder=tmp_path)
            assert done.returncode == 0, done.stderr
            assert " ".join(shown.split()) in " ".join(done.stdout.split())
    assert len(list(tmp_path.glob("*.xlsx"))) == 1
