"""Compiles an Intent within the controller's limits, as it may be anyone's."""

from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.compiler.graph import revision
from intentctl.engine import wish
from intentctl.engine.sources import NO_SOURCES, Sources
from intentctl.runtime.sandbox import bounded


def compile_contract(
    name: str, namespace: str, spec: Json, sources: Sources = NO_SOURCES
) -> wish.Contract:
    try:
        return bounded(wish.compile_contract, name, namespace, spec, sources)
    except ProblemError as error:
        return wish.Contract(revision(spec), error.problem)
