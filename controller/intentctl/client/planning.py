"""Finds what an Intent would do, by the controller's own compiler and judge. Stores nothing."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.outcomes import INTERNAL
from intentctl.api.plan import CertificateStatus
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.client import account, applying, bundles, recipes
from intentctl.client.contracts import compile_contract
from intentctl.client.forecasts import Forecast, planned_task
from intentctl.client.session import Session
from intentctl.client.sight import Onlooker, VisiblePolicies, VisibleWorld
from intentctl.client.words import few
from intentctl.cluster.connection import ApiError, Connection
from intentctl.cluster.discovery import Discovery
from intentctl.compiler.actions import Need
from intentctl.compiler.certificate import certify, needs
from intentctl.compiler.graph import DECIDED, resolve_inputs
from intentctl.compiler.ownership import manager_name
from intentctl.engine import runs, surveys, tasks
from intentctl.engine.messages import Facts, Finding, Survey, Surveyed
from intentctl.engine.sources import foreign_outcomes
from intentctl.engine.state import Cause, State
from intentctl.engine.turn import Machine, Turn
from intentctl.engine.wish import Contract, Wish, annotation, wish_of
from intentctl.executors.world import World
from intentctl.runtime.rights import MissingRightsError, Rights
from intentctl.runtime.rivals import standings
from intentctl.runtime.sandbox import Sandbox, Workers

_REQUESTS = 32
"""At once. Thousands of objects would otherwise each open a connection, and time out."""


async def plan(session: Session, manifest: Json, parts: Sequence[Json] = ()) -> Forecast:
    """`parts` are ConfigMaps of its bundles that may not be in the cluster yet."""
    session, name = session.home(manifest), manifest["metadata"]["name"]
    if not foreign_outcomes(manifest["spec"]):
        contract = compile_contract(name, session.namespace, manifest["spec"])
        if contract.problem and not contract.lacks:
            return _unplannable(name, session.namespace, contract, [])
    paced = replace(session.connection, turn=asyncio.Semaphore(_REQUESTS))
    return await _Planner(Session(paced, session.namespace, session.system), name, parts).plan(
        manifest
    )


def _unplannable(name: str, namespace: str, contract: Contract, unchecked: list[str]) -> Forecast:
    problem = contract.problem
    certificate = certify(contract.revision, contract.graph, {}, problem, compensates=False)
    return Forecast(name, namespace, "", certificate, problem, unchecked=unchecked)


class _Planner:
    def __init__(self, session: Session, name: str, parts: Sequence[Json]) -> None:
        self._session, self._name, self._parts = session, name, parts
        self._bundle_needs: dict[str, list[Need]] = {}
        self._sandbox = Sandbox(Workers(), session.namespace)
        self._problems: list[Problem] = []
        self._unchecked: list[str] = []
        self._notes: list[str] = []

    async def plan(self, manifest: Json) -> Forecast:
        session = self._session
        stored, state, history_known = await self._stored()
        wish = await self._wish(manifest, stored, state)
        if wish.contract.problem:
            return _unplannable(self._name, session.namespace, wish.contract, self._unchecked)
        turn = await self._begin(wish, state)
        acting = await account.impersonate(session, turn.wish.contract.account)
        world = self._world([acting, session.connection] if acting else [session.connection])
        policies = VisiblePolicies(session.connection, set(turn.work.namespaces))
        await policies.read()
        if turn.wish.contract.calls:
            await policies.read_capabilities()
        await policies.learn({session.namespace})
        reviewed = account.Reviewed(
            session.connection, session.namespace, turn.wish.contract.account
        )
        rights = Rights(acting) if acting else reviewed
        key = session.namespace, self._name
        world.standing = standings(session.connection, key, turn.wish.contract.supersedes)
        surveyed = await self._survey(turn, world, policies, rights)
        findings = surveyed.findings
        rights_checked = await self._check_account(turn, findings, rights)
        blind = self._note_blind_spots(world, policies)

        problem = next(filter(None, (surveyed.problem, *self._problems)), None)
        certificate = surveys.certificate_of(turn, findings, problem)
        if self._unchecked and certificate.status is CertificateStatus.READY:
            status = CertificateStatus.INSUFFICIENT_EVIDENCE
            certificate = certificate.model_copy(update={"status": status})
        planned = [
            planned_task(turn, task, findings.get(task.id)) for task in turn.work.tasks.values()
        ]
        settled = all(task.status in ("Planned", "CarriedOver") for task in planned)
        decisions = {k: d for finding in findings.values() for k, d in finding.decisions.items()}
        return Forecast(
            self._name,
            session.namespace,
            turn.wish.contract.account,
            certificate,
            problem,
            planned,
            list(decisions.values()),
            all_decisions_known=settled and history_known and not blind,
            rights_checked=rights_checked,
            unchecked=self._unchecked,
            notes=self._notes,
        )

    async def _stored(self) -> tuple[Json | None, State, bool]:
        """The Intent of this name, its state, and whether the caller could read them."""
        session = self._session
        await session.connection.call("GET", f"/apis/{names.API_VERSION}")  # are the CRDs there?
        stored = None
        if await session.may("get", "intents", self._name):
            stored = await session.connection.find(session.path("intents", self._name))
            if not stored or not stored.get("status", {}).get("run"):
                return stored, State(), True
            if found := await session.plan(stored):
                return stored, found[1], True
        self._unchecked.append("what earlier runs did: you cannot read the Intent and its plan")
        return stored, State(), False

    async def _wish(self, manifest: Json, stored: Json | None, state: State) -> Wish:
        """The Intent as the server would store it, or else as written."""
        session, intent = self._session, None
        verbs = ["patch"] if stored else ["patch", "create"]
        if all([await session.may(verb, "intents", self._name) for verb in verbs]):
            try:
                intent = await applying.submit(session, manifest, stored, dry_run=True)
            except ApiError as error:
                if error.status in (0, 401, 404):  # no verdict on this Intent
                    raise
                refusal = f"the API server would refuse the Intent: {error}"
                self._problems.append(Problem(Reason.REFUSED, refusal))
        else:
            self._unchecked.append("whether the Intent would be admitted: you may not apply it")
        if not intent:
            earlier = names.split_authors(annotation(stored, names.AUTHORS)) if stored else ()
            authors = names.join_authors((*earlier, (await session.caller()).username))
            meta = {"name": self._name, "namespace": session.namespace}
            intent = manifest | {"metadata": meta | {"annotations": {names.AUTHORS: authors}}}
        contract = await recipes.contract(session, intent, state, self._unchecked)
        if contract.lacks and intent["spec"].get("desiredState") != "Revoked":
            contract, self._bundle_needs = await bundles.complete(
                session, intent, state, contract, self._parts
            )
        wish = wish_of(intent, contract)
        if wish.desired == "Paused":
            self._notes.append("It is paused: no step starts until it is resumed.")
        return wish

    async def _begin(self, wish: Wish, state: State) -> Turn:
        """The engine at the start of the run, with finished tasks carried over."""
        turn = Turn(wish, Machine(state), Facts(time.time()))
        if not (cause := runs.wanted(wish, state.run)):
            self._notes.append("The cluster already has this spec: applying it starts no new run.")
        runs.begin(turn, cause or (Cause.REVOKED if wish.desired == "Revoked" else Cause.EDITED))
        for task in turn.work.tasks.values():
            if task.outcome == DECIDED and turn.ready(task):
                tasks.carry_over(turn, task, "")
            elif (
                turn.ready(task)
                and task.id in turn.results
                and task.definition
                and task.outcome not in INTERNAL
                and not (task.when or task.others)
            ):
                outputs = {goal: turn.results[goal].outputs for goal in task.reads}
                with suppress(ProblemError):  # the survey reports it
                    inputs = await self._sandbox(resolve_inputs, task, wish.namespace, outputs)
                    tasks.carry_over(turn, task, inputs.hash)
        return turn

    def _world(self, connections: list[Connection]) -> VisibleWorld:
        own, manager = self._session.connection, manager_name(self._session.namespace, self._name)
        discovery = Discovery(own)
        actors = [(World(c, discovery, manager), Rights(c)) for c in connections]
        return VisibleWorld(own, discovery, manager, actors=actors)

    async def _survey(
        self, turn: Turn, world: VisibleWorld, policies: VisiblePolicies, rights: Rights
    ) -> Surveyed:
        surveys.start(turn)
        job = next(command for command in turn.commands if isinstance(command, Survey))
        facts = world, policies, rights, self._sandbox, policies.learn
        return await Onlooker(turn.wish, turn.work, turn.state, *facts, thorough=True).survey(job)

    async def _check_account(
        self, turn: Turn, findings: dict[str, Finding], rights: Rights
    ) -> bool:
        session, name = self._session, turn.wish.contract.account
        exists = await account.exists(session, name)
        if exists is False:
            absent = f"service account {name} does not exist in namespace {session.namespace}"
            self._problems.append(Problem(Reason.PERMISSION_DENIED, absent))
        checked = True
        missing: dict[str, list[Need]] = {}
        try:
            for task, finding in findings.items():
                needed = needs(finding.preview, undone=turn.run.undoes(turn.work.tasks[task]))
                if lacking := await rights.missing(needed + self._bundle_needs.get(task, [])):
                    missing[task] = lacking
        except ApiError as error:
            if error.status != 403:
                raise
            checked = False
            why = "you may neither impersonate it nor review its access"
            self._unchecked.append(f"the rights of service account {name}: {why}")
        if exists is None:
            self._unchecked.append(f"whether service account {name} exists: no right to read")
        if missing:
            self._problems.append(MissingRightsError(name, missing).problem)
        return checked

    def _note_blind_spots(self, world: VisibleWorld, policies: VisiblePolicies) -> bool:
        """Returns whether any of them could hide a verdict."""
        spots = [
            ["IntentPolicies, which may refuse or reserve any action: no right to list"]
            * (not policies.seen),
            ["which Capabilities would be called: no right to list"]
            * (not policies.capabilities_seen),
            _spot("the labels of namespace {}: no right to read", policies.unseen_namespaces),
            _spot("the present state of {}: no right to read", world.unread),
            _spot("what the server would make of {}: no right to dry-run", world.untried),
        ]
        self._unchecked[:0] = [line for spot in spots for line in spot]
        return any(spots)


def _spot(sentence: str, things: Iterable[object]) -> list[str]:
    listed = sorted(map(str, things))
    return [sentence.format(few(listed, 3))] if listed else []
