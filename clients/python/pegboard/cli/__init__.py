"""The `pegboard` command. Start at main.py; docs/play.md is the guide."""
