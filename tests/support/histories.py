"""Histories, written by the controller's own ledger code."""

import asyncio
import random
from types import SimpleNamespace

from intentctl.compiler.graph import revision
from intentctl.governance import packing, seals
from intentctl.governance.dsse import Keys, Signer
from intentctl.governance.history import tail_of
from intentctl.governance.ledger import Entry
from intentctl.runtime import records
from intentctl.runtime.chronicle import Chronicle
from intentctl.runtime.records import Owner

SIGNER = Signer()
KEYS = Keys([SIGNER.public])
OWNER = Owner("shop", "web", "11111111-1111")


class Server:
    """Keeps Records."""

    def __init__(self):
        self.records = {}

    async def raw(self, method, path, body, **_):
        self.records[body["metadata"]["name"]] = body

    async def find(self, path):
        return self.records.get(path.rpartition("/")[2])


def run_of(number, writes=2, size=10):
    spec = {"goals": [{"id": f"g{number}"}]}
    anchor, text = revision(spec), random.Random(number).randbytes(size).hex()
    start = {"revision": anchor, "spec": spec}
    write = {"changes": [{"action": "a", "fields": [{"path": "data.v", "after": text}]}]}
    events = [("RunStarted", start), *[("Performed", write)] * writes, ("RunSucceeded", {})]
    return [Entry(1.5, number, event, evidence=said, revision=anchor) for event, said in events]


def written(entries, unsealed=0, owner=OWNER, signer=SIGNER):
    """As an export holds it. With `unsealed` entries left in the plan, or else deleted."""
    server = Server()
    chronicle = Chronicle(owner, SimpleNamespace(signer=signer, keys=KEYS))
    for entry in entries if unsealed else [*entries, Entry(9, entries[-1].run, "Deleted")]:
        chronicle.append(entry)
    chronicle.committed = chronicle.count - unsealed

    async def write():
        await chronicle.write_evidence(server, chronicle.count)
        await chronicle.seal(server)

    asyncio.run(write())
    found = {"namespace": owner.namespace, "intent": owner.name, "intentUid": owner.uid}
    found["records"] = [records.stored(record).dump() for record in server.records.values()]
    if unsealed:
        status = {"sealed": chronicle.sealed, "head": chronicle.head, "state": packing.pack(b"{}")}
        status["entries"] = packing.pack_lines(chronicle.lines)
        plan = {"spec": {}, "status": status}
        point = seals.checkpoint(
            signer, owner.subject, plan, chronicle.count, "2030-01-01T00:00:00Z"
        )
        found["tail"] = tail_of(
            {"spec": {}, "status": status | {"checkpoint": point.dump()}}
        ).dump()
    return found
