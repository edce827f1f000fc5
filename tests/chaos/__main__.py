"""`make chaos`."""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time

from tests.chaos.checker import check
from tests.chaos.report import report
from tests.chaos.run import FULL, SHORT, play_through_faults
from tests.chaos.site import STORES


def is_clean(store, plan, seed):
    print(f"{STORES[store]}, with --seed {seed}", flush=True)
    folder, began = tempfile.mkdtemp(prefix="pegboard-chaos-"), time.monotonic()
    run = asyncio.run(play_through_faults(folder, plan, seed, store))
    verdict = check(run)
    print(report(run, verdict), f"It took {time.monotonic() - began:.0f} seconds.\n", sep="\n")
    if verdict.breaches:
        print(f"The store and the servers' logs are in {folder}.\n")
    else:
        shutil.rmtree(folder)
    return not verdict.breaches


def main():
    parser = argparse.ArgumentParser("python -m tests.chaos", description="Play through faults.")
    parser.add_argument("--only", choices=STORES, help="one store, instead of each in turn")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--short", action="store_true", help="each fault once, and few games")
    given = parser.parse_args()
    plan, stores = SHORT if given.short else FULL, [given.only] if given.only else STORES
    verdicts = [is_clean(store, plan, given.seed) for store in stores]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
