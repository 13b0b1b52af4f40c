"""Checks the names that users give, before they become parts of a URL or a manifest."""

import re

from intentctl.client.errors import ClientError
from intentctl.client.words import clipped

_NAME = re.compile(r"[a-z0-9]([-.a-z0-9]*[a-z0-9])?")


def checked_name(name: str, what: str, longest: int = 253) -> str:
    if len(name) > longest or not _NAME.fullmatch(name):
        form = f"at most {longest} lower-case letters, digits, hyphens and dots"
        raise ClientError(f"{clipped(name, 80)!r} cannot name {what}; use {form}")
    return name


def check_new_intent(name: str | None, account: str) -> None:
    if name is not None:
        checked_name(name, "an Intent", 63)
    checked_name(account, "a service account")
