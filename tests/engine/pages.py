"""The examples in the pages under docs/."""

import doctest
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def page(name):
    """The text of a page, named by its path under docs/, such as `guides/operator.md`."""
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples(text, language):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def run_session(text):
    """Run the `pycon` examples as one session."""
    session = "".join(examples(text, "pycon"))
    failed, attempted = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(session, {}, "docs", None, 0)
    )
    assert attempted
    assert not failed
