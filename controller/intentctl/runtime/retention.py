"""Deletes the oldest Records of a recurring Intent, where a policy says how many runs to keep."""

from intentctl.api import names
from intentctl.cluster.connection import Connection
from intentctl.governance.history import History, prunable
from intentctl.runtime import records
from intentctl.runtime.chronicle import Chronicle
from intentctl.runtime.policies import Policies


def due(kept: int, run: int, looked_at: int) -> bool:
    """Trimming reads all that is kept, so it waits until a quarter more has gathered. A busy
    controller does not look after every run."""
    step = max(kept // 4, 1)
    return 0 < kept < run and run // step > looked_at // step


async def trim(
    connection: Connection, policies: Policies, ledger: Chronicle, run: int, looked_at: int
) -> None:
    owner = ledger.owner
    kept = max((p.scheduled_runs_kept or 0 for p in policies.over(owner.namespace)), default=0)
    if not due(kept, run, looked_at):
        return
    selector = f"{names.UID_LABEL}={owner.uid},{names.HOLDS_LABEL}!=state"
    found = await connection.items(owner.path("records", ""), labelSelector=selector)
    history = History(
        namespace=owner.namespace,
        intent=owner.name,
        intent_uid=owner.uid,
        records=[records.stored(record) for record in found],
    )
    for record in prunable(
        history, live=True, before_run=run - kept + 1, held_from=ledger.held_from
    ):
        await records.remove(connection, owner.path("records", record.name))
