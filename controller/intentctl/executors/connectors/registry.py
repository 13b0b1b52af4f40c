"""Which connector reaches which capability. A `human` needs none: the engine asks them."""

from collections.abc import Callable
from dataclasses import replace

from intentctl.api.base import Json
from intentctl.api.names import GROUP
from intentctl.api.outcomes import JOB
from intentctl.compiler import jobs
from intentctl.compiler.actions import Action, Need
from intentctl.compiler.graph import Inputs
from intentctl.compiler.offers import Offer
from intentctl.executors.connectors.http import Operator
from intentctl.executors.connectors.job import Job
from intentctl.executors.connectors.mcp import Mcp
from intentctl.executors.connectors.model import LanguageModel
from intentctl.executors.connectors.protocol import Connector
from intentctl.executors.connectors.rest import Rest

_CONNECTORS: dict[str, Connector] = {
    "http": Operator(),
    "rest": Rest(),
    "mcp": Mcp(),
    "model": LanguageModel(),
    "job": Job(),
}

BUILT_IN: dict[str, Callable[[Inputs | None, Json], Offer]] = {JOB: jobs.offer}
"""Outcomes that are calls and need no Capability. Unresolved inputs are None, and a template."""


def connector(offer: Offer) -> Connector | None:
    executor = offer.spec.executor
    return _CONNECTORS.get("rest" if executor.http and executor.http.rest else executor.kind)


def shaped(action: Action, namespace: str) -> Action:
    """A call with the rights that it takes, as its connector will carry it out."""
    offer = action.offer
    assert offer
    if not offer.built_in:
        action = replace(
            action, rights=(Need("use", GROUP, "capabilities", namespace, offer.name),)
        )
    reaching = connector(offer)
    return reaching.shape(action, namespace) if reaching else action
