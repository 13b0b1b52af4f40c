"""Compiles an Intent from the Recipes and the proposal that the controller would use."""

from intentctl.api.base import Json
from intentctl.client.contracts import compile_contract
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.compiler.graph import revision
from intentctl.engine import runs
from intentctl.engine.sources import Sources
from intentctl.engine.state import State
from intentctl.engine.wish import Contract, wish_of
from intentctl.runtime.sources import current_sources


def pinned(intent: Json, state: State) -> Contract:
    meta = intent["metadata"]
    sources = Sources.pinned(state.pins, meta.get("uid", ""))
    return compile_contract(meta["name"], meta["namespace"], intent["spec"], sources)


async def contract(session: Session, intent: Json, state: State, unchecked: list[str]) -> Contract:
    """Adds to `unchecked` what the caller may not read."""
    if not runs.keeps_pins(wish_of(intent, Contract(revision(intent["spec"]))), state.run):
        try:
            sources = await current_sources(session.connection, intent, session.system)
        except ApiError as error:
            if error.status != 403:
                raise
            unchecked.append("the current Recipes and proposals: no right to list")
        else:
            name = intent["metadata"]["name"]
            return compile_contract(name, session.namespace, intent["spec"], sources)
    return pinned(intent, state)
