"""A person at the table. `play` and `join` differ only in how they find a seat."""

from pegboard.cli.sitting.visit import visit

__all__ = ["visit"]
