"""Acting as an Intent's service account."""

from intentctl.api import names
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import Connection
from intentctl.compiler.ownership import manager_name
from intentctl.executors.world import World
from intentctl.runtime.ballots import Key
from intentctl.runtime.hub import Hub


def acting_as(hub: Hub, namespace: str, account: str) -> Connection:
    return hub.foreground(namespace).acting_as(names.account_user(namespace, account))


def world_of(hub: Hub, intent: Key, account: str) -> World:
    return World(acting_as(hub, intent[0], account), hub.discovery, manager_name(*intent))


async def require_account(hub: Hub, namespace: str, account: str) -> None:
    """Impersonating a deleted account works for as long as its bindings remain."""
    if not await hub.account((namespace, account)):
        fix = f"kubectl create serviceaccount {account} -n {namespace}"
        message = f"service account {account} does not exist; create it with: {fix}"
        raise ProblemError(Reason.PERMISSION_DENIED, message)
