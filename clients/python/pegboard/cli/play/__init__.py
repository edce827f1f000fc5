"""A person at the table. `play` and `join` differ only in how they find a seat."""

from pegboard.cli.play.session import play_session

__all__ = ["play_session"]
