"""Reads a user's YAML or JSON, and writes YAML that kubectl reads back."""

from typing import Any

import yaml

from intentctl.api.base import Json
from intentctl.client.errors import ClientError
from intentctl.compiler import dialect, scalars

MAX_INPUT = dialect.MAX_INPUT


def load(text: str, source: str) -> list[tuple[str, Any]]:
    try:
        return dialect.load(text, source)
    except dialect.UnreadableError as error:
        raise ClientError(str(error)) from None


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        if not text.replace("\n", "").isprintable() or not isinstance(scalars.resolve(text), str):
            style = '"'
        elif "\n" in text:
            style = "|" if text.strip() and not text.endswith("\n\n") else '"'
        else:
            style = None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def dump(value: Any) -> str:
    """YAML in which every character is printable."""

    def written(*, unicode: bool) -> str:
        options: Json = {"sort_keys": False, "width": 2**30, "allow_unicode": unicode}
        return str(yaml.dump(value, Dumper=_Dumper, **options))

    text = written(unicode=True)
    return text if text.replace("\n", "").isprintable() else written(unicode=False)
