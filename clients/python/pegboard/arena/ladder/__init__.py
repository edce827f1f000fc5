"""A ladder's runner, which plays the games that a server asks for."""
