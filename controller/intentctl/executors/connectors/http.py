"""http: an operator that speaks the protocol in `api.invocation`."""

from dataclasses import replace
from functools import partial

import aiohttp
from pydantic import ValidationError
from yarl import URL

from intentctl.api.base import explain
from intentctl.api.invocation import STREAM, UNKNOWN_INVOCATION, Request, Result
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors import wire
from intentctl.executors.connectors.protocol import Connector, Errand

_RECORDED = {"output_refs", "semantic_delta_ref", "evidence_refs", "unknown_refs"}
_RECORDED |= {"conflict_refs", "metrics", "status", "error"}


class Operator(Connector):
    async def start(self, errand: Errand) -> Answer:
        request = Request(
            invocation_id=errand.invocation,
            operator_id=errand.offer.name,
            operator_version=errand.offer.spec.version,
            workspace_id=errand.namespace,
            input_refs=list(errand.refs),
            parameters=errand.inputs,
            policy_ref=f"{errand.namespace}/{errand.intent}",
            capability_refs=errand.offer.spec.effects,
        )
        return await _send(errand, "POST", request.model_dump())

    async def lookup(self, errand: Errand) -> Answer:
        return await _ask(errand, "GET")

    async def cancel(self, errand: Errand) -> Answer:
        return await _ask(errand, "DELETE")


async def _ask(errand: Errand, method: str) -> Answer:
    """Only the operator's own result says anything about the call: a refused lookup does not."""
    answer = await _send(errand, method, None)
    if answer.reply is Reply.FAILED and not answer.evidence:
        return replace(
            answer, reply=Reply.UNKNOWN, message=f"it cannot be looked up: {answer.message}"
        )
    return answer


async def _send(errand: Errand, method: str, payload: object) -> Answer:
    endpoint = errand.offer.spec.executor.http
    assert endpoint
    url = URL(endpoint.url)
    url = url if payload else (url / errand.invocation).with_query(url.query)
    return await wire.exchange(errand, endpoint, method, url, payload, partial(_read, errand))


async def _read(errand: Errand, response: aiohttp.ClientResponse) -> Answer:
    if response.content_type == STREAM and response.ok:
        return await _stream(errand, response)
    text = await wire.body(response)
    try:
        return _answer(_result(errand, text))
    except wire.GarbledError:
        if response.status < 300:
            raise
        return wire.refusal(response.status, text)


async def _stream(errand: Errand, response: aiohttp.ClientResponse) -> Answer:
    """Partial lines are only shown. If the stream ends with one, the call is looked up."""
    pending = bytearray()
    async for chunk in wire.chunks(response):
        pending += chunk
        if b"\n" not in chunk:
            continue
        *lines, pending = pending.split(b"\n")
        for result in (_result(errand, bytes(line)) for line in lines if line.strip()):
            if (answer := _answer(result)).reply is not Reply.RUNNING:
                return answer
            errand.progress(answer.message)
    return _answer(_result(errand, bytes(pending))) if pending.strip() else Answer(Reply.RUNNING)


def _result(errand: Errand, text: bytes) -> Result:
    try:
        result = Result.model_validate_json(text)
    except ValidationError as error:
        raise wire.GarbledError(f"its answer is no result: {explain(error, 'answer')}") from None
    if result.invocation_id != errand.invocation:
        raise wire.GarbledError("it answered for another invocation")
    return result


def _answer(result: Result) -> Answer:
    evidence = result.model_dump(include=_RECORDED, exclude_defaults=True)
    error = result.error
    said = f"{error.code}: {error.message}".removesuffix(": ") if error else result.status
    match result.status:
        case "completed" | "completed_with_unknowns":
            return Answer(Reply.DONE, outputs=result.outputs, evidence=evidence)
        case "failed" | "cancelled":
            unheard = bool(error and error.code == UNKNOWN_INVOCATION)
            again = unheard or bool(error and error.retryable)
            return Answer(Reply.FAILED, said, retryable=again, unheard=unheard, evidence=evidence)
        case _:
            blocked = "blocked: " * (result.status == "blocked")
            return Answer(Reply.RUNNING, blocked + (result.progress or said))
