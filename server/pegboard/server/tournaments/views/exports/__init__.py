"""A tournament as files. `downloads` sends them, and the other modules make them."""
