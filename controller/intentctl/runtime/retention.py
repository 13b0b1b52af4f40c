"""Deletes the oldest Records of a recurring Intent, where a policy says how many runs to keep."""

from intentctl.api import names
from intentctl.cluster.connection import Connection
from intentctl.governance.history import History, prunable
from intentctl.runtime import records
from intentctl.runtime.policies import Policies
from intentctl.runtime.records import Owner


async def trim(connection: Connection, policies: Policies, owner: Owner, run: int) -> None:
    """It reads all that is kept, so it acts only each time that a quarter more has gathered."""
    kept = max((p.scheduled_runs_kept or 0 for p in policies.over(owner.namespace)), default=0)
    if not kept or run <= kept or run % max(kept // 4, 1):
        return
    selector = f"{names.UID_LABEL}={owner.uid},{names.HOLDS_LABEL}!=state"
    found = await connection.items(owner.path("records", ""), labelSelector=selector)
    history = History(
        namespace=owner.namespace,
        intent=owner.name,
        intent_uid=owner.uid,
        records=[records.stored(record) for record in found],
    )
    for record in prunable(history, live=True, before_run=run - kept + 1):
        await records.remove(connection, owner.path("records", record.name))
