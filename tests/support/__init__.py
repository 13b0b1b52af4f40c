"""What the tests against a real API server share. The fixtures are in conftest.py."""

from intentctl.dev.http import ApiError
from tests.support.api import Api, eventually, refused
from tests.support.manifests import (
    applied,
    approval,
    authored,
    config_map,
    intent,
    manifest,
    policy,
)
from tests.support.team import Team

__all__ = [
    "Api",
    "ApiError",
    "Team",
    "applied",
    "approval",
    "authored",
    "config_map",
    "eventually",
    "intent",
    "manifest",
    "policy",
    "refused",
]
