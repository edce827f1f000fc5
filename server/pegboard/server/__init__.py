"""The server. Its public surface is the `pegboard-server` command and `pegboard.v1`."""
