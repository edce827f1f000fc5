"""Numbers that cost next to nothing to keep.

prometheus-client's own take a lock for each addition, and would be imported at every start. These
are written by the event loop alone, and become its families only when somebody asks.
"""

from bisect import bisect_left

ALL: "list[Count | Durations]" = []


class Count:
    """It only rises."""

    def __init__(self, name: str, meaning: str, *labels: str) -> None:
        self.name, self.meaning, self.labels = name, meaning, labels
        self.values: dict[tuple[str, ...], float] = {} if labels else {(): 0}
        ALL.append(self)

    def add(self, *labels: str, by: float = 1) -> None:
        self.values[labels] = self.values.get(labels, 0) + by


class Level(Count):
    """It rises and falls."""

    def set(self, value: float) -> None:
        self.values[()] = value


class Durations:
    BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)

    def __init__(self, name: str, meaning: str) -> None:
        self.name, self.meaning = name, meaning
        self.counts = [0] * (len(self.BOUNDS) + 1)
        self.total = 0.0
        ALL.append(self)

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(self.BOUNDS, seconds)] += 1
        self.total += seconds
