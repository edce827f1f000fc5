"""A sheet to print and cut up, with a slip for each entrant's sign-in code."""

from collections.abc import Iterable
from html import escape
from urllib.parse import urlsplit

import segno

from pegboard.server.common.errors import bad_request, check_length
from pegboard.v1.tournament_service_pb2 import EntrantCode

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
  html {{ font: 11pt system-ui, sans-serif }}
  body {{ margin: 0; display: grid; grid-template-columns: 1fr 1fr }}
  section {{ border: 1px dashed #777; padding: 5mm; break-inside: avoid; overflow-wrap: anywhere }}
  h2 {{ margin: 0 0 1mm; font-size: 14pt }}
  p {{ margin: 1mm 0 }}
  img {{ float: right; width: 28mm; margin-left: 3mm }}
  .code {{ font: bold 17pt ui-monospace, monospace; margin: 3mm 0; white-space: nowrap }}
</style>
{slips}
</html>
"""
_SLIP = """<section>
  {picture}<h2><bdi>{name}</bdi></h2>
  <p><bdi>{title}</bdi></p>
  <p class="code">{code}</p>
  <p>{how} Keep it to yourself, and keep it for next time.</p>
</section>"""


def code_sheet(title: str, tournament_id: str, codes: Iterable[EntrantCode], page_url: str) -> str:
    page_url = _checked(page_url)
    slips = []
    for entrant in sorted(codes, key=lambda entrant: entrant.name.casefold()):
        picture, how = "", "This code signs you in on any device."
        if page_url:
            link = f"{page_url}/#/sign-in/{entrant.code}/{tournament_id}"
            image = segno.make(link, micro=False).svg_data_uri(omitsize=True, border=1)
            picture = f'<img src="{escape(image)}" alt="A QR code that signs you in">'
            how = f"Scan the square, or go to {escape(page_url)} and sign in with this code."
        names = {"name": escape(entrant.name), "title": escape(title)}
        slips.append(_SLIP.format(picture=picture, code=entrant.code, how=how, **names))
    return _PAGE.format(title=escape(title), slips="\n".join(slips) or "<p>Nobody has a code.</p>")


def _checked(page_url: str) -> str:
    check_length("page_url", page_url, 200)
    try:
        if not page_url or urlsplit(page_url).scheme in ("http", "https"):
            return page_url.rstrip("/")
    except ValueError:
        pass
    raise bad_request("page_url", "page_url is an address that starts with http:// or https://.")
