"""Rosters as text, in any encoding and with any separator."""

from pegboard.server.clubs.numbers import typed_number
from pegboard.server.players.names import name_key, tidy_name
from pegboard.server.tournaments.rosters.lines import Question
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show, stretched
from tests.processes import REPOSITORY
from tests.server.tournaments.rosters.kit import read

WORDS = [
    *("Name", "Player", "Surname", "First name", "Prezime i ime", "Member no.", "ID", "#", "Seed"),
    *("Rank", "Email", "sep=;\n", "Total: 3", "Club night", "\n\n", '""', '="007"', "'=", "1. "),
    *(
        "1.2E+1",
        "1,234",
        "3-MAR",
        "#REF!",
        "Err:502",
        "Partner",
        "Status",
        "n/a",
        "2nd",
        ", Jr.",
        "Ã©",
        "Ä\x8d",
        *ODD_TEXT,
    ),
    *(b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0", b"\xe8", b"\x9a", b"\x81"),
]


def seeds():
    example = (REPOSITORY / "examples" / "roster.csv").read_text(encoding="utf-8")
    short = "".join(example.splitlines(keepends=True)[:5])
    texts = [
        *(example, short.replace(",", "\t"), short.partition("\n")[2]),
        'Club night\n\nNo.;Name;Seed\n1;"Horvat, Ana";2\n2;Ivan Babić;1\n\nTotal: 2\n',
        "Horvat, Ana\nBabić, Ivan\n",
        "| Prezime i ime | ID |\n|---|---|\n| Horvat Ana | 001234 |\n",
    ]
    return [*[text.encode() for text in texts], short.encode("cp1250"), short.encode("utf-16")]


def check(data):
    if data.startswith((b"PK", b"\xd0\xcf")):  # a workbook is read by a library, in its own process
        return
    check_reading(lambda: read(stretched(data, 30_000)))


def check_reading(read_rows):
    try:
        rows = read_rows()
    except Question as question:
        check_is_fit_to_show(question.refusal("roster").sentence, 600)
        return
    sound = [row for row in rows if not row.doubt]
    for row in rows:
        check_is_fit_to_show(row.doubt or "sound", 600)
    assert len({row.number or (name_key(row.name),) for row in sound}) == len(sound)
    for row in sound:
        assert row.line.number >= 1 and row.seed >= 0
        assert tidy_name(row.name) == row.name
        assert typed_number(row.number) == row.number
