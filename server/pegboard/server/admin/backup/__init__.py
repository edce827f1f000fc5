"""One portable file that holds a whole store: written while games go on, and read back."""
