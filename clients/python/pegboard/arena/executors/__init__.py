"""Where games are played: on this machine, or through a server."""
