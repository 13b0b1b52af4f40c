"""The least RBAC with which an Intent's service account can do its work."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.client import account, roles
from intentctl.client.contracts import compile_contract
from intentctl.client.demands import Demands
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.compiler import archives
from intentctl.compiler.actions import Need
from intentctl.compiler.bundles import key_of
from intentctl.engine.sources import Sources
from intentctl.engine.state import State
from intentctl.engine.wish import Contract, without_bundle
from intentctl.runtime import artifacts
from intentctl.runtime.bundles import Reader, rights_to_read
from intentctl.runtime.sources import current_sources


@dataclass(frozen=True, slots=True)
class Grant:
    manifests: list[Json]
    notes: list[str]
    gaps: list[str]
    """Why it may not be enough."""


async def least(
    session: Session,
    manifest: Json,
    *,
    parts: Sequence[Json],
    watch: bool,
    capabilities: Collection[str],
) -> Grant:
    """`parts` are ConfigMaps of its bundles that may not be in the cluster yet."""
    session, name = session.home(manifest), manifest["metadata"]["name"]
    await session.connection.call("GET", f"/apis/{names.API_VERSION}")  # are the CRDs there?
    readable = await session.may("get", "intents", name)
    stored = await session.connection.find(session.path("intents", name)) if readable else None
    meta = (stored or {}).get("metadata", {"name": name, "namespace": session.namespace})
    sources = await current_sources(
        session.connection, manifest | {"metadata": meta}, session.system
    )
    # A proposal is bound to the spec as it is stored, defaults included.
    spec = stored["spec"] if stored and sources.proposals else manifest["spec"]
    contract, reads = await _compiled(session, name, spec, sources, parts)
    if contract.problem:
        raise ClientError(f"Intent {name} does not compile: {contract.problem.message}")
    plan = await session.plan(stored) if stored else None
    demands = Demands(session, contract, plan[1] if plan else State(), watch, capabilities)
    try:
        needed = [*reads, *await demands.needs()]
    except ProblemError as error:
        raise ClientError(f"Intent {name}: {error}") from None
    notes = demands.notes
    if spec != manifest["spec"]:
        notes.append("it has a proposal, so this is for the revision in the cluster")
    if await account.exists(session, contract.account) is False:
        create = f"kubectl create serviceaccount {contract.account} -n {session.namespace}"
        notes.append(f"its service account does not exist yet; run: {create}")
    subject = roles.account(session.namespace, contract.account)
    made = roles.intent(session.namespace, name, subject, needed)
    return Grant(made, [*dict.fromkeys(notes)], [*dict.fromkeys(demands.gaps)])


async def _compiled(
    session: Session, name: str, spec: Json, sources: Sources, parts: Sequence[Json]
) -> tuple[Contract, list[Need]]:
    """With the rights to read its bundles. The caller reads them, as the account cannot yet."""
    given = {part["metadata"]["name"]: part for part in parts}
    reader = Reader(session.connection, session.namespace, artifacts.allowed_hosts(""), given)
    reads: list[Need] = []
    while wanted := (contract := compile_contract(name, session.namespace, spec, sources)).lacks:
        reads += rights_to_read(wanted.bundle, session.namespace)
        try:
            pin = archives.unpack(wanted.bundle, await reader.read(wanted.bundle))
        except ProblemError as error:
            return without_bundle(contract, error), reads
        sources = replace(sources, bundles=sources.bundles | {key_of(wanted.bundle): pin})
    return contract, reads
