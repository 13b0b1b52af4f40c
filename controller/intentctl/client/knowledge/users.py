"""Finds the Intents of a namespace that use an object, a Capability or a Recipe."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import UNBOUND, capabilities_of
from intentctl.client.knowledge.nodes import Identity, NodeId, Relation, identity_of
from intentctl.client.scanning import READ_SINGLY, is_current, scan, scan_intents
from intentctl.client.session import Session
from intentctl.client.statuses import current_status
from intentctl.client.words import few
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import CAPABILITY_PREFIX
from intentctl.engine.sources import objects_named, ways_of
from intentctl.engine.state import State
from intentctl.governance import packing
from intentctl.runtime.records import DamagedError
from intentctl.runtime.standing import keeps
from intentctl.runtime.store import read_state


class User(NamedTuple):
    intent: Json
    relation: Relation

    @property
    def name(self) -> str:
        return str(self.intent["metadata"]["name"])

    @property
    def phase(self) -> str | None:
        return current_status(self.intent).get("phase")


async def users_of(
    session: Session, nodes: list[NodeId], gaps: Gaps, but: str = ""
) -> dict[NodeId, list[User]]:
    """Of some objects, or of one Capability or Recipe, by name. The Intent `but` is left out."""
    index = _Index(session, nodes, gaps, but)
    await scan_intents(session, index.may_matter, index.consider)
    if all(node.kind == "object" for node in nodes):
        return await index.of_objects(nodes)
    return {nodes[0]: await index.of_provider(nodes[0])}


class _Index:
    """The Intents that name what is wanted, and the plans of those whose spec does not tell all."""

    def __init__(self, session: Session, nodes: list[NodeId], gaps: Gaps, but: str) -> None:
        self._session, self._gaps, self._but = session, gaps, but
        self._intents: dict[str, Json] = {}
        self._named: dict[tuple[str, str, str], list[tuple[str, str, bool]]] = {
            _key(node.identity): [] for node in nodes if node.kind == "object"
        }
        self._capabilities = {node.path for node in nodes if node.kind == "capability"}
        self._names = {name for _, _, name in self._named}
        self._built_in: set[str] = set()
        """Intents with a goal for the wanted Capability, if that is built in."""
        self._indirect: set[str] = set()
        self._plans: dict[str, Json] | None = None

    def may_matter(self, row: Json) -> bool:
        """Whether `consider` may keep the Intent of this row."""
        if row["Objects"] is None or not is_current(row):
            return True
        built_in = any(name.startswith(CAPABILITY_PREFIX) for name in self._capabilities)
        return built_in or not self._names.isdisjoint(row["Objects"].split(" "))

    def consider(self, intent: Json) -> None:
        name, names_it = intent["metadata"]["name"], False
        for way in ways_of(intent["spec"]) if name != self._but else ():
            outcome = way.get("outcome")
            if f"{CAPABILITY_PREFIX}{outcome}" in self._capabilities:
                self._built_in.add(name)
            for named in objects_named(way, self._session.namespace):
                if named:
                    names_it |= self._note(named.identity, name, outcome == outcomes.APPLIED)
                else:
                    self._indirect.add(name)
        if names_it or name in self._indirect or name in self._built_in:
            self._intents[name] = intent

    async def of_provider(self, node: NodeId) -> list[User]:
        if node.kind == "recipe":
            found = {
                name async for name, state in self._states(node.path) if node.path in state.pins
            }
        elif node.path.startswith(CAPABILITY_PREFIX):
            found = await self._bound(node.path) | self._built_in
        else:
            found = await self._bound(node.path) | {
                name
                async for name, state in self._states(node.path)
                if node.path in capabilities_of(state).values()
            }
            if unsure := sorted(await self._bound(UNBOUND) - found):
                why = "their plans bind none to tasks that are carried over or not yet planned"
                self._gaps.unread.append(f"the Capabilities of {few(unsure)}: {why}")
        return [User(self._intents[name], "uses") for name in sorted(found)]

    async def _bound(self, capability: str) -> set[str]:
        return {
            name
            for name, plan in (await self._read_plans()).items()
            for binding in plan["spec"]["bindings"]
            if binding["capability"].partition("@")[0] == capability
        }

    async def of_objects(self, objects: list[NodeId]) -> dict[NodeId, list[User]]:
        if not objects:
            return {}
        async for name, state in self._states("" if objects[1:] else objects[0].identity[3]):
            applied = {entry.target for entry in state.applied.values()}
            seen = {target for result in state.results.values() for target in result.targets}
            seen |= {shown.target for ask in state.asks.values() for shown in ask.actions}
            for target in seen:
                self._note(identity_of(target), name, target in applied)
        return {node: self._of_object(node.identity) for node in objects}

    def _of_object(self, wanted: Identity) -> list[User]:
        """An id with no namespace matches any, as a spec does not show a kind's scope."""
        uses = sorted(
            (name, applies)
            for name, namespace, applies in self._named[_key(wanted)]
            if wanted[2] in ("", namespace)
        )
        return [
            User(intent, "keeps" if applies and keeps(intent) else "touches")
            for name, applies in dict(uses).items()
            for intent in [self._intents[name]]
        ]

    def _note(self, identity: Identity, intent: str, applies: bool) -> bool:
        """Returns whether the object is wanted."""
        if (uses := self._named.get(_key(identity))) is not None:
            uses.append((intent, identity[2], applies))
        return uses is not None

    async def _states(self, word: str) -> AsyncIterator[tuple[str, State]]:
        """Those that may hold this word."""
        for name, plan in (await self._read_plans()).items():
            if plan["status"].get("shelves") or word.encode() in packing.inflate(
                plan["status"]["state"]
            ):
                try:
                    with self._gaps.reading(f"the plan of Intent {name}"):
                        yield name, await read_state(self._session.connection, plan)
                except DamagedError:
                    self._gaps.unread.append(f"the plan of Intent {name}: it changed or is damaged")

    async def _read_plans(self) -> dict[str, Json]:
        if self._plans is not None:
            return self._plans
        session, wanted, self._plans = self._session, sorted(self._indirect), {}
        what = "Intents whose objects and tools only their plans name"
        with self._gaps.reading(f"the plans of {what} ({len(wanted)})"):
            uids, plans = {self._intents[name]["metadata"]["uid"] for name in wanted}, self._plans

            def consider(plan: Json | None) -> None:
                if plan and plan["spec"]["intentUid"] in uids and plan["spec"]["bindings"]:
                    plans[plan["spec"]["intent"]] = plan

            if len(wanted) > READ_SINGLY:
                await scan(session, "capabilityplans", consider)
            else:
                paths = (session.path("capabilityplans", name) for name in wanted)
                for plan in await together(map(session.connection.find, paths)):
                    consider(plan)
            if unplanned := [name for name in wanted if name not in self._plans]:
                self._gaps.unread.append(f"{what}, and that are not planned yet: {few(unplanned)}")
        return self._plans


def _key(identity: Identity) -> tuple[str, str, str]:
    return identity[0].lower(), identity[1].lower(), identity[3]
