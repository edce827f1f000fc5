"""The updates that go out to players and watchers, and the actions that come in."""
