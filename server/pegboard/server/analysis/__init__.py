"""Questions about cards, apart from any match."""
