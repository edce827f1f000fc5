"""The strongest house bot. docs/expert.md says how it decides.

Importing this package is quick: NumPy and the tables load at the first decision.
"""

from pegboard.bots.expert.bot import Expert

__all__ = ["Expert"]
