"""Compiles one Intent, from what its run has pinned or else from what the cluster has now."""

from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.compiler.graph import revision
from intentctl.engine import runs
from intentctl.engine.sources import NO_SOURCES, Sources, foreign_outcomes
from intentctl.engine.state import State
from intentctl.engine.wish import Contract, compile_contract, wish_of
from intentctl.runtime.hub import Hub
from intentctl.runtime.sandbox import Sandbox
from intentctl.runtime.sources import current_sources


class Contracts:
    def __init__(self, hub: Hub, sandbox: Sandbox) -> None:
        self._hub, self._sandbox = hub, sandbox
        self._last: tuple[Contract, Sources] | None = None
        self._has_sources = False
        self.outdated = False
        """Whether a Recipe or a proposal may have changed since they were last read."""

    def outdate(self) -> bool:
        self.outdated = self._has_sources
        return self.outdated

    async def of(self, intent: Json, state: State) -> Contract:
        meta, stored = intent["metadata"], intent.get("spec") or {}
        hashed, hub = revision(stored), self._hub
        self._has_sources = self.outdated = bool(foreign_outcomes(stored))
        last, used = self._last or (Contract(""), NO_SOURCES)
        if not self._has_sources:
            sources = NO_SOURCES
        elif state.run and runs.keeps_pins(wish_of(intent, Contract(hashed)), state.run):
            if last.made(hashed, state.run.basis):
                return last
            sources = Sources.pinned(state.pins, meta["uid"])
        else:
            self.outdated = False
            connection, trusted = hub.foreground(meta["namespace"]), hub.admission.trusted_since
            sources = await current_sources(connection, intent, hub.namespace, trusted)
        if (last.revision, used) != (hashed, sources):
            self._sandbox.forgive()
            try:
                arguments = meta["name"], meta["namespace"], stored, sources
                last = await self._sandbox(compile_contract, *arguments)
            except ProblemError as error:
                last = Contract(hashed, error.problem)
            self._last = last, sources
        return last
