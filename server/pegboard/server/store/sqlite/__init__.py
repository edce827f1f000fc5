"""The store in one SQLite file, which needs nothing installed."""
