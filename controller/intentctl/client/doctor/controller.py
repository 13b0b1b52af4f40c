"""The controller: its rights, its pods, its Leases and its key."""

from collections.abc import AsyncIterator, Iterator

from intentctl.api import names
from intentctl.client import account, keys
from intentctl.client.doctor.visit import Said, Visit, name_of
from intentctl.client.errors import ClientError
from intentctl.client.words import few
from intentctl.cluster.connection import METADATA, METADATA_LIST
from intentctl.compiler.actions import Need
from intentctl.runtime.keyring import key_path

_READ = "get list watch"
_CLUSTER_WIDE = (
    (names.GROUP, "intentpolicies capabilities", _READ, ""),
    ("admissionregistration.k8s.io", "validatingadmissionpolicies", _READ, ""),
    ("admissionregistration.k8s.io", "validatingadmissionpolicybindings", _READ, ""),
    ("", "namespaces", _READ, ""),
)
_WHERE_IT_SERVES = (
    (names.GROUP, "intents approvals recipes taskgraphs", _READ, ""),
    (names.GROUP, "intents/status", "update", ""),
    (names.GROUP, "capabilityplans taskgraphs records", "create get list update", ""),
    (names.GROUP, "capabilityplans taskgraphs records", "delete deletecollection", ""),
    ("", "serviceaccounts", "get impersonate", ""),
    ("", "events", "create", ""),
)
_AT_HOME = (
    ("", "secrets", f"{_READ} create patch", names.SIGNING_KEY),
    ("", "secrets", "get", ""),
    ("", "configmaps", f"{_READ} create patch", names.PUBLIC_KEYS),
    ("coordination.k8s.io", "leases", "get list create update", ""),
    (names.GROUP, "recipes", _READ, ""),
    ("", "serviceaccounts", "impersonate", "intentctl-probe"),
)


def needs(system: str, confined: list[str]) -> Iterator[Need]:
    """A test holds these to the chart's rules."""
    served = [(namespace, _WHERE_IT_SERVES) for namespace in confined or [""]]
    for namespace, rules in (("", _CLUSTER_WIDE), *served, (system, _AT_HOME)):
        for group, resources, verbs, name in rules:
            for resource in resources.split():
                yield from (Need(verb, group, resource, namespace, name) for verb in verbs.split())


async def rights(visit: Visit) -> AsyncIterator[Said]:
    title, confined = f"service account {visit.system}/intentctl", await visit.confined()
    path = f"/api/v1/namespaces/{visit.system}/serviceaccounts/intentctl"
    if not await visit.connection.find(path):
        fix = f"name the release's namespace with --system-namespace, or {visit.reinstall}"
        yield Said("fault", f"there is no {title}", fix)
        return
    reviewed = account.Reviewed(visit.connection, visit.system, "intentctl")
    lacking: dict[str, list[str]] = {}
    for need in await reviewed.missing([*needs(visit.system, confined)]):
        place = f"in {need.namespace}" if need.namespace else "cluster-wide"
        what = " ".join(filter(None, (need.resource, need.name, place)))
        lacking.setdefault(what, []).append(need.verb)
    if lacking:
        listed = [f"{'/'.join(verbs)} {what}" for what, verbs in lacking.items()]
        yield Said("fault", f"{title} may not {few(listed)}", visit.reinstall)
    else:
        yield Said("ok", f"{title} has what it needs, in {few(confined) or 'every namespace'}")


async def deployments(visit: Visit) -> AsyncIterator[Said]:
    found = {name_of(deployment): deployment for deployment in await visit.deployments}
    for name in sorted({names.LEASE, *found}):
        deployment = found.get(name, {})
        wanted = deployment.get("spec", {}).get("replicas", 0)
        available = deployment.get("status", {}).get("availableReplicas", 0)
        state = f"has {available} of {wanted} replicas available" if deployment else "is missing"
        title, there = f"Deployment {name} {state}", f"-n {visit.system}"
        look = f"see why: kubectl describe pods {there}; kubectl logs deployment/{name} {there}"
        if available and available >= wanted:
            yield Said("ok", title)
        elif available:
            yield Said("note", title, look)
        elif leads := await visit.leads(name):
            yield Said("note", f"{title}, but its Lease is renewed: a controller runs elsewhere")
        elif leads is None:
            yield Said("unchecked", f"{title}; without its Lease, it is not known if another runs")
        else:
            yield Said("fault", title, look if wanted else visit.reinstall)


async def leases(visit: Visit) -> AsyncIterator[Said]:
    found = await visit.leases
    for name in sorted({names.LEASE, *found}):
        state, holder = found.get(name, (None, ""))
        if state == "renewed":
            yield Said("ok", f"Lease {name} is held and renewed by {holder}")
            continue
        why = {None: "is missing", "released": "has no holder"}
        fault = f"Lease {name} {why.get(state, f'is no longer renewed by {holder}')}"
        fix = f"start its controller, or see: kubectl logs deployment/{name} -n {visit.system}"
        if name == names.LEASE:
            yield Said("fault", f"{fault}, so no Intent of the default shard runs", fix)
        else:  # it is a fault only if a Namespace needs it
            gone = f"if the shard is gone: kubectl delete lease {name} -n {visit.system}"
            yield Said("note", fault, f"{fix}; {gone}")


async def shards(visit: Visit) -> AsyncIterator[Said]:
    label, labelled = names.SHARD_LABEL, dict[str, list[str]]()
    for namespace in await visit.connection.items(
        "/api/v1/namespaces", accept=METADATA_LIST, labelSelector=label
    ):
        if (shard := namespace["metadata"]["labels"][label]) not in ("", names.DEFAULT_SHARD):
            labelled.setdefault(shard, []).append(name_of(namespace))
    if not labelled:
        yield Said("ok", "every Namespace belongs to the default shard")
    for shard, listed in sorted(labelled.items()):
        lease = names.lease(shard)
        if (state := (await visit.leases).get(lease)) and state[0] == "renewed":
            yield Said("ok", f"shard {shard} serves {few(listed)}")
        else:
            why = f"nobody renews Lease {lease}" if state else f"there is no Lease {lease}"
            fix = f"run shard {shard} (the chart's value shards), or remove the label:"
            fix += f" kubectl label namespace {' '.join(listed[:5])} {label}-"
            yield Said("fault", f"no Intent runs in {few(listed)}: {why}", fix)


async def signing_key(visit: Visit) -> AsyncIterator[Said]:
    fix = "start the controller, which makes the key and publishes it; see its log if it runs"
    try:
        published = await keys.published(visit.session, visit.system)
    except ClientError as error:
        yield Said("fault", str(error).partition("; ")[0], fix)
        return
    # Only its metadata, as no client ever holds the private key.
    if await visit.connection.find(key_path("secrets", visit.system), accept=METADATA):
        yield Said("ok", f"it exists; public keys published: {len(published.by_id)}")
    else:
        yield Said("fault", f"Secret {visit.system}/{names.SIGNING_KEY} is missing", fix)
