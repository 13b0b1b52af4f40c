"""What clients do with a bundle: store its ConfigMaps, and read it for a plan."""

from collections.abc import Sequence

from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.client import account, recipes
from intentctl.client.applying import APPLIER
from intentctl.client.errors import ClientError
from intentctl.client.intents import Written
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.compiler import archives, bundles
from intentctl.compiler.actions import Need
from intentctl.engine.state import State
from intentctl.engine.wish import Contract, without_bundle
from intentctl.runtime import artifacts
from intentctl.runtime.bundles import Reader, config_maps, rights_to_read
from intentctl.runtime.rights import MissingRightsError


async def store(session: Session, part: Json) -> Written:
    """It only ever creates, so the author needs no right to change a ConfigMap."""
    session, name = session.home(part), part["metadata"]["name"]
    path, connection = config_maps(session.namespace), session.connection
    try:
        await connection.raw("POST", path, part, fieldManager=APPLIER, fieldValidation="Strict")
    except ApiError as error:
        if error.reason != "AlreadyExists":
            raise
    else:
        return Written(name, session.namespace, "created")
    if await session.may("get", "configmaps", name, group=""):
        found = await connection.call("GET", f"{path}/{name}")
        if found.get("binaryData") != part["binaryData"]:
            raise ClientError(f"ConfigMap {name} exists with other content; delete it first")
    return Written(name, session.namespace, "unchanged")


async def complete(
    session: Session, intent: Json, state: State, contract: Contract, parts: Sequence[Json]
) -> tuple[Contract, dict[str, list[Need]]]:
    """The contract with its bundles, and by goal the rights that reading them will take."""
    pins, needs = contract.pins | bundles.among(state.pins), dict[str, list[Need]]()
    while wanted := contract.lacks:
        if (key := bundles.key_of(wanted.bundle)) not in pins:
            needs[wanted.goal] = rights_to_read(wanted.bundle, session.namespace)
            try:
                data = await _read(session, contract.account, wanted, parts)
                pins[key] = archives.unpack(wanted.bundle, data)
            except ProblemError as error:
                return without_bundle(contract, error), needs
        contract = recipes.pinned(intent, State(pins=pins))
    return contract, needs


async def _read(
    session: Session, name: str, wanted: bundles.Wanted, parts: Sequence[Json]
) -> bytes:
    here = (p for p in parts if p["metadata"].get("namespace") in (None, "", session.namespace))
    given = {part["metadata"]["name"]: part for part in here}
    acting = await account.impersonate(session, name)
    connection = acting or session.connection
    # The cluster's own name for source-controller means nothing on the caller's network.
    reader = Reader(connection, session.namespace, artifacts.allowed_hosts(""), given)
    try:
        return await reader.read(wanted.bundle)
    except ApiError as error:
        if error.status != 403:
            raise
        if not acting:
            raise artifacts.awaited(f"you may not read it: {error}") from None
        needs = rights_to_read(wanted.bundle, session.namespace)
        raise MissingRightsError(name, {wanted.goal: needs}) from None
