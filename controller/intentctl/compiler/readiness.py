"""Whether an object is ready, by the rules of kstatus. Each rule returns what is still missing."""

from collections.abc import Callable

from intentctl.api.base import Json
from intentctl.compiler.manifests import group_of


class FailedError(Exception):
    """The object says that it will not become ready."""


def unready(live: Json) -> str | None:
    meta, status = live["metadata"], live.get("status")
    status = status if isinstance(status, dict) else {}
    if meta.get("deletionTimestamp"):
        return "it is being deleted"
    if status.get("observedGeneration", meta.get("generation")) != meta.get("generation"):
        return "its controller has not seen the latest spec"
    if stalled := _condition(status, "Stalled", "True"):
        raise FailedError(_said(stalled))
    if reconciling := _condition(status, "Reconciling", "True"):
        return _said(reconciling)
    rule = _RULES.get((group_of(live["apiVersion"]), live["kind"]), _generic)
    return rule(live.get("spec") or {}, status)


def _condition(status: Json, kind: str, *states: str) -> Json | None:
    listed = status.get("conditions")
    for condition in listed if isinstance(listed, list) else ():
        if isinstance(condition, dict) and condition.get("type") == kind:
            return condition if condition.get("status") in states else None
    return None


def _said(condition: Json) -> str:
    return str(condition.get("message") or condition.get("reason") or condition["type"])[:300]


def _counts(status: Json, wanted: int, *names: str) -> str | None:
    if "observedGeneration" not in status:
        return "its controller has not seen it yet"
    for name in names:
        if status.get(name, 0) != wanted:
            return f"{name} is {status.get(name, 0)}, not {wanted}"
    return None


def _needs(status: Json, kind: str) -> str | None:
    return None if _condition(status, kind, "True") else f"it is not {kind} yet"


def _generic(_spec: Json, status: Json) -> str | None:
    ready = _condition(status, "Ready", "False", "Unknown")
    return _said(ready) if ready else None


def _deployment(spec: Json, status: Json) -> str | None:
    stuck = _condition(status, "Progressing", "False")
    if stuck and stuck.get("reason") == "ProgressDeadlineExceeded":
        raise FailedError(_said(stuck))
    names = "updatedReplicas", "replicas", "readyReplicas", "availableReplicas"
    return _counts(status, spec.get("replicas", 1), *names) or _needs(status, "Available")


def _stateful_set(spec: Json, status: Json) -> str | None:
    strategy, wanted = spec.get("updateStrategy", {}), spec.get("replicas", 1)
    if strategy.get("type") == "OnDelete":
        return None
    if missing := _counts(status, wanted, "replicas", "readyReplicas"):
        return missing
    if partition := strategy.get("rollingUpdate", {}).get("partition"):
        behind = status.get("updatedReplicas", 0) < wanted - partition
    else:
        behind = status.get("currentRevision") != status.get("updateRevision")
    return "its rollout is not finished" if behind else None


def _daemon_set(_spec: Json, status: Json) -> str | None:
    names = "currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady"
    return _counts(status, status.get("desiredNumberScheduled", 0), *names)


def _replica_set(spec: Json, status: Json) -> str | None:
    names = "replicas", "readyReplicas", "availableReplicas"
    return _counts(status, spec.get("replicas", 1), *names)


def _pod(_spec: Json, status: Json) -> str | None:
    if status.get("phase") == "Failed":
        raise FailedError("the pod failed")
    return None if status.get("phase") == "Succeeded" else _needs(status, "Ready")


def _job(_spec: Json, status: Json) -> str | None:
    if failed := _condition(status, "Failed", "True"):
        raise FailedError(_said(failed))
    return _needs(status, "Complete")


def _claim(_spec: Json, status: Json) -> str | None:
    return None if status.get("phase") == "Bound" else "it is not Bound yet"


def _service(spec: Json, _status: Json) -> str | None:
    waits = spec.get("type") == "LoadBalancer" and not spec.get("clusterIP")
    return "it has no cluster IP yet" if waits else None


def _definition(_spec: Json, status: Json) -> str | None:
    if refused := _condition(status, "NamesAccepted", "False"):
        raise FailedError(_said(refused))
    return _needs(status, "Established")


_RULES: dict[tuple[str, str], Callable[[Json, Json], str | None]] = {
    ("apps", "Deployment"): _deployment,
    ("apps", "StatefulSet"): _stateful_set,
    ("apps", "DaemonSet"): _daemon_set,
    ("apps", "ReplicaSet"): _replica_set,
    ("", "Pod"): _pod,
    ("", "PersistentVolumeClaim"): _claim,
    ("", "Service"): _service,
    ("batch", "Job"): _job,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _definition,
}
