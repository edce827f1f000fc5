"""Games and a tournament played through every kind of fault, and a check of what became of them.

`run.py` sets `players.py` going on a `site.py` while `faults.py` harms it. All that they know goes
into a `ledger.py`, which `checker.py` holds against the store as `archive.py` reads it.
"""
