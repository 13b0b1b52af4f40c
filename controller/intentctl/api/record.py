"""Record: a sealed piece of an Intent's history."""

from intentctl.api.base import Model, Resource


class RecordSpec(Model):
    """Either a run of ledger entries, or a piece of bulky execution state."""

    rules = (("self == oldSelf", "a Record cannot be edited"),)

    intent: str
    """The Intent's name."""
    intent_uid: str
    """The Intent's uid."""
    first: int | None = None
    """The number of the first entry, counted from 0."""
    entries: str | None = None
    """Ledger entries, one JSON text a line. Each holds the SHA-256 of the line before it."""
    data: str | None = None
    """A piece of compressed execution state, in base64. It goes when the plan stops using it."""


class Record(Resource):
    """A sealed piece of an Intent's ledger, which outlives the Intent, or of its bulky state."""

    plural = "records"
    short_names = ("irec",)
    columns = (
        ("Intent", "string", ".spec.intent"),
        ("Holds", "string", r".metadata.labels.intentctl\.dev/holds"),
        ("First", "integer", ".spec.first"),
    )

    spec: RecordSpec
    """What is sealed."""
