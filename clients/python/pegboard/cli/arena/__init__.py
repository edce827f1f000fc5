"""The works of `pegboard arena`: what it shows during a run, and after."""
