"""objects.deleted and pods.evicted: remove exactly the uids that were judged."""

from intentctl.api.base import Json
from intentctl.api.outcomes import DeleteInputs, ObjectSelector, PodSelector
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.sharing import together
from intentctl.compiler import manifests
from intentctl.compiler.actions import Action, Method, Preview, Target
from intentctl.compiler.manifests import Reference
from intentctl.engine.state import step_key
from intentctl.executors.protocol import Case, Executor, gather
from intentctl.executors.world import UnservedError, World, member, trace

# Kinds that are nothing but their manifest. Any other may hold data, or do work when created.
_RECREATABLE = {
    "": {"ConfigMap", "Service", "ServiceAccount", "LimitRange", "ResourceQuota"},
    "apps": {"Deployment", "DaemonSet"},
    "autoscaling": {"HorizontalPodAutoscaler"},
    "networking.k8s.io": {"Ingress", "IngressClass", "NetworkPolicy"},
    "policy": {"PodDisruptionBudget"},
    "rbac.authorization.k8s.io": {"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"},
    "scheduling.k8s.io": {"PriorityClass"},
    "storage.k8s.io": {"StorageClass"},
}


def removal(
    case: Case, target: Target, live: Json | None, method: Method = "delete", goal: str = ""
) -> Action:
    return case.action(
        "delete",
        method,
        target,
        goal=goal or case.task.id,
        present=live and manifests.content(live),
        old=live,
        new={},
        reversible=target.kind in _RECREATABLE.get(target.group, ()),
    )


async def _collection(case: Case, selector: ObjectSelector) -> Target:
    everywhere = isinstance(selector, PodSelector) and selector.all_namespaces
    namespace = "" if everywhere else selector.namespace or case.namespace
    named = manifests.checked(
        Reference(selector.api_version, selector.kind, namespace, "-"), "selector"
    )
    try:
        return (await case.world.locate(named, case.graph))._replace(name="")
    except UnservedError as error:
        return error.target._replace(name="")


class Deleted(Executor):
    def __init__(self, method: Method = "delete") -> None:
        self._method = method

    async def examine(self, case: Case) -> Preview:
        options = case.inputs.options if case.inputs else None
        assert isinstance(options, DeleteInputs | None)
        if options and options.selector and options.max:
            return await self._selected(case, options.selector, options.max)
        if case.forecast:
            return await self.guess(case)
        targets = list(await case.locate())
        read = await together(case.world.read(target) for target in targets)
        deleted = case.deleted
        found = [
            self._one(case, target, live, deleted.get(target.key, (target, ""))[1])
            for target, live in zip(targets, read, strict=True)
        ]
        return gather(targets, found)

    async def guess(self, case: Case) -> Preview:
        selector = getattr(case.inputs and case.inputs.options, "selector", None)
        among = await _collection(case, selector) if selector else None
        targets = [among] if among else list(await case.locate())
        guesses = [removal(case, target, None, self._method) for target in targets]
        return gather(targets, [*guesses], provisional=True, selected=among)

    def _one(self, case: Case, target: Target, live: Json | None, uid: str) -> Action | Json | None:
        """With a `uid`, a successor of the same name is none of this task's business."""
        if uid and not (live and live["metadata"]["uid"] == uid):
            return trace(target, uid)
        if live and "deletionTimestamp" in live["metadata"]:
            return trace(target, live["metadata"]["uid"])
        return removal(case, target, live, self._method) if live else None

    async def _selected(self, case: Case, selector: ObjectSelector, most: int) -> Preview:
        among = await _collection(case, selector)
        if case.deleted and case.state.run:
            # Replacements match the selector too, so the first choice is final once it is acted on.
            chosen = case.state.steps[step_key(case.state.run.number, case.task.id)].undo
            uids = {undo.target: undo.uid for undo in chosen}
            read = await together(case.world.read(target) for target in uids)
        else:
            node = selector.node_name if isinstance(selector, PodSelector) else None
            read = [*await case.world.select(among, selector.query(), most, node or "")]
            if len(read) > most:
                fault = f"more than max ({most}) {among.resource} match {selector.query()!r}"
                fault += f" on node {node}" if node else ""
                raise ProblemError(Reason.LIMIT_EXCEEDED, f"{fault}; narrow it, or raise max")
            uids = {member(among, live): "" for live in read if live}
        found = [self._one(case, t, live, uids[t]) for t, live in zip(uids, read, strict=True)]
        return gather(list(uids), found, selected=among)

    async def observe(
        self, world: World, preview: Preview, *, reread: bool
    ) -> tuple[dict[str, Json], str | None]:
        doomed = [target for target in preview.targets if target.key in preview.seen]
        for target, live in zip(doomed, await together(map(world.read, doomed)), strict=True):
            if live and live["metadata"]["uid"] == preview.seen[target.key]["metadata"]["uid"]:
                return (
                    preview.seen,
                    f"{target}: {manifests.held(live) or 'it is still terminating'}",
                )
        return preview.seen, None
