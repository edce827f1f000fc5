"""Names for the kinds of array, and distributions of points as arrays."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]


def histograms(points: Ints, weights: Floats, size: int) -> Floats:
    """Turn the last axis, of weighted cases, into the chance of 0, 1, … `size - 1` points."""
    rows = np.arange(points.size // points.shape[-1]).reshape(*points.shape[:-1], 1)
    cells = (rows * size + points).ravel()
    found = np.bincount(cells, np.broadcast_to(weights, points.shape).ravel(), rows.size * size)
    return normalised(found.astype(float, copy=False).reshape(*points.shape[:-1], size))


def normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]


def mean(chances: Floats) -> Floats:
    return chances @ np.arange(chances.shape[-1], dtype=float)


def with_bonus(chances: Floats, points: int, chance: Floats | float) -> Floats:
    """The distribution when there is this `chance` of so many `points` more."""
    moved = chances[..., :-points] * chance
    result = chances.copy()
    result[..., :-points] -= moved
    result[..., points:] += moved
    return result


def shifts(chances: Floats, count: int) -> Floats:
    """The distribution with 0, 1, … `count - 1` points added, a row each.

    `shifts(chances, n) @ values` is the mean value of each of the first n scores, once the points
    are added to it.
    """
    *outer, size = chances.shape
    width = size + count - 1
    # Rows that are read one shorter than they were written each start one place further on.
    rows = np.zeros((*outer, count, width + 1))
    rows[..., :size] = chances[..., None, :]
    return rows.reshape(*outer, -1)[..., : count * width].reshape(*outer, count, width)
