"""Readers of the public surface. docs/compatibility.md says what is promised."""
