"""python -m tests.oracle SEED COUNT: a long run. Each house has a seed of its own, so it can be run again alone."""

import argparse
import math
import sys
from collections import Counter
from random import Random

from tests.oracle.trial import AGREED, trials

PER_HOUSE = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="of the first house")
    parser.add_argument("count", type=int, help="instructions")
    parser.add_argument("--timeout", type=float, default=2.0, help="seconds for each plan")
    parser.add_argument("--all", action="store_true", help="also show what was not judged")
    options = parser.parse_args()
    tally = Counter()
    for seed in range(options.seed, options.seed + math.ceil(options.count / PER_HOUSE)):
        for verdict in trials(Random(seed), PER_HOUSE, options.timeout):
            tally[verdict.outcome] += 1
            if verdict.outcome == "disagreement" or (options.all and verdict.outcome not in AGREED):
                print(f"{verdict.outcome}, seed {seed}: {verdict.text}\n  {verdict.fault}", flush=True)
        if tally.total() % 1000 == 0 or tally.total() >= options.count:
            print(f"{tally.total()} up to seed {seed}: {dict(tally)}", flush=True)
    return int(bool(tally["disagreement"]))


if __name__ == "__main__":
    sys.exit(main())
