"""The parts of `pegboard ladder`."""
