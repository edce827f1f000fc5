"""The web page. Its source is in clients/web, and `make web` writes it to built/."""

from pegboard.server.page.files import Page

__all__ = ["Page"]
