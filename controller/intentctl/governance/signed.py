"""Signed Approvals: what is signed, and whose vote a key casts."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from intentctl.api.base import Json, moment
from intentctl.api.names import ANYONE
from intentctl.compiler.hashing import canonical
from intentctl.governance import sshsig
from intentctl.governance.rules import Rules
from intentctl.governance.votes import Signed, Vote

SIGNATURE_NAMESPACE = "approval@intentctl.dev"
CLOCK_SKEW = 300

_NOT_STATED = "signature", "deliverer"


def message(namespace: str, spec: Json) -> bytes:
    """A line for the namespace, then one for each field that the voter states, in order of name."""
    stated = sorted(name for name in spec if name not in _NOT_STATED)
    lines = [("namespace", namespace), *((name, spec[name]) for name in stated)]
    return b"".join(b"%s: %s\n" % (name.encode(), canonical(_stored(v))) for name, v in lines)


def _stored(value: Any) -> Any:
    """The API server turns 2.0 into 2."""
    if isinstance(value, dict):
        return {name: _stored(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_stored(part) for part in value]
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**63
    return int(value) if whole else value


def checked(vote: Vote, approval: Json) -> Vote:
    """The vote of a signed Approval, whose `cast_at` is its creation. It is nobody's as yet."""
    meta, spec = approval["metadata"], approval["spec"]
    vote = replace(vote, user="", groups=())
    try:
        signed_at, text = moment(spec.get("signedAt") or ""), message(meta["namespace"], spec)
    except (ValueError, TypeError, RecursionError):
        return replace(vote, fault="bad signature: signedAt is no time, or a field is too deep")
    try:
        key = sshsig.verify(spec["signature"], SIGNATURE_NAMESPACE, text).fingerprint
    except sshsig.SshError as error:
        return replace(vote, fault=f"bad signature: {error}")
    if signed_at > vote.cast_at + CLOCK_SKEW:
        return replace(vote, fault="signed in the future; set the signer's clock, and sign again")
    writers = (e for e in meta.get("managedFields", ()) if "f:spec" in e.get("fieldsV1", {}))
    manager = next((entry.get("manager", "") for entry in writers), "")
    delivery = spec.get("deliverer") or "", manager, vote.cast_at
    proof = Signed(key, text.decode(), spec["signature"], *delivery)
    return replace(vote, cast_at=min(signed_at, vote.cast_at), signed=proof)


class Roster:
    """The keys that the policies list."""

    def __init__(self, policies: Iterable[Rules] = ()) -> None:
        self.keys: dict[str, list[tuple[Rules, str, list[str]]]] = {}
        """By fingerprint: each policy that lists it, with the username and the groups."""
        for rules in policies:
            for person in rules.scope.approvers if rules.scope else ():
                for line in person.keys:
                    with suppress(sshsig.SshError):  # its policy is broken, and says so
                        listings = self.keys.setdefault(sshsig.public_key(line).fingerprint, [])
                        listings.append((rules, person.username, person.groups))

    def identify(self, vote: Vote, namespace: str, labels: Mapping[str, str] | None) -> Vote:
        """Gives a signed vote its person, or a fault. `labels` is None until they are known."""
        if not vote.signed:
            return vote
        key = vote.signed.key
        listings = self.keys.get(key, [])
        if len({user for _, user, _ in listings}) > 1:
            return replace(vote, fault=f"key {key} is listed for two people, so counts for neither")
        here = [entry for entry in listings if _covers(entry[0], namespace, labels)]
        if not here:
            return replace(vote, fault=f"unlisted key: no IntentPolicy for {namespace} lists {key}")
        groups = {group for _, _, groups in here for group in groups} | {ANYONE}
        return replace(vote, user=here[0][1], groups=tuple(sorted(groups)))


def _covers(rules: Rules, namespace: str, labels: Mapping[str, str] | None) -> bool:
    assert rules.scope
    unknown = labels is None and rules.scope.namespace_selector
    return not (rules.broken or unknown) and rules.applies(namespace, labels or {})
