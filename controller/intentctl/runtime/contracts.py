"""Compiles one Intent, from what its run has pinned or else from what the cluster has now."""

import time
from dataclasses import replace
from functools import partial
from math import inf

from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.cluster.connection import ApiError
from intentctl.compiler import bundles
from intentctl.compiler.graph import revision
from intentctl.engine import runs
from intentctl.engine.sources import NO_SOURCES, Sources, foreign_outcomes
from intentctl.engine.state import State
from intentctl.engine.turn import backoff
from intentctl.engine.wish import Contract, compile_contract, wish_of, without_bundle
from intentctl.runtime import artifacts
from intentctl.runtime.accounts import acting_as, require_account
from intentctl.runtime.bundles import Reader, rights_to_read
from intentctl.runtime.hub import Hub
from intentctl.runtime.pins import BadBundleError
from intentctl.runtime.rights import MissingRightsError
from intentctl.runtime.sandbox import Sandbox
from intentctl.runtime.sources import current_sources


class Contracts:
    def __init__(self, hub: Hub, namespace: str, sandbox: Sandbox) -> None:
        self._hub, self._namespace, self._sandbox = hub, namespace, sandbox
        self._last: tuple[Contract, Sources] | None = None
        self._has_sources = self._changed = False
        self._misses, self._retry_at = 0, inf

    @property
    def outdated(self) -> bool:
        """Whether a Recipe, a proposal or a bundle may have changed since it was last read."""
        return self._changed or time.time() >= self._retry_at

    def outdate(self) -> bool:
        self._changed = self._has_sources
        return self._changed

    def close(self) -> None:
        self._hub.pins.hold(self._namespace, self, {})

    async def of(self, intent: Json, state: State) -> Contract:
        meta, stored = intent["metadata"], intent.get("spec") or {}
        hashed, hub = revision(stored), self._hub
        self._has_sources = self._changed = bool(foreign_outcomes(stored))
        self._retry_at = inf
        if not self._last:  # each stored plan has a copy of its own
            state.pins.update(hub.pins.shared(self._namespace, state.pins))
        last, used = self._last or (Contract(""), NO_SOURCES)
        if not self._has_sources:
            sources = NO_SOURCES
        elif state.run and runs.keeps_pins(wish_of(intent, Contract(hashed)), state.run):
            if last.made(hashed, state.run.basis):
                return last
            sources = Sources.pinned(state.pins, meta["uid"])
        else:
            self._changed = False
            connection, trusted = hub.foreground(meta["namespace"]), hub.admission.trusted_since
            sources = await current_sources(
                connection, intent, hub.namespace, trusted, hub.proposal_seen
            )
        if (last.revision, used) != (hashed, sources):
            self._sandbox.forgive()
            self._misses = 0
            last = await self._compile(intent, sources, state.pins | last.pins)
            self._last = last, sources
        # A revocation needs only what its run stored, and so never waits for a bundle.
        if last.lacks and stored.get("desiredState") != "Revoked":
            last = await self._with_bundles(intent, sources, last)
            self._last = last, sources
        return last

    async def _compile(self, intent: Json, sources: Sources, pins: dict[str, Json]) -> Contract:
        meta, stored = intent["metadata"], intent.get("spec") or {}
        if held := bundles.among(pins):
            sources = replace(sources, bundles=held)
        try:
            arguments = meta["name"], meta["namespace"], stored, sources
            contract = await self._sandbox(compile_contract, *arguments)
        except ProblemError as error:
            contract = Contract(revision(stored), error.problem)
        self._hub.pins.hold(self._namespace, self, contract.pins)
        return contract

    async def _with_bundles(self, intent: Json, sources: Sources, contract: Contract) -> Contract:
        namespace, pins = self._namespace, contract.pins
        while wanted := contract.lacks:
            read = partial(self._read, namespace, contract.account, wanted)
            began = time.time()
            async with self._hub.pins.lock(namespace):
                try:
                    pin = await self._hub.pins.obtain(namespace, wanted.bundle, read)
                except BadBundleError as error:
                    return without_bundle(contract, error)
                except ProblemError as error:
                    self._misses, now = self._misses + 1, time.time()
                    self._retry_at = now + backoff(self._misses, longest=5) + 4 * (now - began)
                    return without_bundle(contract, error, self._retry_at)
                pins = pins | {bundles.key_of(wanted.bundle): pin}
                contract = await self._compile(intent, sources, pins)
        return contract

    async def _read(self, namespace: str, account: str, wanted: bundles.Wanted) -> bytes:
        await require_account(self._hub, namespace, account)
        acting = acting_as(self._hub, namespace, account)
        hosts = artifacts.allowed_hosts(artifacts.SOURCE_CONTROLLER)
        try:
            return await Reader(acting, namespace, hosts).read(wanted.bundle)
        except ApiError as error:
            if error.status != 403:
                raise
            needs = rights_to_read(wanted.bundle, namespace)
            raise MissingRightsError(account, {wanted.goal: needs}) from None
