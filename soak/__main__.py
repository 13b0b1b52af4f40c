"""Runs mixed Intents under faults on a stack of its own, and exits with 1 if a check fails."""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from intentctl.dev.errors import StackError
from intentctl.dev.processes import interruptible
from soak.guards import GUARDS
from soak.report import report
from soak.running import Ground, soak

MOST_INTENTS, MOST_FAULTS = 10_000, 1_000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m soak", description=__doc__)
    parser.add_argument("--intents", type=int, default=2000, help="default 2000")
    parser.add_argument(
        "--faults", type=int, default=115, help="of the replicas; outages come on top; default 115"
    )
    parser.add_argument("--seed", type=int, default=1, help="of the scripts and faults; default 1")
    parser.add_argument(
        "--without",
        nargs="+",
        choices=GUARDS,
        default=[],
        help="remove these guards from the replicas, to see the checks go red",
    )
    given = parser.parse_args()
    if not 1 <= given.intents <= MOST_INTENTS:
        parser.error(f"--intents must be from 1 to {MOST_INTENTS}")
    if not 0 <= given.faults <= MOST_FAULTS:
        parser.error(f"--faults must be from 0 to {MOST_FAULTS}")
    return given


def main() -> int:
    given, began = arguments(), time.monotonic()
    stack = Ground(Path(tempfile.mkdtemp(prefix="soak-")), [GUARDS[g] for g in given.without])
    print(f"Its stack and logs are in {stack.root}, which stays if it fails.", file=sys.stderr)
    try:
        with interruptible():
            stack.up(controller=False)
            outcome = soak(stack, given.intents, given.faults, given.seed)
    except StackError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        return 130
    finally:
        stack.down()
    passed = report(outcome) and len(outcome.dossiers) == given.intents
    print(f"\nSeed {given.seed} took {time.monotonic() - began:.0f} s.")
    if passed:
        shutil.rmtree(stack.root)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
