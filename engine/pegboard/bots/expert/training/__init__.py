"""The seeded self-play that makes the expert's tables. Run it with `make tables`."""
