"""Member numbers, as a person meant them before a spreadsheet had them."""

import re
import unicodedata

from pegboard.server.common.errors import bad_request, quote
from pegboard.server.common.language import tr

_LONGEST = 32
_WHOLE = re.compile(r"([0-9]+)(?:[.,]0{0,2}|[.,]0{4,})?")
_THOUSANDS = re.compile(r"([1-9][0-9]{0,2}(?:[,.' ’][0-9]{3})+)(?:[.,]00?)?")
_MONTH = "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
_SPOILT = re.compile(
    rf"[0-9][0-9]?-{_MONTH}|{_MONTH}-[0-9][0-9]|[0-9]([.,][0-9]+)?E\+[0-9]+|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}.*"
)
_FORMULA_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.]*[!?]|##+|ERR:\d{3}")
"""Such as #DIV/0!, in any language. #N/A is not here: it says that there is no number."""
NOTHING = re.compile(
    r"[-–—?/.]*|n/?a|none|null|nan|tbd|new|guest|unseeded|nema|gost|yes|no|da|ne", re.I
)
"""What people write in a cell for which they have no number."""


def typed_number(text: str) -> str:
    """The same for 001234, 1234.0 and 1,234, which are one number saved in three ways."""
    typed = unicodedata.normalize("NFKC", text[: 4 * _LONGEST]).upper().strip()
    number = re.sub("[‐‑–—−]", "-", re.sub(r"^[#\s]+", "", typed))
    if _FORMULA_ERROR.fullmatch(typed):
        sentence = tr(
            "{text} is a spreadsheet's error, and no member number. Type the number there.",
            text=quote(text),
        )
        raise bad_request("member_number", sentence)
    if NOTHING.fullmatch(number):
        return ""
    if _SPOILT.fullmatch(number):
        sentence = tr(
            "A spreadsheet has changed the member number {text}. Format its column as "
            "text, and type it again.",
            text=quote(text),
        )
        raise bad_request("member_number", sentence)
    if len(number) > _LONGEST or not number.isprintable():
        raise bad_request(
            "member_number", tr("{text} cannot be a member number.", text=quote(text))
        )
    whole = _WHOLE.fullmatch(number) or _THOUSANDS.fullmatch(number)
    return str(int(re.sub("[^0-9]", "", whole[1]))) if whole else number
