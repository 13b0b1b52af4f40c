"""Checks the SSH signatures that a ledger keeps with its votes."""

from collections.abc import Iterator

from intentctl.api.base import Json
from intentctl.governance import signed, sshsig, verification
from intentctl.governance.dsse import Keys
from intentctl.governance.history import History
from intentctl.governance.verification import Fault, Kind

_VERDICTS = {"Approved": "Approve", "Rejected": "Reject"}


def faults(history: History, keys: Keys) -> list[Fault]:
    """Those of the history and, if its entries are the controller's, those of its signed votes.

    Whose key it was is the controller's word: the ledger does not keep the policy that listed it.
    """
    found = verification.faults(history, keys)
    if all(fault.kind in (Kind.PRUNED, Kind.GAP) for fault in found):
        found += _of_votes(history)
    return sorted(found, key=lambda fault: fault.first)


def _of_votes(history: History) -> Iterator[Fault]:
    for place, entry in history.entries.items():
        for vote in entry["evidence"].get("votes", ()) if entry["event"] in _VERDICTS else ():
            if "signed" in vote and (why := _unproven(history, entry, vote["signed"])):
                yield Fault(Kind.SIGNATURE, place, place, f"the vote of {vote['user']} {why}")


def _unproven(history: History, entry: Json, proof: Json) -> str:
    message = proof["message"].encode()
    try:
        key = sshsig.verify(proof["signature"], signed.SIGNATURE_NAMESPACE, message).fingerprint
    except sshsig.SshError as error:
        return f"has a bad signature: {error}"
    if key != proof["key"]:
        return f"was signed by {key}, not by {proof['key']}"
    about = {"intent": history.intent, "decision": entry["cause"]}
    about |= {"digest": entry["evidence"]["digest"], "verdict": _VERDICTS[entry["event"]]}
    if not {*signed.message(history.namespace, about).split(b"\n")} <= {*message.split(b"\n")}:
        return "was signed for another change or verdict"
    return ""
