"""Bots once they are loaded, and the processes that they run in."""
