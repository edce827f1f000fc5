"""The ways in. Every door binds the same RPCs, with the same checks and the same errors."""
