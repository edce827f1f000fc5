"""Finding players, news, table talk and blocking."""
