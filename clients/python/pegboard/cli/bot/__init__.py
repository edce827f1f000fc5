"""The works of `pegboard bot`: loading a bot, finding it matches, and keeping its score."""
