"""One Intent's ledger in the controller: the entries that the plan holds, and their sealing."""

import asyncio

from intentctl.api.base import Json
from intentctl.api.record import Attestation, RecordSpec
from intentctl.cluster.connection import Connection
from intentctl.cluster.sharing import together
from intentctl.compiler.hashing import digest_bytes
from intentctl.governance import attestation, history, ledger, packing, seals
from intentctl.runtime import records
from intentctl.runtime.keyring import Keyring
from intentctl.runtime.records import Owner

SEAL_AT = 32 << 10
_CONGESTED_AT = 640 << 10
"""Even if they do not compress, this much leaves room for the rest of a plan in etcd's 1.5 MiB."""
_ROOM_WHEN_CONGESTED = 2 << 10
_INLINE_STATEMENT = 256 << 10


def _size_of(lines: list[str]) -> int:
    return sum(len(line.encode()) for line in lines)


class Chronicle:
    def __init__(self, owner: Owner, keyring: Keyring) -> None:
        self.owner, self._keyring = owner, keyring
        self.head = ledger.genesis(owner.uid)
        self.lines: list[str] = []
        self.sealed = self.committed = self._size = 0
        self.held_from = 0
        """The first entry in the stored plan. After a crash, sealing starts there again."""
        self._attachments: dict[int, bytes] = {}
        """Evidence that is not written yet, by the number of its entry."""
        self._sealing = asyncio.Lock()
        self._run: list[Json] = []
        """The entries that this process has sealed of a run that has not ended."""

    def adopt(self, tail: history.Tail) -> None:
        assert tail.checkpoint
        self.head, self.sealed, self.lines = tail.checkpoint.head, tail.sealed, list(tail.entries)
        self._size = _size_of(self.lines)
        self.stored(tail.sealed, tail.end)

    def stored(self, first: int, end: int) -> None:
        """The plan holds these entries."""
        self.held_from, self.committed = first, end

    async def resume(self, connection: Connection) -> str | None:
        """With the plan lost, go on from the last sealed entry, and return it."""
        if not (found := await records.sealed(connection, self.owner)):
            return None
        last = found[-1].lines[-1]
        self.head = digest_bytes(last.encode())
        self.sealed = self.committed = found[-1].end
        return last

    @property
    def count(self) -> int:
        return self.sealed + len(self.lines)

    @property
    def congested(self) -> bool:
        return self._size > _CONGESTED_AT

    @property
    def unsealed(self) -> bool:
        return self.committed > self.sealed

    @property
    def bulky(self) -> bool:
        return self._size > SEAL_AT and self.unsealed

    def append(self, entry: ledger.Entry) -> None:
        # Congestion starts no new task, but all those in flight must still fit in the plan.
        room = _ROOM_WHEN_CONGESTED if self.congested else ledger.INLINE
        line, attachment = ledger.link(entry, self.count, self.head, room)
        if attachment:
            self._attachments[self.count] = attachment
        self.head = digest_bytes(line.encode())
        self.lines.append(line)
        self._size += _size_of([line])

    async def write_evidence(self, connection: Connection, count: int) -> None:
        """Store what the first `count` entries name. It comes before their commit."""

        async def write(number: int) -> None:
            await records.attach(connection, self.owner, number, self._attachments[number])
            del self._attachments[number]

        if due := [number for number in self._attachments if number < count]:
            await together(map(write, due))

    async def seal(self, connection: Connection) -> None:
        """Move committed entries into Records. The next commit leaves them out."""
        async with self._sealing:
            while self.unsealed:
                await self._seal_next(connection)

    async def _seal_next(self, connection: Connection) -> None:
        lines, entries = self._next_record()
        run = attestation.runs([*self._run, *entries])[-1]
        ended = ledger.ends_run(run[-1])
        record = RecordSpec(
            intent=self.owner.name,
            intent_uid=self.owner.uid,
            first=self.sealed,
            entries="\n".join(lines),
            attestation=await self._attest(connection, run, lines[-1]) if ended else None,
        )
        signed = seals.sign_record(self._keyring.signer, self.owner.subject, record)
        count = await records.seal(connection, self.owner, signed)
        self._run = [] if ended and count == len(lines) else [*self._run, *entries[:count]]
        self._size -= _size_of(lines[:count])
        self.lines, self.sealed = self.lines[count:], self.sealed + count

    def _next_record(self) -> tuple[list[str], list[Json]]:
        """A Record stops at the end of a run, whose certificate it carries."""
        entries: list[Json] = []
        size = 0
        for line in self.lines[: self.committed - self.sealed]:
            size += ledger.weight(line)
            if entries and (size > records.PIECE or ledger.ends_run(entries[-1])):
                break
            entries.append(ledger.read(line))
        return self.lines[: len(entries)], entries

    async def _attest(self, connection: Connection, run: list[Json], last: str) -> Attestation:
        owner = self.owner
        if run[0]["event"] != ledger.STARTED:
            run = attestation.runs([*await self._before(connection, run[0]["n"]), *run])[-1]

        async def fetch(entry: Json) -> None:
            named = entry["n"], entry["attached"]
            history.attach(entry, await records.attachment(connection, owner, *named))

        await together(fetch(entry) for entry in run if entry["attached"])
        statement = attestation.statement(owner.subject, run, digest_bytes(last.encode()))
        data: str | None = packing.pack(statement)
        if len(data or "") > _INLINE_STATEMENT:
            await records.attach(connection, owner, run[-1]["n"], statement)
            data = None
        signature = self._keyring.signer.sign(attestation.PAYLOAD_TYPE, statement)
        return Attestation(digest=digest_bytes(statement), data=data, signature=signature)

    async def _before(self, connection: Connection, number: int) -> list[Json]:
        """What was sealed before a restart. Only what the controller signed is certified."""
        return [
            ledger.read(line)
            for record in await records.sealed(connection, self.owner)
            if not seals.record_fault(self._keyring.keys, self.owner.subject, record.spec)
            for line in record.lines[: max(number - record.first, 0)]
        ]
