from tests.server.public.conftest import public, unopened

__all__ = ["public", "unopened"]
