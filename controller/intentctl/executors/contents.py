"""Deleting a Namespace or a CRD deletes all that is in it, so an undo looks inside first."""

from intentctl.api.base import Json
from intentctl.cluster.connection import METADATA_LIST, ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Target
from intentctl.compiler.manifests import group_of, wave
from intentctl.executors.world import World

_DERIVED_KINDS = {"Event", "Endpoints", "PodMetrics"}
_IN_EVERY_NAMESPACE = {("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt")}


def is_container(target: Target) -> bool:
    return wave(target.kind) == 0


async def foreign_content(world: World, target: Target, live: Json, ours: set[str]) -> str | None:
    """Why deleting this object could lose something whose key is not in `ours`."""
    if (target.group, target.kind) == ("", "Namespace"):
        collections = await _namespaced(world, target.name)
    elif (target.group, target.kind) == ("apiextensions.k8s.io", "CustomResourceDefinition"):
        spec = live["spec"]
        served = [f"{spec['group']}/{v['name']}" for v in spec["versions"] if v["served"]]
        names = spec["names"]["kind"], spec["names"]["plural"]
        collections = [Target(version, *names, "", "") for version in served[:1]]
    else:
        return None
    kinds = {(among.group, among.kind) for among in collections}
    found = await together(_first_foreign(world, among, ours, kinds) for among in collections)
    return next(filter(None, found), None)


async def _namespaced(world: World, namespace: str) -> list[Target]:
    async def served(version: str) -> list[Target]:
        try:
            kinds = await world.discovery.kinds(version)
        except ApiError as error:
            if error.status != 503:
                raise
            return []  # an API that is down also holds up the deletion of the namespace
        return [
            Target(version, kind, resource["name"], namespace, "")
            for kind, resource in kinds.items()
            if resource["namespaced"] and "delete" in resource["verbs"]
            if kind not in _DERIVED_KINDS
        ]

    groups = await together(map(served, await world.discovery.versions()))
    return [target for group in groups for target in group]


def _follows_its_owners(meta: Json, kinds: set[tuple[str, str]]) -> bool:
    """Whether all its owners are of kinds that are looked at, and so answer for it."""
    owners = meta.get("ownerReferences") or ()
    return bool(owners) and all(
        (group_of(owner["apiVersion"]), owner["kind"]) in kinds for owner in owners
    )


async def _first_foreign(
    world: World, among: Target, ours: set[str], kinds: set[tuple[str, str]]
) -> str | None:
    try:
        async for page in world.connection.pages(among.collection, accept=METADATA_LIST):
            for meta in (item["metadata"] for item in page["items"] or ()):
                found = among._replace(namespace=meta.get("namespace", ""), name=meta["name"])
                if not (
                    found.key in ours
                    or (among.kind, found.name) in _IN_EVERY_NAMESPACE
                    or "deletionTimestamp" in meta
                    or _follows_its_owners(meta, kinds)
                ):
                    return f"it holds {found}, which is not this run's to delete"
    except ApiError as error:
        if error.status == 403:
            return f"the service account may not list {among.resource} to see that it is empty"
        if error.status != 404:
            raise
    return None
