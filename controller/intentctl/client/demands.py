"""The rights that an Intent's goals need, to run, be undone and be kept true.

They come from the executors' own forecasts, and not from the objects' present state, so they also
hold when a repair has to create again what the first run only updated.
"""

from collections.abc import Collection, Iterator
from itertools import count
from typing import Any

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.client.errors import ClientError
from intentctl.client.roles import RBAC
from intentctl.client.session import Session
from intentctl.cluster.discovery import Discovery
from intentctl.compiler.actions import Action, Need, Preview, Target, call_of
from intentctl.compiler.certificate import needs
from intentctl.compiler.goals import listed
from intentctl.compiler.graph import Inputs, Task, checked_inputs
from intentctl.compiler.templates import Template
from intentctl.engine.state import State
from intentctl.engine.wish import Contract
from intentctl.engine.work import dropped
from intentctl.executors.connectors.registry import BUILT_IN, shaped
from intentctl.executors.deleted import removal
from intentctl.executors.protocol import Case
from intentctl.executors.pruned import prunes
from intentctl.executors.registry import EXECUTORS
from intentctl.executors.world import World
from intentctl.runtime.catalogue import Catalogue

_UNKNOWN = "not-known-yet-"
"""Begins what stands in for the value of an expression."""


class Demands:
    def __init__(
        self, session: Session, contract: Contract, state: State, watch: bool, only: Collection[str]
    ) -> None:
        self._session, self._contract, self._state, self._only = session, contract, state, only
        self._watch = watch and contract.continuous
        self._world = World(session.connection, Discovery(session.connection), "")
        self._catalogue = Catalogue(session.connection)
        self.notes: list[str] = []
        self.gaps: list[str] = []
        """Why the needs may not be all."""

    def _case(self, task: Task, inputs: Inputs | None) -> Case:
        graph, home = self._contract.graph, self._session.namespace
        return Case(self._world, graph, self._state, task, home, inputs, ready=False)

    async def needs(self) -> list[Need]:
        contract, found = self._contract, list[Need]()
        ways = [t.way(n) for t in contract.graph.tasks.values() for n in range(1 + len(t.others))]
        if any(outcomes.is_call(way.outcome) and way.outcome not in BUILT_IN for way in ways):
            await self._catalogue.read()
        offered = {offer.name for offers in self._catalogue.offers.values() for offer in offers}
        for name in sorted(set(self._only) - offered):
            raise ClientError(f"--capability {name}: there is no such Capability for it to call")
        for way in ways:
            if way.outcome not in (*outcomes.PURE, *outcomes.INTERNAL) and not _never(way):
                found += await self._of(way)
        for named in (name for invariant in contract.invariants for name in invariant.names):
            target = await self._world.locate(named, contract.graph)
            found += needs(Preview(targets=(target,)), undone=False)
        found += self._of_dropped()
        return await self._placed(found)

    async def _of(self, task: Task) -> list[Need]:
        try:
            is_capability = outcomes.is_call(task.outcome) and task.outcome not in BUILT_IN
            inputs = task.inputs or (None if is_capability else self._sketch(task))
            case = self._case(task, inputs)
            calls = outcomes.is_call(task.outcome)
            found = [*self._of_call(case)] if calls else await self._of_objects(case)
        except ProblemError as error:
            if task.inputs or error.problem.reason is Reason.NO_CAPABILITY:
                raise
            self.gaps.append(f"goal {task.id}: expressions decide what it touches")
            return []
        return [need for need in (self._known(task, need) for need in found) if need]

    def _sketch(self, task: Task) -> Inputs:
        """Its inputs, as far as they bear on rights, with a stand-in for each expression."""
        numbers = count()

        def filled(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: filled(item) for key, item in value.items()}
            if isinstance(value, list):
                return [filled(item) for item in value]
            return f"{_UNKNOWN}{next(numbers)}" if isinstance(value, Template) else value

        values = filled(task.template)
        for key, most in {"max": 1, "prune": True, "takeOwnership": True}.items():
            values |= {key: most} if isinstance(task.template.get(key), Template) else {}
        for manifest in listed(values):
            if isinstance(manifest, dict) and isinstance(meta := manifest.get("metadata"), dict):
                manifest["metadata"] = {k: meta[k] for k in ("name", "namespace") if k in meta}
        return checked_inputs(task.id, task.outcome, values, self._session.namespace)

    def _known(self, task: Task, need: Need) -> Need | None:
        if not any(_UNKNOWN in part for part in need):
            return need
        place = f"goal {task.id}: an expression"
        if any(_UNKNOWN in part for part in need[:4]):
            self.gaps.append(f"{place} decides a namespace or a rule, which is not covered")
        elif need.resource == "secrets" or need.group == RBAC:
            self.gaps.append(f"{place} names one of the {need.resource}; grant it by name")
        else:
            self.notes.append(f"{place} names {need.resource}, so it may reach any there")
            return need._replace(name="")
        return None

    def _of_call(self, case: Case) -> Iterator[Need]:
        task = case.task
        if built_in := BUILT_IN.get(task.outcome):
            offers = [built_in(case.inputs, task.template)]
        else:
            offers = [o for o in self._catalogue.offers.get(task.outcome, ()) if o.spec.verify]
            offers = [offer for offer in offers if offer.name in self._only] or offers
        if not offers:
            fault = f"goal {task.id}: no Recipe or usable Capability provides {task.outcome!r}"
            raise ProblemError(Reason.NO_CAPABILITY, fault)
        if len(offers) > 1:
            choice = ", ".join(sorted(offer.name for offer in offers))
            self.notes.append(f"goal {task.id} may use any of {choice}; see --capability")
        for offer in offers:
            action = call_of(task.id, offer, None, irreversible=task.irreversible)
            yield from shaped(action, case.namespace).needs(undone=True)

    async def _of_objects(self, case: Case) -> list[Need]:
        """A revocation undoes a run whatever `onFailure` says, so only `keep` spares the undo."""
        task = case.task
        preview = await EXECUTORS[task.outcome].guess(case)
        found = needs(preview, undone=not task.keep)
        located = await case.locate()
        for action in preview.actions:
            target, undone = action.target, action.reversible and not task.keep
            if target.group == RBAC and action.verb != "get":
                found += self._to_delegate(task, action, located.get(target, ({},))[0], undone)
            if task.outcome == outcomes.APPLIED:
                found += self._to_watch(target)
                found += self._to_empty(target) if undone else []
        return found

    def _to_watch(self, target: Target) -> list[Need]:
        if self._watch and target.is_secret:
            self.notes.append("Secrets are polled for drift: to watch them is to read all")
        if not self._watch or target.is_secret:
            return []
        return [_need(verb, target._replace(name="")) for verb in ("list", "watch")]

    def _to_empty(self, target: Target) -> list[Need]:
        """An undo deletes a Namespace or a CRD only after it has seen that nothing is in it."""
        if (target.group, target.kind) == ("", "Namespace"):
            why = "to see that it is empty, the account would have to list every kind in it"
            self.notes.append(f"an undo will leave {target} in place: {why}")
        elif target.kind == "CustomResourceDefinition":
            plural, _, group = target.name.partition(".")
            return [Need("list", group, plural, "", "")]
        return []

    def _to_delegate(self, task: Task, action: Action, manifest: Json, undone: bool) -> list[Need]:
        """The API server lets an account hand out only rights that it holds, or may bind."""
        target = action.target
        match manifest if task.outcome == outcomes.APPLIED else None:
            case {"roleRef": {"kind": str(kind), "name": str(name)}}:
                self.notes.append(f"to write {target}, it may bind {kind} {name} to anyone")
                return [Need("bind", RBAC, f"{kind.lower()}s", target.namespace, name)]
            case {"kind": "Role" | "ClusterRole"} if "aggregationRule" not in manifest:
                rules = manifest.get("rules") or []
                if isinstance(rules, list) and all(map(_is_plain, rules)):
                    self.notes.append(f"to write {target}, it gets that role's own rules")
                    return [
                        Need(verb, group, resource, target.namespace, name)
                        for rule in rules
                        for verb in rule["verbs"]
                        for group in rule["apiGroups"]
                        for resource in rule["resources"]
                        for name in rule.get("resourceNames") or [""]
                    ]
        if undone or action.verb != "delete":
            how = "the rights that it hands out, or the verb bind or escalate"
            self.gaps.append(f"goal {task.id}: to write or restore {target}, add {how}")
        return []

    def _of_dropped(self) -> Iterator[Need]:
        """What an earlier revision applied, and this one prunes."""
        case = self._case(Task("", outcomes.PRUNED), None)
        for entry in dropped(case.graph, self._state.applied.values(), {}):
            if prunes(case, entry):
                action = removal(case, entry.target, None, goal=entry.goal)
                yield from action.needs(undone=True)

    async def _placed(self, found: list[Need]) -> list[Need]:
        """No Role can be put in a namespace that the Intent has yet to create, and a ClusterRole
        in its place would reach every other namespace."""
        for name in sorted(self._contract.graph.namespaces.keys() - {self._session.namespace}):
            if not any(need.namespace == name for need in found):
                continue
            if not await self._session.may("get", "namespaces", name, group=""):
                self.gaps.append(
                    f"you may not see whether namespace {name} exists; if it does not,"
                    " create the namespace first, or its Role cannot be applied"
                )
            elif not await self._session.connection.find(f"/api/v1/namespaces/{name}"):
                self.gaps.append(
                    f"its rights in namespace {name}, which does not exist yet;"
                    " create the namespace first, and run this again"
                )
                found = [need for need in found if need.namespace != name]
        return found


def _need(verb: str, target: Target) -> Need:
    return Need(verb, target.group, target.resource, target.namespace, target.name)


def _never(task: Task) -> bool:
    return any(all(test.source == "false" for test in group) for group in task.when)


def _is_plain(rule: Any) -> bool:
    """Whether it is a rule about resources, with nothing left to an expression."""
    parts = {"verbs", "apiGroups", "resources"}
    if not (isinstance(rule, dict) and parts <= rule.keys() <= parts | {"resourceNames"}):
        return False
    return all(isinstance(v, list) and all(isinstance(s, str) for s in v) for v in rule.values())
