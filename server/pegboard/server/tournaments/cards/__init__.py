"""Paper scorecards: their totals, entering them, cross-checking them, and a file of them."""
