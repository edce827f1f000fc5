import re

import pytest

from pegboard.arena.results import checkpoint
from pegboard.cli import saved
from pegboard.engine.record import model as record
from pegboard.server.admin.backup import file as backup
from pegboard.server.store import contract as store
from tests.processes import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(REPOSITORY).as_posix()


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_leads_somewhere(page):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)" ]+)', prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name(page) for page in PAGES[1:] if f"({name(page)})" not in readme] == []


def test_the_docs_give_the_version_of_each_stored_format():
    table = prose(REPOSITORY / "docs" / "compatibility.md")
    assert dict(re.findall(r"(?m)^\| (.+?) \| (\d.*?) \|", table)) == {
        "An SQLite store": f"{store.FORMAT}",
        "A Redis store": f"{store.FORMAT}",
        "A backup": f"{backup.VERSION}, holding a store of version {store.FORMAT}",
        "A [game record](records.md)": f"{record.FORMAT_VERSION}",
        "A saved arena run": f"{checkpoint._FORMAT}",
        "The files in the command line's folder": f"{saved.FORMAT}",
    }
