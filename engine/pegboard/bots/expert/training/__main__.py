"""Make the expert's tables by self-play."""

import argparse
from pathlib import Path

from pegboard.bots.expert import tables
from pegboard.bots.expert.training.selfplay import Course, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(tables.__file__).with_name(tables.FILE))
    options = parser.parse_args()
    if options.seed < 0:
        parser.error(f"The seed is 0 or more, not {options.seed}.")
    if not options.out.parent.is_dir():
        parser.error(f"There is no folder {options.out.parent}.")
    made = train(options.seed, Course(), print)
    with options.out.open("wb") as file:
        made.save(file)
    print(f"Wrote {options.out}: {options.out.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
