"""Keeps one Intent's state and ledger in its CapabilityPlan, so that both change in one write.

The plan holds only the parts of the state that changed lately. The rest is on shelves, so a commit
does not grow with the graph.
"""

import orjson
from pydantic import ValidationError

from intentctl.api.base import Json
from intentctl.api.plan import CapabilityPlanSpec, Execution, Shelf
from intentctl.cluster.connection import METADATA, ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.compiler.hashing import digest_bytes
from intentctl.engine import codec
from intentctl.engine.state import Plan, State
from intentctl.governance import ledger
from intentctl.runtime import records
from intentctl.runtime.records import DamagedError, Owner

RECENT_LIMIT = 48 << 10
SEAL_AT = 16 << 10
_CONGESTED_AT = 256 << 10
_MAX_SHELVES = 32


class OvertakenError(Exception):
    """Someone else has written the plan, so what is in memory is out of date."""


async def read_state(connection: Connection, plan: Json) -> State:
    """The state in a stored plan. Clients use this too."""
    try:
        spec, status = CapabilityPlanSpec.parse(plan["spec"]), Execution.parse(plan["status"])
        owner = Owner(plan["metadata"]["namespace"], spec.intent, spec.intent_uid)
        flat: Json = {}
        for parts in await together(records.unshelve(connection, owner, s) for s in status.shelves):
            flat |= parts
        flat |= orjson.loads(status.state)
        return codec.decode(flat, Plan(tuple(spec.bindings), spec.certificate))
    except (KeyError, ValidationError, orjson.JSONDecodeError) as error:
        raise DamagedError(f"its plan cannot be read: {type(error).__name__}") from None


class Store:
    def __init__(self, connection: Connection, owner: Owner) -> None:
        self._connection, self.owner = connection, owner
        self.state = State()
        """As last committed."""
        self._version: str | None = None
        self._recent: dict[str, bytes | None] = {}
        self._shelves: list[Shelf] = []
        self._shelved = self._compact_at = 0
        self._head = ledger.genesis(owner.uid)
        self._lines: list[str] = []
        self._sealed = self._committed = self._size = 0

    def adopt_ledger(self, plan: Json) -> None:
        status = plan["status"]
        self._version, self._head = plan["metadata"]["resourceVersion"], status["head"]
        self._lines, self._sealed = list(status["entries"]), status["sealed"]
        self._committed, self._size = self._sealed + len(self._lines), sum(map(len, self._lines))

    async def load(self, plan: Json) -> None:
        self.adopt_ledger(plan)
        self.state = await read_state(self._connection, plan)
        self._shelves = Execution.parse(plan["status"]).shelves
        parts = orjson.loads(plan["status"]["state"])
        self._recent = {k: None if v is None else orjson.dumps(v) for k, v in parts.items()}

    async def continue_ledger(self) -> None:
        """With the plan lost, go on from the last sealed entry."""
        if lines := await records.sealed_lines(self._connection, self.owner):
            self._head = digest_bytes(lines[-1].encode())
            self._sealed = self._committed = orjson.loads(lines[-1])["n"] + 1

    def append(self, entry: ledger.Entry) -> None:
        line, self._head = ledger.link(entry, self._sealed + len(self._lines), self._head)
        self._lines.append(line)
        self._size += len(line)

    @property
    def congested(self) -> bool:
        return self._size > _CONGESTED_AT

    @property
    def unsealed(self) -> bool:
        return self._committed > self._sealed

    @property
    def bulky(self) -> bool:
        return self._size > SEAL_AT and self.unsealed

    async def commit(self, state: State) -> None:
        """Store `state` with the entries appended so far. If it raises, call it again."""
        # Taken before the first await: these entries describe exactly this state.
        sealed, lines, head = self._sealed, list(self._lines), self._head
        changes = dict(codec.changes(self.state, state))
        same = not changes and state.plan is self.state.plan
        if not state.run or (same and sealed + len(lines) == self._committed):
            return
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
            state=text.decode(),
            shelves=shelves,
            sealed=sealed,
            head=head,
            entries=lines,
        )
        await self._write(self.owner.object("CapabilityPlan", spec.dump()), status.dump())
        unused = [name for shelf in self._shelves if shelf not in shelves for name in shelf.records]
        self.state, self._recent, self._committed = state, recent, sealed + len(lines)
        self._shelves, self._shelved, self._compact_at = shelves, shelved, compact_at
        await together(
            records.remove(self._connection, self.owner.path("records", n)) for n in unused
        )

    async def _write(self, plan: Json, status: Json) -> None:
        path, body = self.owner.path("capabilityplans"), plan | {"status": status}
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
        ours = [wanted["head"], *(orjson.loads(line)["prev"] for line in wanted["entries"])]
        if found["spec"]["intentUid"] != self.owner.uid or head not in ours:
            raise OvertakenError
        return str(found["metadata"]["resourceVersion"])

    async def seal(self, connection: Connection) -> None:
        """Move committed entries into Records. The next commit leaves them out."""
        while (count := self._committed - self._sealed) > 0:
            first = self._sealed
            count = await records.seal(connection, self.owner, first, self._lines[:count])
            if first == self._sealed:  # or another call has just sealed the same ones
                self._size -= sum(map(len, self._lines[:count]))
                self._lines, self._sealed = self._lines[count:], first + count

    async def end_ledger(self, plan: Json, last: ledger.Entry) -> None:
        self.adopt_ledger(plan)
        if not self._lines or orjson.loads(self._lines[-1])["event"] != last.event:
            self.append(last)
            tail = {"head": self._head, "entries": self._lines}
            await self._write(
                self.owner.object("CapabilityPlan", plan["spec"]), plan["status"] | tail
            )
            self._committed += 1
        await self.seal(self._connection)


async def retire(connection: Connection, plan: Json, now: float) -> None:
    """The plan's Intent is gone: end its ledger, seal it, and remove all but its history."""
    spec = plan["spec"]
    owner = Owner(plan["metadata"]["namespace"], spec["intent"], spec["intentUid"])
    try:
        await Store(connection, owner).end_ledger(plan, ledger.Entry(now, spec["run"], "Deleted"))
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
