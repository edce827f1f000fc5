"""The works of `pegboard load`. crowd.py makes the load, and trial.py measures it."""
