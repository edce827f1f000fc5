"""This error is apart from `errors.py`, so that importing the store does not load gRPC."""


class StoreUnavailable(Exception):
    """The store did not answer. A write may or may not have happened."""
