"""Claims with their evidence, the checks of them, and asking several proposers at once."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from intentctl.api.base import Model, Name
from intentctl.api.rules import Owners

MAX_CLAIMS = 5000


class Verification(StrEnum):
    VERIFIED = "verified"
    PARTIALLY_VERIFIED = "partially_verified"
    CONFLICTED = "conflicted"
    STALE = "stale"
    UNVERIFIED = "unverified"
    REMOVED = "removed"


class Source(Model):
    """Where a claim was found. Further fields, such as an excerpt or a digest, are kept."""

    model_config = ConfigDict(extra="allow")

    source: str = Field(min_length=1, max_length=2048)


class Claim(Model):
    """An item of a producer's `outputs.claims`."""

    id: str = Field(min_length=1, max_length=512)
    value: Any
    evidence: list[Source] = Field(default_factory=list, max_length=100)


class Check(Model):
    """An item of a verifier's `outputs.checks`: what one source says of one value."""

    claim: str
    value: Any
    source: str
    finding: Literal["supports", "contradicts", "changed", "gone"]


class VerifyInputs(Model):
    producers: list[str] = Field(min_length=1, max_length=20)
    """The goals whose outputs have `claims`, each with an `id`, a `value` and `evidence`."""
    verifiers: list[str] = Field(min_length=1, max_length=20)
    """The goals whose outputs have `checks`, each with a `claim`, `value`, `source` and
    `finding`."""


class Proposers(Model):
    """Puts a goal to several Capabilities, and compares what they answer."""

    capabilities: list[Name] = Field(min_length=2, max_length=20)
    """Each must provide the goal's outcome. Those that share a model or a basis count as one."""
    compare: Annotated[str, Field(min_length=1, max_length=253)]
    """The output that is compared."""
    tolerance: float = Field(default=0, ge=0, le=1e12)
    """Numbers, or lists or maps of them, agree if their differences sum to no more than this."""
    quorum: int | None = Field(default=None, ge=2, le=20)
    """How many independent voices make a consensus. Default: all that answer, and at least two."""
    reviewers: Owners
    """Who chooses when they diverge."""
