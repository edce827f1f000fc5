"""The `pegboard` command. Start at main.py; docs/commands.md describes it."""
