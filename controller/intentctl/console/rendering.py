"""Answers for the browser. All that a template prints is escaped, and spelt out if invisible."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from intentctl.api.names import SERVICE_ACCOUNT_PREFIX, owners_in_words
from intentctl.client.words import count, printable
from intentctl.governance.asks import brief

_UNITS = ("d", 86400), ("h", 3600), ("min", 60)


def _visible(value: Any) -> Any:
    if isinstance(value, Markup):
        return value
    return "" if value is None else "\n".join(map(printable, str(value).split("\n")))


def age(moment: str) -> str:
    """How far an RFC 3339 time is from now, either way."""
    seconds = abs((datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds())
    unit = next((unit for unit in _UNITS if seconds >= unit[1]), None)
    return f"{int(seconds // unit[1])} {unit[0]}" if unit else "under a minute"


def person(username: str) -> str:
    account = username.removeprefix(SERVICE_ACCOUNT_PREFIX)
    return username if account == username else f"service account {account.replace(':', '/')}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def decision_url(namespace: str, name: str, decision: str, view: str = "decisions") -> str:
    return f"/{view}/{namespace}/{name}/{quote(decision)}"


templates = Environment(
    loader=PackageLoader("intentctl.console"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_visible,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"age": age, "counted": count, "person": person, "sentence": sentence}
templates.filters["brief"] = brief
templates.globals |= {"decision_url": decision_url, "owners_in_words": owners_in_words}


def render(template: str, /, **values: Any) -> web.Response:
    html = templates.get_template(template).render(values)
    return web.Response(text=html, content_type="text/html")


def done(message: str, **more: Any) -> web.Response:
    """Answers a form. The browser shows the message, and reads the page again."""
    return web.json_response({"message": printable(message), **more})
