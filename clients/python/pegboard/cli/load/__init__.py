"""The works of `pegboard load`. generator.py makes the load, and trial.py measures it."""
