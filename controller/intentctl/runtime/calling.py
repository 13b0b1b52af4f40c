"""Carries out one request about a call, and checks what comes back. That is data, never trusted."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import aiohttp
import orjson

from intentctl.api import names
from intentctl.api.connectors import Credential
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError, Connection
from intentctl.cluster.fencing import Fence, fenced_requests
from intentctl.compiler import schemas
from intentctl.compiler.hashing import UNSTORABLE, storable
from intentctl.compiler.success import refutation
from intentctl.engine.messages import Answer, Invoke, Reply
from intentctl.engine.state import Call
from intentctl.executors.connectors.protocol import Errand
from intentctl.executors.connectors.registry import connector
from intentctl.executors.world import World
from intentctl.governance.writes import HIDDEN
from intentctl.runtime.ballots import Key
from intentctl.runtime.outputs import Cache, Depot
from intentctl.runtime.sandbox import Sandbox

CREDENTIAL_LABEL = f"{names.GROUP}/credential"
_MAX_EVIDENCE = 64 << 10
_SHORTEST_TOKEN = 8


class Caller:
    """What all calls of one controller share."""

    def __init__(self, connection: Connection, namespace: str, depot: Depot, fence: Fence) -> None:
        self._connection, self._namespace, self._depot = connection, namespace, depot
        self._fence, self._cache = fence, Cache()
        self._session: aiohttp.ClientSession | None = None

    @property
    def _http(self) -> aiohttp.ClientSession:
        # On a reused connection that the other side had closed, a call would be unknown for no
        # reason; on a new one, a failure to connect proves that nothing was sent.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "intentctl"},
            trace_configs=[fenced_requests(self._require_lease)],
        )
        # Otherwise aiohttp silently sends a GET, PUT or DELETE again when its connection breaks.
        self._session._retry_connection = False
        return self._session

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    def _require_lease(self) -> None:
        try:
            self._fence()
        except ApiError as error:
            raise ProblemError(Reason.UNAVAILABLE, str(error)) from None

    async def _secret(self, credential: Credential) -> str:
        path = f"/api/v1/namespaces/{self._namespace}/secrets/{credential.secret}"
        try:
            secret = await self._connection.find(path) or {"metadata": {}}
        except ApiError as error:
            raise ProblemError(
                Reason.UNAVAILABLE, f"its credential cannot be read: {error}"
            ) from None
        labelled = secret["metadata"].get("labels", {}).get(CREDENTIAL_LABEL) == "true"
        if not (labelled and credential.key in secret.get("data", {})):
            place = (
                f"Secret {self._namespace}/{credential.secret}, labelled {CREDENTIAL_LABEL}=true"
            )
            raise ProblemError(Reason.NOT_FOUND, f"it needs the key {credential.key} in {place}")
        value = base64.b64decode(secret["data"][credential.key]).decode(errors="replace").strip()
        if not value.isprintable():
            fault = f"the key {credential.key} of Secret {credential.secret} is not one line"
            raise ProblemError(Reason.REFUSED, fault)
        return value

    async def answer(
        self,
        job: Invoke,
        call: Call,
        intent: Key,
        intent_uid: str,
        world: World,
        sandbox: Sandbox,
        progress: Callable[[str], None],
    ) -> Answer:
        namespace, secrets = intent[0], list[str]()
        cache_key = Cache.key(namespace, call.offer, call.inputs)
        if job.mode == "start" and cache_key and (known := self._cache.get(cache_key)) is not None:
            return Answer(Reply.DONE, outputs=known, evidence={"cached": True})

        async def secret(credential: Credential) -> str:
            value = await self._secret(credential)
            self._require_lease()
            token = value.rpartition(" ")[2]  # it may be echoed without its scheme
            secrets.extend([value, token] if len(token) >= _SHORTEST_TOKEN else [value])
            return value

        def tell(note: str) -> None:
            progress(_blanked(note, secrets))

        asked = call.invocation, call.offer, call.inputs, namespace, intent[1]
        errand = Errand(*asked, world, self._http, secret, tell, self._require_lease)
        errand = replace(errand, intent_uid=intent_uid, deadline=call.deadline, handle=call.handle)
        answer = await self._ask(job, errand)
        if not storable(answer.evidence):
            answer = replace(answer, evidence={"evidence": f"left out: {UNSTORABLE}"})
        if not storable(answer.outputs):
            fault = f"its outputs cannot be stored: {UNSTORABLE}"
            answer = replace(answer, reply=Reply.REFUTED, message=fault, outputs={})
        if len(orjson.dumps(answer.evidence)) > _MAX_EVIDENCE:
            answer = replace(
                answer, evidence={"evidence": f"left out: over {_MAX_EVIDENCE >> 10} KiB"}
            )
        message, outputs, evidence = _blanked(
            [answer.message, answer.outputs, answer.evidence], secrets
        )
        answer = replace(answer, message=message[:1000], outputs=outputs, evidence=evidence)
        if answer.reply is not Reply.DONE or job.mode == "release":
            return answer
        answer = await self._checked(answer, errand, sandbox)
        if cache_key and answer.reply is Reply.DONE:
            self._cache.put(cache_key, answer.outputs)
        return answer

    async def _ask(self, job: Invoke, errand: Errand) -> Answer:
        if not (reaching := connector(errand.offer)):
            return Answer(Reply.DONE, outputs=job.outputs)
        starting = job.mode == "start"
        try:
            if starting:
                refs: list[str] = []
                inputs = await self._depot.fetch(errand.namespace, errand.inputs, refs)
                errand = replace(errand, inputs=inputs, refs=tuple(refs))
            self._require_lease()
            answer: Answer = await getattr(reaching, job.mode)(errand)
        except ProblemError as error:  # raised before anything is sent
            passing = error.problem.reason is Reason.UNAVAILABLE
            return Answer(
                Reply.FAILED if starting else Reply.UNKNOWN, str(error), retryable=passing
            )
        return answer

    async def _checked(self, answer: Answer, errand: Errand, sandbox: Sandbox) -> Answer:
        try:
            inputs = await self._depot.fetch(errand.namespace, errand.inputs, [])
            spec = errand.offer.spec
            run = (
                sandbox.confined if schemas.costly(spec.output_schema, answer.outputs) else sandbox
            )
            fault = await run(refutation, spec, inputs, answer.outputs)
            answer = replace(
                answer, outputs=await self._depot.stow(errand.namespace, answer.outputs)
            )
        except ProblemError as error:
            if error.problem.reason is Reason.UNAVAILABLE:
                return Answer(Reply.UNKNOWN, str(error), retryable=True)
            return replace(answer, reply=Reply.REFUTED, message=str(error), outputs={})
        return replace(answer, reply=Reply.REFUTED, message=fault) if fault else answer


def _blanked(value: Any, secrets: list[str]) -> Any:
    """An operator may echo its credential."""
    if not secrets:
        return value
    text = orjson.dumps(value)
    for secret in filter(None, secrets):
        text = text.replace(orjson.dumps(secret)[1:-1], HIDDEN.encode())
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        raise ProblemError(Reason.REFUSED, "its answer holds its own credential") from None
