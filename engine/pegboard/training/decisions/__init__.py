"""The decisions in game records, as the environments' observations, masks and actions."""
