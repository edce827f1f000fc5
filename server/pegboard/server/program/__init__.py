"""The `pegboard-server` command: flags, settings, logging, starting, stopping and workers."""
