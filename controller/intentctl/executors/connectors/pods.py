"""What a Job's pod has to say: why it waits, how it ended, its outputs and its log.

All of that is recorded, so none of it may hold a Secret's value. A log can hold one in any form,
and is not read if the Job could know one. Outputs are kept only if the values can be blanked out.
"""

import base64
from typing import Any

import orjson

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.job import Job
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.compiler.hashing import digest
from intentctl.compiler.jobs import CONTAINER
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors.protocol import Errand
from intentctl.governance.writes import HIDDEN

MAX_OUTPUTS = 4096
"""The kubelet cuts a termination message at this many bytes."""
_LOG_LINES, _LOG_READ, _LOG_KEPT = 40, 256 << 10, 4096
_VERSIONS = f"{names.GROUP}/secret-versions"


def _path(errand: Errand, rest: str) -> str:
    return f"/api/v1/namespaces/{errand.namespace}/{rest}"


def _job(errand: Errand) -> Job:
    assert errand.offer.spec.executor.job
    return errand.offer.spec.executor.job


async def _pods(errand: Errand, live: Json) -> list[Json]:
    uid = live["metadata"]["uid"]
    selector = f"batch.kubernetes.io/controller-uid={uid}"
    page = await errand.world.connection.call(
        "GET", _path(errand, "pods"), labelSelector=selector, limit=2
    )
    return list(page["items"])


def _state(pod: Json, which: str) -> Json:
    statuses = pod["status"].get("containerStatuses", ())
    return next((s["state"].get(which, {}) for s in statuses if s["name"] == CONTAINER), {})


def _words(said: Json) -> str:
    return ": ".join(filter(None, (said.get("reason"), said.get("message"))))


async def _refusal(errand: Errand, live: Json) -> str:
    """Why the Job controller can create no pod. Only its Events say."""
    selector = f"involvedObject.uid={live['metadata']['uid']},reason=FailedCreate"
    events = await errand.world.connection.items(_path(errand, "events"), fieldSelector=selector)
    return str(events[-1].get("message", "")) if events else ""


async def progress(errand: Errand, live: Json) -> str:
    if not (found := await _pods(errand, live)):
        why = await _refusal(errand, live)
    elif found[0]["status"].get("phase") != "Pending":
        return "is running"
    else:
        conditions = found[0]["status"].get("conditions", ())
        unplaced = (c for c in conditions if (c["type"], c["status"]) == ("PodScheduled", "False"))
        why = _words(_state(found[0], "waiting") or next(unplaced, {}))
    return f"has not started: {why}" if why else "is starting"


async def failure(errand: Errand, live: Json, *, stopped: bool) -> Answer:
    evidence: Json = {"job": live["metadata"]["uid"]}
    why = "it was stopped" if stopped else "its pod was removed"
    for pod in (await _pods(errand, live))[:1]:
        evidence |= await _log(errand, pod)
        if not stopped and (ended := _state(pod, "terminated")):
            evidence["exitCode"] = ended["exitCode"]
            why = f"exit code {ended['exitCode']} ({ended.get('reason', 'Error')})"
        elif not stopped:
            why = _words(pod["status"]) or why
        if last := evidence.get("log", "").strip().rpartition("\n")[2]:
            why += f"; its log ends: {last[-300:]}"
    doubtful = not errand.offer.pure
    return Answer(Reply.FAILED, f"its Job failed: {why}", doubtful=doubtful, evidence=evidence)


async def result(errand: Errand, live: Json) -> Answer:
    found = await _pods(errand, live)
    if len(found) != 1:
        fault = "more than one pod claims to be its own" if found else "its pod is gone"
        return Answer(Reply.UNKNOWN, f"its Job is complete, but {fault}")
    evidence = {"job": live["metadata"]["uid"], **await _log(errand, found[0])}
    message = _state(found[0], "terminated").get("message", "").strip() or "{}"
    try:
        outputs = orjson.loads(message) if len(message.encode()) <= MAX_OUTPUTS else None
    except orjson.JSONDecodeError:
        outputs = None
    if not isinstance(outputs, dict):
        fault = f"its termination message is not a JSON object of at most {MAX_OUTPUTS} bytes"
        return Answer(Reply.REFUTED, fault, evidence=evidence)
    if outputs and _reaches_secrets(_job(errand)):
        withheld = {"outputsWithheld": "they may hold a Secret's value"}
        return Answer(Reply.DONE, evidence=evidence | withheld)
    values = await _secret_values(errand, live) if outputs else []
    if values is None or any(_spread(value, message, outputs) for value in values):
        fault = "its Job is complete, but its outputs may hold a Secret's value and cannot be read"
        return Answer(Reply.UNKNOWN, fault)
    return Answer(Reply.DONE, outputs=_blanked(outputs, values), evidence=evidence)


def _reaches_secrets(job: Job) -> bool:
    """Even the answer to a patch or a delete holds the Secret."""
    return any((group, resource) == ("", "secrets") for _, group, resource, _ in job.rights)


async def _log(errand: Errand, pod: Json) -> Json:
    if _job(errand).secrets or _reaches_secrets(_job(errand)):
        return {"logWithheld": "it may hold a Secret's value"}
    path = _path(errand, f"pods/{pod['metadata']['name']}/log")
    limits: Json = {"container": CONTAINER, "tailLines": _LOG_LINES, "limitBytes": _LOG_READ}
    try:
        tail = await errand.world.connection.raw("GET", path, accept="*/*", **limits)
    except ApiError as error:
        return {"logUnread": str(error)[:300]}
    return {"log": tail[-_LOG_KEPT:].replace(b"\0", b"").decode(errors="replace")}


async def _secrets(errand: Errand, job: Job) -> dict[str, Json]:
    find = errand.world.connection.find
    return {name: await find(_path(errand, f"secrets/{name}")) or {} for name in job.secrets}


def _versions(secrets: dict[str, Json]) -> str:
    return digest([secret and secret["metadata"]["resourceVersion"] for secret in secrets.values()])


async def secret_versions(errand: Errand, job: Job) -> Json:
    """The annotation that will tell whether its Secrets are still what it was given."""
    secrets = await _secrets(errand, job)
    for wanted in job.secret_keys:
        if wanted.key not in secrets[wanted.name].get("data", {}):
            place = f"Secret {errand.namespace}/{wanted.name}"
            raise ProblemError(Reason.NOT_FOUND, f"it needs the key {wanted.key} in {place}")
    return {_VERSIONS: _versions(secrets)} if secrets else {}


async def _secret_values(errand: Errand, live: Json) -> list[str] | None:
    """The values that the Job was given, plain and in base64; None if they are not known."""
    job = _job(errand)
    secrets, given = await _secrets(errand, job), live["metadata"].get("annotations", {})
    if secrets and given.get(_VERSIONS) != _versions(secrets):
        return None
    encoded = [secrets[wanted.name]["data"][wanted.key] for wanted in job.secret_keys]
    plain = [base64.b64decode(value).decode(errors="replace") for value in encoded]
    lines = (line.strip() for value in plain for line in value.splitlines())
    return [value for value in (*lines, *(value.rstrip("=") for value in encoded)) if value]


def _spread(secret: str, message: str, outputs: Json) -> bool:
    """Whether it is in the message as JSON of its own, which no single value of it holds."""
    is_punctuation = not any(map(str.isalnum, secret))
    return secret in message and not is_punctuation and _blanked(outputs, [secret]) == outputs


def _blanked(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, dict):
        return {_blanked(key, secrets): _blanked(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_blanked(item, secrets) for item in value]
    return HIDDEN if any(secret in str(value) for secret in secrets) else value
