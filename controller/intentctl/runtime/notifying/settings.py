"""The file of receivers. Its URLs and headers hold tokens, so no error quotes a value."""

import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

import yaml
from pydantic import Field, ValidationError, model_validator

from intentctl.api.base import Id, Model, explain
from intentctl.runtime.notifying.notices import Kind, Notice

_LARGEST = 256 << 10

Namespace = Annotated[str, Field(pattern=r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")]
HeaderName = Annotated[str, Field(pattern=r"^[-A-Za-z0-9]+$")]
HeaderValue = Annotated[str, Field(pattern=r"^[ -~]*$")]


class SettingsError(Exception):
    pass


class Receiver(Model):
    name: Id
    apprise: str | None = Field(default=None, min_length=1, repr=False)
    cloud_events: str | None = Field(default=None, min_length=1, repr=False)
    headers: dict[HeaderName, HeaderValue] = Field(default_factory=dict, repr=False)
    namespaces: list[Namespace] | None = Field(default=None, min_length=1)
    events: list[Kind] | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if bool(self.apprise) == bool(self.cloud_events):
            raise ValueError("give exactly one of apprise and cloudEvents")
        if self.apprise and self.headers:
            raise ValueError("headers are only for cloudEvents")
        if self.cloud_events and not _is_http(self.cloud_events):
            raise ValueError("cloudEvents must be an http:// or https:// URL")
        return self

    def wants(self, notice: Notice) -> bool:
        if self.namespaces and notice.owner.namespace not in self.namespaces:
            return False
        if self.apprise and not notice.news:
            return False
        if self.events:
            return notice.kind in self.events
        return not (self.apprise and notice.kind is Kind.SUPERSEDED)


class _Settings(Model):
    receivers: list[Receiver] | None = Field(default=None, max_length=50)


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


class _Loader(yaml.BaseLoader):
    """Every scalar is text, so a namespace may be called `no` or `123`."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:  # type: ignore[type-arg]
        seen = set()
        for key, _ in node.value:
            line = key.start_mark.line + 1
            if not (isinstance(key.value, str) and re.fullmatch(r"[-\w]{1,64}", key.value)):
                raise SettingsError(f"line {line}: a key is not the name of a field or header")
            if key.value in seen:
                raise SettingsError(f"line {line}: {key.value} is given twice")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_LARGEST + 1)
    except OSError as error:
        raise SettingsError(f"it cannot be read: {error.strerror}") from None


def parse(text: bytes) -> list[Receiver]:
    if len(text) > _LARGEST:
        raise SettingsError(f"it is over {_LARGEST >> 10} KiB")
    try:
        documents = [found for found in yaml.load_all(text, _Loader) if found]
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        raise SettingsError(f"{f'line {mark.line + 1}' if mark else 'it'} is not YAML") from None
    if len(documents) > 1 or not all(isinstance(found, dict) for found in documents):
        raise SettingsError("it must be one YAML document, with the key receivers")
    fields = documents[0] if documents else {}
    if fields.get("receivers") in ("", "null", "~"):
        del fields["receivers"]
    try:
        receivers = _Settings.parse(fields).receivers or []
    except ValidationError as error:
        raise SettingsError(explain(error, "")) from None
    names = [receiver.name for receiver in receivers]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SettingsError(f"two receivers are named {twice}")
    return receivers
