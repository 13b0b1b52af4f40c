"""Record: a sealed piece of an Intent's history."""

from intentctl.api.base import Model, Resource


class Signature(Model):
    """An Ed25519 signature by the controller, over DSSE's pre-authentication encoding."""

    keyid: str
    """The SHA-256 of the public key in DER. `intentctl keys` prints the keys."""
    sig: str
    """The signature, in base64."""


class Attestation(Model):
    """The post-execution certificate of a run: a signed in-toto Statement."""

    digest: str
    """The hash of the Statement."""
    data: str | None = None
    """The Statement, compressed, in base64. A large one is in evidence Records instead."""
    signature: Signature
    """The signature of its DSSE envelope."""


class RecordSpec(Model):
    """A run of ledger entries, a piece of bulky evidence, or a piece of bulky execution state."""

    rules = (("self == oldSelf", "a Record cannot be edited"),)

    intent: str
    """The Intent's name."""
    intent_uid: str
    """The Intent's uid."""
    first: int | None = None
    """The number of the first entry, counted from 0. For evidence, that of its entry."""
    entries: str | None = None
    """Ledger entries, one JSON text a line. Each holds the SHA-256 of the line before it."""
    attestation: Attestation | None = None
    """The certificate of the run that ends with the last entry."""
    signature: Signature | None = None
    """Binds the entries and the certificate to the namespace, the Intent and `first`."""
    data: str | None = None
    """A piece of compressed evidence or state, in base64. State goes when the plan stops using
    it."""
    digest: str | None = None
    """For evidence, the hash of the whole, by which its entry names it."""
    piece: int | None = None
    """For evidence, this piece's place in the whole, counted from 0."""


class Record(Resource):
    """A sealed piece of an Intent's history, which outlives the Intent, or of its bulky state."""

    plural = "records"
    short_names = ("irec",)
    columns = (
        ("Intent", "string", ".spec.intent"),
        ("Holds", "string", r".metadata.labels.intentctl\.dev/holds"),
        ("First", "integer", ".spec.first"),
    )

    spec: RecordSpec
    """What is sealed."""
