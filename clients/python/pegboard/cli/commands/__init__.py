"""One module for each command, listed in `pegboard.cli.main`."""
