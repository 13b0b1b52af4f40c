"""Keeps one Intent's state and ledger in its CapabilityPlan, so that both change in one write.

The plan holds only the parts of the state that changed lately. The rest is on shelves, so a commit
does not grow with the graph.
"""

import time
from contextlib import suppress
from typing import NamedTuple

import orjson
from pydantic import ValidationError

from intentctl.api.base import Json, timestamp
from intentctl.api.plan import CapabilityPlanSpec, Execution, Shelf
from intentctl.cluster.connection import METADATA, ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.engine import codec
from intentctl.engine.state import Plan, State
from intentctl.engine.transitions import ENDED
from intentctl.governance import history, ledger, packing, seals
from intentctl.runtime import records
from intentctl.runtime.chronicle import Chronicle
from intentctl.runtime.keyring import Keyring
from intentctl.runtime.records import DamagedError, Owner

RECENT_LIMIT = 48 << 10
_MAX_SHELVES = 32


class OvertakenError(Exception):
    """Someone else has written the plan, so what is in memory is out of date."""


class LostError(DamagedError):
    """The plan is gone, or cannot be believed, and with it the entries that were not sealed."""


async def read_state(connection: Connection, plan: Json) -> State:
    """The state in a stored plan, for a client."""
    return (await _read(connection, plan)).state


class _Read(NamedTuple):
    state: State
    status: Execution
    recent: Json


async def _read(connection: Connection, plan: Json) -> _Read:
    try:
        spec, status = CapabilityPlanSpec.parse(plan["spec"]), Execution.parse(plan["status"])
        owner = Owner(plan["metadata"]["namespace"], spec.intent, spec.intent_uid)
        flat: Json = {}
        for parts in await together(records.unshelve(connection, owner, s) for s in status.shelves):
            flat |= parts
        recent = orjson.loads(packing.inflate(status.state))
        state = codec.decode(flat | recent, Plan(tuple(spec.bindings), spec.certificate))
        return _Read(state, status, recent)
    except (KeyError, ValidationError, orjson.JSONDecodeError) as error:
        raise DamagedError(f"its plan cannot be read: {type(error).__name__}") from None


class Store:
    def __init__(self, connection: Connection, owner: Owner, keyring: Keyring) -> None:
        self._connection, self.owner, self._keyring = connection, owner, keyring
        self.state = State()
        """As last committed."""
        self.ledger = Chronicle(owner, keyring)
        self.spent_reason = ""
        self._version: str | None = None
        self._recent: dict[str, bytes | None] = {}
        self._shelves: list[Shelf] = []
        self._shelved = self._compact_at = 0

    def _adopt(self, plan: Json) -> str | None:
        """Take up the plan's ledger. If the plan is not the controller's own, say why instead."""
        self._version = plan["metadata"]["resourceVersion"]
        tail = history.tail_of(plan)
        if fault := tail.fault(self._keyring.keys, self.owner.subject, plan["status"]["head"]):
            return f"its plan {fault}"
        self.ledger.adopt(tail)
        return None

    async def load(self, plan: Json | None, run: int) -> None:
        """`run` is the one in the Intent's status, which is never ahead of the plan."""
        if not (plan or run):
            return
        fault = self._adopt(plan) if plan else "its plan is missing"
        if plan and not fault and plan["spec"]["run"] < run:
            fault = f"its plan was put back to that of run {plan['spec']['run']}"
            self.ledger = Chronicle(self.owner, self._keyring)
        if fault or not plan:
            await self.ledger.resume(self._connection)
            raise LostError(fault)
        self.state, status, recent = await _read(self._connection, plan)
        self._shelves, self.spent_reason = status.shelves, status.spent_reason or ""
        self._recent = {k: None if v is None else orjson.dumps(v) for k, v in recent.items()}

    async def commit(self, state: State) -> None:
        """Store `state` with the entries appended so far. If it raises, call it again."""
        # Taken before the first await: these entries describe exactly this state.
        sealed, lines, head = self.ledger.sealed, list(self.ledger.lines), self.ledger.head
        count, spent = sealed + len(lines), self.spent_reason
        changes = dict(codec.changes(self.state, state))
        same = not changes and state.plan is self.state.plan
        if not state.run or (same and count == self.ledger.committed):
            return
        await self.ledger.write_evidence(self._connection, count)
        recent = self._recent | changes
        shelves, shelved, compact_at = self._shelves, self._shelved, self._compact_at
        if not shelves:
            recent = {key: value for key, value in recent.items() if value is not None}
        text = codec.join(recent)
        if len(text) > RECENT_LIMIT:
            if shelves and (shelved > compact_at or len(shelves) >= _MAX_SHELVES):
                text, shelves = codec.join(dict(codec.changes(State(), state))), []
            if not shelves:
                shelved, compact_at = 0, 3 * len(text) + (1 << 20)
            shelves = [*shelves, await records.shelve(self._connection, self.owner, text)]
            shelved, recent, text = shelved + len(text), {}, b"{}"
        spec = CapabilityPlanSpec(
            intent=self.owner.name,
            intent_uid=self.owner.uid,
            run=state.run.number,
            bindings=list(state.plan.bindings),
            certificate=state.plan.certificate,
        )
        status = Execution(
            stage=state.run.stage,
            state=packing.pack(text),
            shelves=shelves,
            sealed=sealed,
            head=head,
            entries=packing.pack_lines(lines),
            spent_reason=spent or None,
        )
        await self._write(spec.dump(), status.dump(), count)
        unused = [name for shelf in self._shelves if shelf not in shelves for name in shelf.records]
        self.state, self._recent = state, recent
        self.ledger.stored(sealed, count)
        self._shelves, self._shelved, self._compact_at = shelves, shelved, compact_at
        await together(
            records.remove(self._connection, self.owner.path("records", n)) for n in unused
        )

    async def _write(self, spec: Json, status: Json, count: int) -> None:
        signer, now = self._keyring.signer, timestamp(time.time())
        path, body = self.owner.path("capabilityplans"), self.owner.object("CapabilityPlan", spec)
        point = seals.checkpoint(signer, self.owner.subject, body | {"status": status}, count, now)
        body["status"] = status | {"checkpoint": point.dump()}
        # A plan has one writer, so the server need not track who owns its fields.
        body["metadata"]["managedFields"] = [{}]
        while True:
            try:
                if self._version:
                    body["metadata"]["resourceVersion"] = self._version
                    written = await self._connection.call("PUT", path, body, accept=METADATA)
                else:
                    body["metadata"].pop("resourceVersion", None)
                    collection = self.owner.path("capabilityplans", "")
                    written = await self._connection.call("POST", collection, body, accept=METADATA)
            except ApiError as error:
                if error.status != 409 and not (error.status == 404 and self._version):
                    raise
                self._version = self._recognise(await self._connection.find(path), status)
            else:
                self._version = written["metadata"]["resourceVersion"]
                return

    def _recognise(self, found: Json | None, wanted: Json) -> str | None:
        """The version to write over, if the plan is ours: an answer may have been lost."""
        if not found:
            return None
        head = found.get("status", {}).get("head")
        lines = packing.lines_in(wanted["entries"])
        ours = [wanted["head"], *(orjson.loads(line)["prev"] for line in lines)]
        if found["spec"]["intentUid"] != self.owner.uid or head not in ours:
            raise OvertakenError
        return str(found["metadata"]["resourceVersion"])

    async def end_ledger(self, plan: Json, now: float) -> None:
        spec, status, chronicle = plan["spec"], plan["status"], self.ledger
        if fault := self._adopt(plan):
            last = await chronicle.resume(self._connection)
            spec = {"intent": self.owner.name, "intentUid": self.owner.uid, "run": 0}
            spec, status = (
                spec | {"bindings": []},
                {"stage": "Failed", "state": packing.pack(b"{}")},
            )
        else:
            last = chronicle.lines[-1] if chronicle.lines else None
        if not _is_deletion(last):
            if fault:
                chronicle.append(ledger.Entry(now, 0, ledger.LOST, fault, evidence={"gap": True}))
            evidence = {} if status["stage"] in ENDED else {"unfinished": True}
            chronicle.append(ledger.Entry(now, spec["run"], ledger.DELETED, evidence=evidence))
            tail = {"sealed": chronicle.sealed, "head": chronicle.head}
            tail["entries"] = packing.pack_lines(chronicle.lines)
            await self._write(spec, status | tail, chronicle.count)
            chronicle.stored(chronicle.sealed, chronicle.count)
        await chronicle.seal(self._connection)


def _is_deletion(line: str | None) -> bool:
    with suppress(ValueError):
        return bool(line and ledger.read(line)["event"] == ledger.DELETED)
    return False


async def retire(connection: Connection, keyring: Keyring, plan: Json, now: float) -> None:
    """The plan's Intent is gone: end its ledger, seal it, and remove all but its history."""
    meta = plan["metadata"]
    owner = Owner(meta["namespace"], meta["name"], plan["spec"]["intentUid"])
    try:
        await Store(connection, owner, keyring).end_ledger(plan, now)
    except ApiError as error:
        if not namespace_is_going(error):
            raise
    await records.remove(connection, owner.path("taskgraphs"))
    shelves = owner.selector("state")
    await records.remove(connection, owner.path("records", ""), labelSelector=shelves)
    await records.remove(connection, owner.path("capabilityplans"))


def namespace_is_going(error: ApiError) -> bool:
    terminating = any(cause.get("reason") == "NamespaceTerminating" for cause in error.causes)
    return terminating or (error.status == 404 and error.details.get("kind") == "namespaces")
