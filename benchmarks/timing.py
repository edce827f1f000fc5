"""Timing programs side by side on a machine that is busy with other things."""

from collections.abc import Callable, Mapping
from statistics import median
from time import process_time


def side_by_side(jobs: Mapping[str, Callable[[], object]], *, rounds: int) -> dict[str, float]:
    """Each job's median CPU seconds. They take turns, so that a slow period hits them all."""
    for job in jobs.values():
        job()  # to fill caches
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            started = process_time()
            job()
            seconds[name].append(process_time() - started)
    return {name: median(times) for name, times in seconds.items()}


def report_ratio(what: str, ratio: float, *, at_least: float) -> bool:
    met = ratio >= at_least
    print(f"{what}: {ratio:.2f}x. The target of {at_least:g}x is {'met' if met else 'MISSED'}.")
    return met


def report_targets(targets: Mapping[str, tuple[float, float]]) -> bool:
    """Each is what was found, and the most that it may be."""
    for what, (found, most) in targets.items():
        outcome = "met" if found <= most else "MISSED"
        print(f"{what}: {found:.3g}. The target of at most {most:g} is {outcome}.")
    return all(found <= most for found, most in targets.values())
