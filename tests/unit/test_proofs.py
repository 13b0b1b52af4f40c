"""Even whoever holds the controller's key cannot make up a signed vote."""

import pytest

from intentctl.governance import proofs, signed
from intentctl.governance.history import History
from intentctl.governance.ledger import Entry
from tests.support.histories import KEYS, OWNER, run_of, written
from tests.support.keys import Key

STATED = {"intent": OWNER.name, "decision": "go", "digest": "sha256:a", "verdict": "Approve"}


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return Key(tmp_path_factory.mktemp("key"))


def proof(key, namespace=OWNER.namespace, **changes):
    message = signed.message(namespace, STATED | changes)
    return {"key": key.fingerprint, "message": message.decode(), "signature": key.sign(message)}


def faults(kept, event="Approved"):
    start, *rest = run_of(1)
    evidence = {"digest": "sha256:a", "votes": [{"user": "a"}, {"user": "b", "signed": kept}]}
    vote = Entry(2, 1, event, cause="go", evidence=evidence, revision=start.revision)
    return list(map(str, proofs.faults(History.parse(written([start, vote, *rest])), KEYS)))


def test_a_true_signature_holds(key):
    assert faults(proof(key, comment="yes\u2028\n")) == []
    assert faults(proof(key, verdict="Reject"), "Rejected") == []


@pytest.mark.parametrize("field", ["namespace", *STATED])
def test_a_signature_for_something_else_is_named(key, field):
    hidden = f'\n{field}: "{STATED.get(field, OWNER.namespace)}"\n'
    assert faults(proof(key, **{field: "other", "comment": hidden})) == [
        "entry 1: the vote of b was signed for another change or verdict"
    ]


def test_an_altered_message_and_another_key_are_named(key):
    altered = proof(key, digest="sha256:b") | {"message": proof(key)["message"]}
    assert "has a bad signature" in faults(altered)[0]
    assert "not by SHA256:other" in faults(proof(key) | {"key": "SHA256:other"})[0]
