"""What running a Job comes to: its manifests, the rights that it takes, and its action."""

import re
from dataclasses import replace

from intentctl.api.base import Json
from intentctl.api.capability import CapabilitySpec, Compensation
from intentctl.api.connectors import Executor
from intentctl.api.job import OWN_VARIABLES, Job, JobInputs
from intentctl.api.outcomes import JOB
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.actions import CAPABILITY_PREFIX, Action, Need, Target
from intentctl.compiler.graph import Inputs
from intentctl.compiler.hashing import canonical, digest
from intentctl.compiler.offers import Offer

RBAC = "rbac.authorization.k8s.io"
CONTAINER = "job"
ANY_INVOCATION = "inv-*"
"""Stands for the invocation id, which is made after the action has been judged."""
MAX_INPUTS = 96 << 10
"""Linux starts no process that has a variable over 128 KiB."""

_USER = 65532
_KEPT_SECONDS = 24 * 3600
_GRACE_SECONDS = 5
_EXPANDED = re.compile(r"\$(?=[$(])")


def offer(inputs: Inputs | None, template: Json) -> Offer:
    """`job.completed` as a capability. Until its inputs are known, it only has their outline."""
    unknown = Job(image="unknown")
    outline = JobInputs(
        image="unknown", compensation=unknown if "compensation" in template else None
    )
    given = inputs.options if inputs else outline
    assert isinstance(given, JobInputs)
    job = Job.parse({key: value for key, value in given.dump().items() if key != "compensation"})
    undo = Compensation(executor=Executor(job=given.compensation)) if given.compensation else None
    spec = CapabilitySpec(
        version="1",
        provides=JOB,
        effects=["jobs:run"],
        executor=Executor(job=job),
        compensation=undo,
        cancellable=True,
        concurrency=1000,  # all namespaces share this offer, and each has its own limit
    )
    return Offer(CAPABILITY_PREFIX + JOB, spec)


def target(namespace: str, name: str) -> Target:
    return Target("batch/v1", "Job", "jobs", namespace, name)


def data(offered: Offer, inputs: Json) -> Json | None:
    """What the container is told. The inputs of `job.completed` are the container itself."""
    return None if offered.built_in and "image" in inputs else inputs


def _literal(text: str) -> str:
    """The kubelet turns `$(NAME)` into a variable's value, and `$$` into `$`."""
    return _EXPANDED.sub("$$", text)


def _container(job: Job, name: str, inputs: Json | None) -> Json:
    env = [variable.dump() for variable in job.env or ()]
    env.append({"name": f"{OWN_VARIABLES}INVOCATION_ID", "value": name})
    if inputs is not None:
        if len(text := canonical(inputs)) > MAX_INPUTS:
            message = f"a Job's inputs are at most {MAX_INPUTS >> 10} KiB; pass a reference"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)
        env.append({"name": f"{OWN_VARIABLES}INPUTS", "value": text.decode()})
    words = {"command": job.command, "args": job.args}
    return {
        "name": CONTAINER,
        "image": job.image,
        **{key: [*map(_literal, listed)] for key, listed in words.items() if listed},
        "env": [v | {"value": _literal(v["value"])} if "value" in v else v for v in env],
        **({"resources": job.resources.dump()} if job.resources else {}),
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }


def manifest(job: Job, namespace: str, name: str, inputs: Json | None) -> Json:
    pod = {
        "containers": [_container(job, name, inputs)],
        **({"serviceAccountName": name} if job.grants else {}),
        "automountServiceAccountToken": bool(job.grants),
        "enableServiceLinks": False,
        "restartPolicy": "Never",
        "terminationGracePeriodSeconds": _GRACE_SECONDS,
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": _USER,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }
    spec = {
        "template": {"spec": pod},
        "backoffLimit": 0,
        "podReplacementPolicy": "Failed",
        "ttlSecondsAfterFinished": _KEPT_SECONDS,
    }
    meta = {"name": name, "namespace": namespace}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": meta, "spec": spec}


def access(job: Job, namespace: str, name: str) -> dict[Target, Json]:
    """The objects that give a Job its rules, each without its kind and metadata."""
    if not job.grants:
        return {}
    return {
        Target("v1", "ServiceAccount", "serviceaccounts", namespace, name): {},
        Target(f"{RBAC}/v1", "Role", "roles", namespace, name): {
            "rules": [rule.dump() for rule in job.grants]
        },
        Target(f"{RBAC}/v1", "RoleBinding", "rolebindings", namespace, name): {
            "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": name},
            "subjects": [{"kind": "ServiceAccount", "namespace": namespace, "name": name}],
        },
    }


def rights(job: Job, namespace: str) -> list[Need]:
    """Its own rules are among them: the server would let an account with `escalate` grant more."""
    wanted = [(verb, "batch", "jobs", "") for verb in ("create", "get", "patch", "delete")]
    wanted += [("list", "", "pods", ""), ("get", "", "pods/log", ""), ("list", "", "events", "")]
    wanted += [("create", made.group, made.resource, "") for made in access(job, namespace, "")]
    wanted += [("get", "", "secrets", name) for name in job.secrets]
    return [Need(*right[:3], namespace, right[3]) for right in (*wanted, *job.rights)]


def _shown(job: Job, namespace: str, inputs: Json | None) -> Json:
    given = {"rules": [rule.dump() for rule in job.grants or ()], "secrets": job.secrets}
    return given | manifest(job, namespace, ANY_INVOCATION, inputs)


def summary(shown: Json) -> list[str]:
    """What it is given comes first, as a long command is cut short."""
    (container,) = shown["spec"]["template"]["spec"]["containers"]
    both = shown, shown.get("compensation", shown)
    given = [f"with {what}" for what in ("rules", "secrets") if any(job[what] for job in both)]
    words = [*container.get("command", ()), *container.get("args", ())]
    return [container["image"], *given, *([canonical(words).decode()] if words else [])]


def shape(action: Action, namespace: str) -> Action:
    """Rules and approvers see the manifest, with `rules`, `secrets` and any `compensation`."""
    assert action.offer
    job, undo = action.offer.spec.executor.job, action.offer.spec.compensation
    assert job
    needed, new = rights(job, namespace), None
    if action.new is not None:
        new = _shown(job, namespace, data(action.offer, action.new))
    if undo and undo.executor.job and action.reversible:
        needed += rights(undo.executor.job, namespace)
        new = new and new | {"compensation": _shown(undo.executor.job, namespace, None)}
    return replace(
        action,
        verb="run",
        target=target(namespace, ANY_INVOCATION),
        request=action.request | {"job": digest(new)},
        new=new,
        rights=tuple(dict.fromkeys((*action.rights, *needed))),
        id="",
    )
