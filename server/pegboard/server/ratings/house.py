"""The house bots' ratings, which are fixed so that a rating means the same on every server."""

HOUSE_RATINGS = {"random": 700.0, "greedy": 1442.0, "steady": 1500.0, "expert": 1600.0}
"""From each one's wins against `steady`. docs/expert.md has the measurements."""
