"""Rosters as xlsx. An input is the parts that differ from a sound workbook's, zipped here."""

import re
from datetime import date
from functools import cache
from zipfile import ZIP_STORED

import pegboard.server.tournaments.rosters.workbook  # noqa: F401 (imported now, it is instrumented)
from tests.fuzz.kit import stretched
from tests.fuzz.targets import rosters
from tests.server.tournaments.rosters.kit import SHEET, saved, unzipped, workbook, zipped

_NEXT_PART = b"\n--"

_PLACES = (rb' \w+="([^":]*)"', rb"<[tv]>([^<]*)<", rb"(<c .*?</c>)", rb"(<row .*?</row>)")
_VALUES = [
    *("", "0", "1", "-1", "2.5", "1e12", "1e999", "nan", "99999999999", "b", "d", "e", "s", "str"),
    *(
        "A1",
        "A3",
        "IW2",
        "XFD1048576",
        "A1:C9",
        "A:A",
        "2:3",
        "B3:A1",
        "hidden",
        "_x000D_",
        "&#10;",
    ),
    *("Name", "ID", "Seed", "Total", "Horvat, Ana", "#REF!", "2020-03-01", "12:30:00", "\u202e"),
]

WORDS = [
    *(' t="s"', ' t="b"', ' t="d"', ' t="e"', ' t="str"', ' s="1"', ' hidden="1"', ' r="0"'),
    *(' r="-1"', ' r="XFD1048576"', ' state="hidden"', "<f>A1</f>", "<v>1e999</v>", "<v>-1</v>"),
    *('<mergeCell ref="A1:C9"/>', '<mergeCell ref="A:A"/>', '<row r="9"/>', "<c/>", "_x000D_"),
    *("&#10;", "&amp;", '<!DOCTYPE a [<!ENTITY b "c">]>', "<extLst><ext/></extLst>"),
    *(f"\n--{name}\n" for name in ("content.xml", "xl/sharedStrings.xml", "xl/styles.xml")),
    *rosters.WORDS,
]


@cache
def _sound_parts():
    book = workbook(
        ("First name", "Last name", "Member number", "Joined"),
        ("Ana", "Horvat", 101, date(2020, 3, 1)),
        ("Čedo", None, 102.0, "=A1"),
    )
    book.active.merge_cells("B2:B3")
    book.active.row_dimensions[3].hidden = True
    book.create_sheet("Results").append(("Ana", 121))
    parts = unzipped(saved(book))
    return {name: xml for name, xml in parts.items() if "docProps" not in name}


def seeds():
    parts = _sound_parts()
    plain = unzipped(saved(workbook(("Name", "Seed"), ("Horvat, Ana", 1), ("Ivan Babić", 2))))
    return [
        *[f"{name}\n".encode() + xml for name, xml in parts.items() if "theme" not in name],
        f"{SHEET}\n".encode() + plain[SHEET],
        zipped(parts),
    ]


def mutated(data, random):
    """Most changes of bytes leave no XML. These change one value, cell or row."""
    if not (places := list(re.finditer(random.choice(_PLACES), data))):
        return data
    here, other = random.choice(places), random.choice(places)[1]
    new = random.choice([random.choice(_VALUES).encode()] * 3 + [other, here[1] + other])
    return data[: here.start(1)] + new + data[here.end(1) :]


def check(data):
    if not data.startswith(b"PK"):  # or else it is the archive itself that is changed
        changes = (part.partition(b"\n") for part in stretched(data, 30_000).split(_NEXT_PART))
        named = {name[:60].decode("latin-1").replace("\0", ""): xml for name, _, xml in changes}
        named.pop("", None)
        data = zipped(_sound_parts() | named, ZIP_STORED)
    rosters.check_roster(data)
