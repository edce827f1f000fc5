"""Standing contests of submitted bots. The server keeps them, and runners play them."""
