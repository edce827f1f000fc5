"""A bot that stays online: finding it matches, and keeping its score."""
