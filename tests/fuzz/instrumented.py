"""The process that atheris runs in. Its arguments are a target, its seconds, and libFuzzer's."""

import os
import signal
import sys
import warnings
from random import Random

import atheris

from tests.fuzz.running import load

_MOST_SECONDS_FOR_AN_INPUT = 3


def process_time():
    """With that of the processes that a target has started."""
    return sum(os.times()[:4])


def main(name, seconds, *flags):
    warned = []  # a server would print them in the middle of its log
    warnings.showwarning = lambda warning, *_: warned.append(warning)
    with atheris.instrument_imports(include=["pegboard", "tomllib"]):
        target = load(name)
    # Time is the processor's, so that a busy machine neither cuts a run short nor fails it.
    end = process_time() + float(seconds)

    def run_one(data):
        start = process_time()
        target.check(data)
        now = process_time()
        assert not warned, warned
        assert now - start < _MOST_SECONDS_FOR_AN_INPUT, f"It took {now - start:.1f} seconds."
        if now > end:
            signal.raise_signal(signal.SIGUSR1)  # libFuzzer's way to stop in good order

    def mutate(data, most, seed):
        if seed % 2 and hasattr(target, "mutated"):
            return target.mutated(data, Random(seed))[:most]
        return atheris.Mutate(data, most)

    atheris.Setup([sys.argv[0], *flags], run_one, custom_mutator=mutate)
    atheris.Fuzz()


main(*sys.argv[1:])
