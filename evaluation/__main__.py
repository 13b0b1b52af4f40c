"""Runs the evaluation on a real stack, prints one table, and exits with 1 if a row fails."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from evaluation.rows import GROUPS, ROWS
from evaluation.running import Bench, Colour, Result
from intentctl.dev.errors import StackError
from intentctl.dev.processes import interruptible

FEWEST_CASES, MOST_CASES = 4, 100


def table(results: list[Result], *, unguarded: bool) -> str:
    groups = {row: group for group, rows in GROUPS.items() for row in rows}
    lines = [["Without its guard" if unguarded else "Kind", "Row", "Seen", "Result"], ["---"] * 4]
    for row, colour, seen in sorted(results, key=lambda result: ROWS.index(result.row)):
        text = " ".join(seen.replace("|", "\\|").split())
        lines.append([row.guard.off if unguarded else groups[row], row.title, text, colour])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def arguments() -> argparse.Namespace:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(prog="python -m evaluation", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: {', '.join(names)}")
    parser.add_argument(
        "--guards-off", action="store_true", help="run each row without its guard; it must go red"
    )
    parser.add_argument("--seed", type=int, default=1, help="of the generated Intents; default 1")
    parser.add_argument("--cases", type=int, default=20, help="for each measure; default 20")
    given = parser.parse_args()
    if unknown := sorted(set(given.rows) - set(names)):
        parser.error(f"there is no row {unknown[0]}; --help lists them")
    if not FEWEST_CASES <= given.cases <= MOST_CASES:
        parser.error(f"--cases must be from {FEWEST_CASES} to {MOST_CASES}")
    return given


def main() -> int:
    given = arguments()
    rows = [row for row in ROWS if row.name in given.rows or not given.rows]
    bench = Bench(Path(tempfile.mkdtemp(prefix="evaluation-")), given.seed, given.cases)
    try:
        with interruptible():
            bench.up(controller=False)
            results = list(bench.unguarded(rows) if given.guards_off else bench.guarded(rows))
    except StackError as error:
        sys.exit(str(error))
    finally:
        bench.down()
        shutil.rmtree(bench.root / "etcd", ignore_errors=True)
    wanted = Colour.RED if given.guards_off else Colour.GREEN
    passed = sum(result.colour is wanted for result in results)
    print(table(results, unguarded=given.guards_off))
    print(f"\n{passed} of {len(rows)} rows are {wanted.lower()}, as they must be.")
    if passed < len(rows):
        print(f"The audit log and the controller's are in {bench.audit_log.parent}.")
        return 1
    shutil.rmtree(bench.root)
    return 0


if __name__ == "__main__":
    sys.exit(main())
