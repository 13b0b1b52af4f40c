"""model: one chat completion. What comes back is a proposal, and nothing in it is carried out."""

from dataclasses import replace

import aiohttp
from yarl import URL

from intentctl.api.base import Json
from intentctl.api.connectors import Chat
from intentctl.compiler import chat
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors import wire
from intentctl.executors.connectors.protocol import Connector, Errand


class LanguageModel(Connector):
    async def start(self, errand: Errand) -> Answer:
        endpoint, schema = errand.offer.spec.executor.model, errand.offer.spec.output_schema
        assert endpoint
        headers = await wire.headers_of(errand, endpoint)
        answer = await complete(
            errand.http, headers, endpoint, errand.inputs, schema, pure=errand.offer.pure
        )
        return replace(answer, evidence=chat.provenance(endpoint) | answer.evidence)


async def complete(
    http: aiohttp.ClientSession,
    headers: dict[str, str],
    endpoint: Chat,
    inputs: Json,
    schema: Json | None,
    *,
    pure: bool = True,
) -> Answer:
    async def read(response: aiohttp.ClientResponse) -> Answer:
        text = await wire.body(response)
        if response.status >= 300:
            return wire.refusal(response.status, text)
        served: Json = {}
        try:
            completion = chat.Completion.read(text)
            served = completion.served()
            outputs = completion.proposal(endpoint, schema)
        except chat.UnusableError as error:
            return Answer(Reply.FAILED, str(error), doubtful=not pure, evidence=served)
        return Answer(Reply.DONE, outputs=outputs, evidence=served)

    base = URL(endpoint.url)
    url = (base / chat.PATH).with_query(base.query)
    request = chat.request(endpoint, inputs, schema)
    return await wire.send(http, headers, endpoint, "POST", url, request, read)
