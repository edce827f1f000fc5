"""What a match is, worked out from its log. Nothing here does I/O."""
