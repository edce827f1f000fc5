"""The examples in docs/expert.md are true."""

import doctest
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_python_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs/expert.md").read_text(encoding="utf-8")
    examples = "".join(re.findall("```pycon\n(.*?)```", page, re.DOTALL))
    session = doctest.DocTestParser().get_doctest(examples, {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted
    assert not failed
