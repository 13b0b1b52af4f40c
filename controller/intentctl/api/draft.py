"""What a sentence may have meant. None of it runs until someone adopts a candidate."""

from pydantic import Field

from intentctl.api.base import Json, Model, RiskLevel

DRAFTED = "intent.drafted"
"""What a Capability provides if the controller may ask its model for drafts."""


class Candidate(Model):
    """One reading of the sentence, which the compiler has accepted."""

    id: str
    """Stands for exactly this spec. `intentctl adopt` takes it."""
    spec: Json
    """The Intent's spec, without `authorization` and `source`."""
    summary: list[str]
    """The spec as a controlled intent, line by line, without its assumptions."""
    permissions: list[str]
    """What it may need to be allowed. Only a plan says what it does need."""
    risk: RiskLevel
    """The highest that its actions may have."""
    irreversible: bool
    """Whether it may do something that cannot be undone."""
    cautions: list[str] | None = None
    """Why it deserves a closer look."""


class Choice(Model):
    """A difference between candidates that is worth asking about."""

    question: str
    """What to ask."""
    answers: dict[str, list[str]]
    """Each answer, with the ids of the candidates that it leaves."""


class Drafts(Model):
    """The readings of a sentence."""

    candidates: list[Candidate] = Field(default_factory=list)
    """The safest first."""
    questions: list[Choice] | None = None
    """The most useful first. With none, the first candidate can be taken."""
    approval_predicted: bool | None = None
    """A guess at whether it will wait for approval. Only a plan knows."""
    notes: list[str] | None = None
    """What was left out and why, and why there is no candidate if there is none."""
