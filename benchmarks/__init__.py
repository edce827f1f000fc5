"""Speed and memory targets. A benchmark is a module here with `run() -> bool`."""
