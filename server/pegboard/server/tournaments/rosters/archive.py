"""The zip archive that a workbook is, opened so that a stranger's cannot cost much."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pegboard.server.tournaments.rosters.roster import SAVE_AGAIN, RosterError

_MOST_PARTS = 1000
_MOST_BYTES = 16 << 20
_MOST_MARKUP = 400_000  # tags and attributes: enough for 2,000 players in some 15 columns
_MOST_STYLE_MARKUP = 100_000  # a style takes far longer to read than a cell
_TOO_LARGE = (
    "The workbook holds too much, perhaps a great many empty rows."
    " Copy just the players to a new one, or save their sheet as CSV."
)
_OTHER_ARCHIVES = {
    "content.xml": "an OpenDocument file (.ods)",
    "Index/Document.iwa": "a Numbers file (.numbers)",
    "Index.zip": "a Numbers file (.numbers)",
    "word/document.xml": "a Word document",
    "xl/workbook.bin": "a binary workbook (.xlsb)",
}


class Unpacked(BytesIO):
    """Counts what is read, not what is held: a workbook can name one large part many times."""

    _bytes = _markup = 0

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._bytes += len(data)
        self._markup += _markup(data)
        if self._bytes > 2 * _MOST_BYTES or self._markup > _MOST_MARKUP:
            raise RosterError(_TOO_LARGE)
        return data


def unpack(data: bytes) -> Unpacked:
    """The same archive without compression, so that no part is larger than it seems."""
    unpacked = Unpacked()
    with ZipFile(BytesIO(data)) as source, ZipFile(unpacked, "w") as copy:
        _check_is_workbook(source.namelist())
        parts = source.infolist()
        if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > _MOST_BYTES:
            raise RosterError(_TOO_LARGE)
        for name, part in {part.filename: part for part in parts}.items():
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile  # zipfile unpacks the other kinds without a limit
            with source.open(part) as packed:
                content = packed.read(part.file_size)
            if _markup(content) > (_MOST_STYLE_MARKUP if name == "xl/styles.xml" else _MOST_MARKUP):
                raise RosterError(_TOO_LARGE)
            copy.writestr(name, content)
    return unpacked


def _markup(xml: bytes) -> int:
    return xml.count(b"<") + xml.count(b"=")


def _check_is_workbook(names: list[str]) -> None:
    for name, kind in _OTHER_ARCHIVES.items():
        if name in names:
            raise RosterError(f"This is {kind}. Open the roster in a spreadsheet. {SAVE_AGAIN}")
    if "[Content_Types].xml" not in names:
        raise RosterError("This is a zip archive. Unpack it, and import the roster that is in it.")
