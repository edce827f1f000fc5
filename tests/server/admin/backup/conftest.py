from tests.server.store.conftest import (  # noqa: F401 (backups are tested on every kind of store)
    _shared_cluster,
    _shared_valkey,
    _shared_valkey_cluster,
    store_address,
)
