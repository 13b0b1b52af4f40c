"""http with `rest`: one plain request. Inputs fill path segments, and never choose the host."""

import re
from functools import reduce
from urllib.parse import quote

import aiohttp
import orjson
from yarl import URL

from intentctl.api.base import Json
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors import wire
from intentctl.executors.connectors.protocol import Connector, Errand

_SLOT = re.compile(r"\{([-\w.]+)\}")


class Rest(Connector):
    async def start(self, errand: Errand) -> Answer:
        endpoint, inputs = errand.offer.spec.executor.http, errand.inputs
        assert endpoint and endpoint.rest
        method, template = endpoint.rest.method, endpoint.rest.path or ""
        try:
            path = _SLOT.sub(lambda slot: _segment(inputs, slot[1]), template)
        except ValueError as error:
            return Answer(Reply.FAILED, str(error))
        used = {name.partition(".")[0] for name in _SLOT.findall(template)}
        rest = {name: value for name, value in inputs.items() if name not in used}
        base = URL(endpoint.url)
        whole = base.raw_path.rstrip("/") + path if path else base.raw_path
        url = base.with_path(whole, encoded=True, keep_query=True)
        if method not in ("GET", "DELETE"):
            return await wire.exchange(errand, endpoint, method, url, rest, _read)
        query = {name: _text(value) for name, value in rest.items()} | dict(base.query)
        return await wire.exchange(errand, endpoint, method, url.with_query(query), None, _read)


def _text(value: object) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def _segment(inputs: Json, name: str) -> str:
    try:
        value = reduce(lambda found, key: found[key], name.split("."), inputs)
    except (KeyError, TypeError):
        raise ValueError(f"its path needs the input {name}") from None
    if (text := _text(value)) in ("", ".", "..") or "/" in text or "\\" in text:
        raise ValueError(f"the input {name} is not one path segment")
    return quote(text, safe="")


async def _read(response: aiohttp.ClientResponse) -> Answer:
    text = await wire.body(response)
    if response.status >= 300:
        return wire.refusal(response.status, text)
    try:
        is_json = response.content_type.endswith("json") and text
        content = orjson.loads(text) if is_json else text.decode(errors="replace")
    except orjson.JSONDecodeError:
        raise wire.GarbledError("its answer says that it is JSON, and is not") from None
    return Answer(Reply.DONE, outputs={"status": response.status, "body": content})
