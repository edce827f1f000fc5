"""Who in this process wants waking when a log or an index changes."""

from collections.abc import Callable, KeysView

from pegboard.server.store.contract import Wake


class Followers:
    def __init__(self, on_change: Callable[[str], None] = lambda _: None) -> None:
        """`on_change` hears when a name gets its first follower or loses its last."""
        self._on_change = on_change
        self._wakes: dict[str, list[Wake]] = {}

    @property
    def names(self) -> KeysView[str]:
        return self._wakes.keys()

    def add(self, name: str, wake: Wake) -> Callable[[], None]:
        wakes = self._wakes.setdefault(name, [])
        wakes.append(wake)
        if len(wakes) == 1:
            self._on_change(name)

        def remove() -> None:
            wakes.remove(wake)
            if not wakes:
                del self._wakes[name]
                self._on_change(name)

        return remove

    def wake(self, name: str) -> None:
        for wake in list(self._wakes.get(name, ())):
            wake()

    def wake_all(self) -> None:
        for name in list(self._wakes):
            self.wake(name)
