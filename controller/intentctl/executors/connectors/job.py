"""job: a batch/v1 Job, named by the invocation id and created as the Intent's service account.

A name can be guessed and a manifest copied, so a Job is known only by its uid. It is created
suspended, and resumed once that uid is durable as the call's handle. So with no handle nothing has
run, and with one, a Job that is gone may have. The Intent owns the Job, and that its own account,
so Kubernetes removes them all whenever the Intent goes.
"""

import time
from contextlib import suppress
from math import ceil

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import JSON_PATCH, ApiError
from intentctl.compiler import jobs
from intentctl.compiler.actions import Action, Target
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors import pods
from intentctl.executors.connectors.protocol import Connector, Errand
from intentctl.executors.refusals import problem

_CREATED, _RESUMED = 1, 2
"""A Job's generation, which counts the changes to its spec."""
_AT_ONCE = 1
"""The deadline of a cancelled Job."""
_BACKSTOP_SECONDS = 5
_NOT_STARTED = Answer(Reply.FAILED, "its Job was not started", retryable=True)


class Job(Connector):
    def shape(self, action: Action, namespace: str) -> Action:
        return jobs.shape(action, namespace)

    async def start(self, errand: Errand) -> Answer:
        try:
            if live := await _find(errand):
                if _ours(errand, live) and not _unstarted(errand, live):
                    return await _standing(errand, live)
                if not _unstarted(errand, live):
                    return Answer(Reply.FAILED, f"someone else has made {_target(errand)}")
                await _delete(errand, live)
            return Answer(Reply.RUNNING, handle=await _create(errand))
        except ApiError as error:
            with suppress(ApiError):
                if (live := await _find(errand)) and _unstarted(errand, live):
                    await _delete(errand, live)
            # What an earlier try made may still be on its way out.
            again = error.passing or error.status == 409
            return Answer(Reply.FAILED, str(problem(error, _target(errand))), retryable=again)

    async def proceed(self, errand: Errand) -> Answer:
        await _change(errand, _CREATED, "suspend", False)
        return Answer(Reply.RUNNING, f"{_target(errand)} is starting")

    async def lookup(self, errand: Errand) -> Answer:
        live = await _find(errand)
        if live and _unstarted(errand, live) and errand.handle in ("", live["metadata"]["uid"]):
            await _delete(errand, live)  # it is judged again before it is made again
            return _NOT_STARTED
        if live and _ours(errand, live):
            return await _standing(errand, live)
        if live:
            return Answer(Reply.UNKNOWN, f"{_target(errand)} is not the one that was created")
        if errand.handle:
            return Answer(
                Reply.UNKNOWN, f"{_target(errand)} was deleted before its result was read"
            )
        return _NOT_STARTED

    async def cancel(self, errand: Errand) -> Answer:
        """The Job controller ends it, and says so once its pod has stopped."""
        answer, live = await self.lookup(errand), await _find(errand)
        if answer.reply is Reply.RUNNING and live and not _cancelled(live):
            await _change(errand, live["metadata"]["generation"], "activeDeadlineSeconds", _AT_ONCE)
        return answer

    async def release(self, errand: Errand) -> Answer:
        live = await _find(errand)
        if live and (_ours(errand, live) or _unstarted(errand, live)):
            await _delete(errand, live)
        return Answer(Reply.DONE)


def _target(errand: Errand) -> Target:
    return jobs.target(errand.namespace, errand.invocation)


async def _find(errand: Errand) -> Json | None:
    return await errand.world.connection.find(_target(errand).path)


def _ours(errand: Errand, live: Json) -> bool:
    return bool(live["metadata"]["uid"] == errand.handle)


def _unstarted(errand: Errand, live: Json) -> bool:
    """Whether it claims to be this Intent's and has never run. That is enough only to delete it."""
    meta = live["metadata"]
    claimed = meta.get("labels", {}).get(names.UID_LABEL) == errand.intent_uid
    return bool(claimed and live["spec"].get("suspend") and meta["generation"] == _CREATED)


def _cancelled(live: Json) -> bool:
    return bool(live["spec"].get("activeDeadlineSeconds") == _AT_ONCE)


async def _create(errand: Errand) -> str:
    job, namespace, name = errand.offer.spec.executor.job, errand.namespace, errand.invocation
    assert job
    body = jobs.manifest(job, namespace, name, jobs.data(errand.offer, errand.inputs))
    # A cancellation comes first, as it notes what the pod was waiting for before that is deleted.
    later = _BACKSTOP_SECONDS * errand.offer.spec.cancellable
    seconds = max(ceil(errand.deadline - time.time()) + later, _AT_ONCE + 1)
    body["spec"] |= {"suspend": True, "activeDeadlineSeconds": seconds}
    body["metadata"]["annotations"] = await pods.secret_versions(errand, job)
    intent = {"apiVersion": names.API_VERSION, "kind": "Intent", "name": errand.intent}
    uid = await _post(errand, _target(errand), body, intent | {"uid": errand.intent_uid})
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": name, "uid": uid}
    for target, part in jobs.access(job, namespace, name).items():
        await _post(errand, target, part, owner)
    return uid


async def _post(errand: Errand, target: Target, body: Json, owner: Json) -> str:
    labels = {names.UID_LABEL: errand.intent_uid}
    meta = {"name": target.name, "labels": labels, "ownerReferences": [owner]}
    head = {"apiVersion": target.api_version, "kind": target.kind}
    body = body | head | {"metadata": body.get("metadata", {}) | meta}
    options = {"fieldManager": errand.world.manager, "fieldValidation": "Strict"}
    made = await errand.world.connection.call("POST", target.collection, body, **options)
    return str(made["metadata"]["uid"])


async def _change(errand: Errand, generation: int, field: str, value: object) -> None:
    patch = [
        {"op": "test", "path": "/metadata/uid", "value": errand.handle},
        {"op": "test", "path": "/metadata/generation", "value": generation},
        {"op": "add", "path": f"/spec/{field}", "value": value},
    ]
    path, manager = _target(errand).path, errand.world.manager
    await errand.world.connection.call("PATCH", path, patch, kind=JSON_PATCH, fieldManager=manager)


async def _delete(errand: Errand, live: Json) -> None:
    """One that has not started goes only if it still has not."""
    same = ["uid", "resourceVersion"] if _unstarted(errand, live) else ["uid"]
    state = {key: live["metadata"][key] for key in same}
    options = {"preconditions": state, "propagationPolicy": "Background"}
    try:
        await errand.world.connection.call("DELETE", _target(errand).path, options)
    except ApiError as error:
        if error.status != 409:
            raise
        # The Job controller writes the status of a new Job just as this is sent.
        again = await _find(errand)
        if not (again and again["metadata"]["uid"] == state["uid"] and _unstarted(errand, again)):
            raise
        await _delete(errand, again)


async def _standing(errand: Errand, live: Json) -> Answer:
    listed = live.get("status", {}).get("conditions", ())
    conditions = {item["type"]: item for item in listed if item["status"] == "True"}
    if failure := conditions.get("Failed"):
        stopped = failure.get("reason") == "DeadlineExceeded"
        return await pods.failure(errand, live, stopped=stopped)
    if live["metadata"]["generation"] != _RESUMED + _cancelled(live):
        return Answer(Reply.UNKNOWN, f"someone else has changed {_target(errand)}")
    if "Complete" in conditions:
        return await pods.result(errand, live)
    if _cancelled(live):
        return Answer(Reply.RUNNING)
    return Answer(Reply.RUNNING, f"{_target(errand)} {await pods.progress(errand, live)}")
