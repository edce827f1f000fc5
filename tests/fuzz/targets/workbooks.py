"""Workbooks. An input is an .xls file, or the parts of an .xlsx or .ods file, not yet zipped.

The library is compiled, so only our own code guides the changes. As on a server, it runs in a
process of its own, and may use up its memory there.
"""

import os
import pickle
import resource
import signal
from contextlib import suppress
from datetime import date
from zipfile import ZIP_STORED

import psutil
import python_calamine  # noqa: F401  # or each process would load it again
import xlrd  # noqa: F401

from pegboard.server.tournaments.rosters import workbook
from pegboard.server.tournaments.rosters.lines import Question
from pegboard.server.tournaments.rosters.sheet import SheetReader
from tests.fuzz.targets import rosters
from tests.server.tournaments.rosters import kit
from tests.server.tournaments.rosters.test_workbook import ROWS, open_document

_BETWEEN = b"\n--\n"
_NOT_READ = "docProps/", "xl/theme/"

WORDS = [
    *(' t="e"', ' t="b"', ' t="d"', ' t="s"', ' s="1"', ' state="hidden"', "<f>1/0</f>", "1e999"),
    *("XFD1048576", "_x0000_", "_xD800_", "&#27;", ' table:number-rows-repeated="99999"'),
    *rosters.WORDS,
]


def seeds():
    book = kit.workbook(*ROWS, ("Bo", date(2020, 3, 1)), ("Cy", "#REF!"), ("Di", True))
    book.create_sheet("Notes").append(("Bring cards",))
    yield from (path.read_bytes() for path in sorted(kit.FILES.glob("*.xls")))
    for data in (kit.saved(book), open_document(ROWS)):
        parts = [each for each in kit.unzipped(data).items() if not each[0].startswith(_NOT_READ)]
        yield _BETWEEN.join(name.encode() + b"\n" + content for name, content in parts)


def mutated(data, random):
    """Most changes of bytes spoil the XML. These change a cell's text."""
    start = data.find(random.choice([b"<t>", b"<v>", b":p>"]), random.randrange(len(data) + 1)) + 3
    word = random.choice(WORDS)
    word = word.encode() if isinstance(word, str) else word
    return data[:start] + word + data[random.choice([start, data.find(b"<", start)]) :]


def check(data):
    if not data.startswith(b"\xd0\xcf\x11\xe0"):
        parts = [part.partition(b"\n") for part in data.split(_BETWEEN)]
        files = {repr(name)[2:-1] or "a": content for name, _, content in parts}
        data = kit.zipped(files, ZIP_STORED)
    rosters.check_reading(lambda: kit.read(data, reader=_ForkingReader))


class _ForkingReader(SheetReader):
    """Starting Python afresh for each input would take a hundred times as long."""

    async def _workbook(self, data):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            _read_and_exit(data, writing)
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            answer = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])  # noqa: ASYNC222  # it has ended
        assert status in (0, -signal.SIGABRT, -signal.SIGKILL), f"The reader ended with {status}."
        if not answer or (sheets := pickle.loads(answer)) is None:
            raise Question("It cannot be read.")
        for name, lines in sheets.items():
            "".join([name, *[cell for line in lines for cell in line.cells]]).encode()
        return sheets


def _read_and_exit(data, pipe):
    status = 1
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.environ["RUST_BACKTRACE"] = "0"
        for each in (signal.SIGABRT, signal.SIGSEGV):  # libFuzzer has handlers for them
            signal.signal(each, signal.SIG_DFL)
        most = psutil.Process().memory_info().vms + (64 << 20)
        for kind, limit in [("AS", most), ("CPU", 1), ("CORE", 0)]:
            resource.setrlimit(getattr(resource, f"RLIMIT_{kind}"), (limit, limit))
        with suppress(MemoryError), os.fdopen(pipe, "wb") as file:
            pickle.dump(workbook.read(data), file)
        status = 0
    finally:
        os._exit(status)
