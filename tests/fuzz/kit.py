"""What the targets share."""

import re

STRETCH = b"\x02"
"""A few bytes between two of these are repeated, to find work that outgrows its input."""

ODD_TEXT = [
    *("\0", "\r", "\r\n", "\t", "\x1b[2J", "\x85", "\xa0", "\u200b", "\u200d", "\u2028", "\u202e"),
    *(
        "\ufeff",
        "\ufffd",
        "\u0301",
        "\u0316",
        "ſ",
        "İ",
        "ß",
        "K",
        "²",
        "٣",
        "５",
        "ﷺ",
        "–",
        "’",
        "“",
    ),
    *(STRETCH + run.encode() + STRETCH for run in ("9", "f", " ", "a.", "\u0301\u0316")),
]

_STRETCHED = re.compile(b"%b([^%b]{1,8})%b" % (STRETCH, STRETCH, STRETCH))


def stretched(data, size):
    return _STRETCHED.sub(lambda found: found[1] * (size // len(found[1])), data, count=1)


def check_is_fit_to_show(sentence, longest=500):
    assert 0 < len(sentence) <= longest, sentence
    assert sentence.replace("\u200c", "").replace("\u200d", "").isprintable(), ascii(sentence)
