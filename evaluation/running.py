"""Runs rows on one real stack: side by side, or one at a time without its guard."""

import os
import sys
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from evaluation.audit import Audit
from evaluation.guards import copy_without
from evaluation.rows import Row
from evaluation.trial import Trial, ViolatedError
from intentctl.dev.stack import Stack
from tests.support import Api

AT_ONCE = 4


class Colour(StrEnum):
    GREEN = "green"
    RED = "RED"
    """A witness saw the harm."""
    BROKEN = "BROKEN"
    """The scenario did not get to its end, or its control did not happen."""


class Result(NamedTuple):
    row: Row
    colour: Colour
    seen: str


class Bench(Stack):
    """A stack whose controller and client commands can run from another copy of the product."""

    def __init__(self, root: Path, seed: int, cases: int) -> None:
        super().__init__(root, audit=True, flags={"etcd": ["--unsafe-no-fsync"]})
        self._seed, self._cases, self._witness = seed, cases, Audit(self.audit_log)
        self._copy: Path | None = None

    def environment(self) -> dict[str, str]:
        path = filter(None, (self._copy, os.environ.get("PYTHONPATH")))
        return super().environment() | {"PYTHONPATH": os.pathsep.join(map(str, path))}

    def guarded(self, rows: list[Row]) -> Iterator[Result]:
        api = Api(self)
        self.start_controller()
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            yield from pool.map(lambda row: self._try(api, row), (r for r in rows if not r.alone))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        yield from (self._try(api, row) for row in rows if row.alone)

    def unguarded(self, rows: list[Row]) -> Iterator[Result]:
        api = Api(self)
        for row in rows:
            self.stop_controller()
            self._copy = copy_without(row.guard, self.root / "unguarded")
            self.start_controller()
            yield self._try(api, row)

    def _try(self, api: Api, row: Row) -> Result:
        began, seed = time.monotonic(), f"{self._seed}/{row.name}"
        try:
            with closing(Trial(api, self._witness, self.root, seed, self._cases)) as trial:
                result = Result(row, Colour.GREEN, row.scenario(trial))
        except ViolatedError as harm:
            result = Result(row, Colour.RED, str(harm))
        except Exception as error:
            traceback.print_exc()
            result = Result(row, Colour.BROKEN, f"{type(error).__name__}: {error}"[:200])
        print(f"{result.colour:6} {row.name} ({time.monotonic() - began:.0f} s)", file=sys.stderr)
        return result
