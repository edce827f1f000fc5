"""What each request adds to the log of a tournament."""
