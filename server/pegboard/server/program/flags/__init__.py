"""The flags of `pegboard-server`, by subject. `main` reads them into `Settings`."""
