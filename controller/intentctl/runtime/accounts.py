"""Acting as an Intent's service account."""

from intentctl.api import names
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.ownership import manager_name
from intentctl.executors.world import World
from intentctl.runtime.ballots import Key
from intentctl.runtime.hub import Hub


def world_of(hub: Hub, intent: Key, account: str) -> World:
    acting = hub.foreground(intent[0]).acting_as(names.account_user(intent[0], account))
    return World(acting, hub.discovery, manager_name(*intent))


async def require_account(hub: Hub, namespace: str, account: str) -> None:
    """Impersonating a deleted account works for as long as its bindings remain."""
    if not await hub.account((namespace, account)):
        fix = f"kubectl create serviceaccount {account} -n {namespace}"
        message = f"service account {account} does not exist; create it with: {fix}"
        raise ProblemError(Reason.PERMISSION_DENIED, message)
