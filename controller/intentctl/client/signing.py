"""Signs a vote with the voter's own ssh-keygen, so that agents, passphrases and tokens work."""

import subprocess
import tempfile
import time
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from intentctl.api.base import Json, timestamp
from intentctl.client import voting
from intentctl.client.errors import ClientError
from intentctl.governance import signed, sshsig


@dataclass(frozen=True, slots=True)
class SignedApproval:
    manifest: Json
    fingerprint: str


def sign(namespace: str, stated: Json, key: Path) -> SignedApproval:
    spec = voting.spec_of(stated | {"signedAt": timestamp(time.time())})
    fields = spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    message = signed.message(namespace, fields)
    signature = _ssh_keygen(message, key)
    try:
        signer = sshsig.verify(signature, signed.SIGNATURE_NAMESPACE, message)
    except sshsig.SshError as error:
        raise ClientError(f"a signature by {key} would be ignored: {error}") from None
    # An Approval cannot be edited, so another signature needs another name. Nobody can take this
    # one before they have seen the signature.
    name = f"{spec.intent[:200].rstrip('.-')}-{sha256(signature.encode()).hexdigest()[:12]}"
    metadata = {"name": name, "namespace": namespace}
    manifest = voting.manifest(metadata, fields | {"signature": signature})
    return SignedApproval(manifest, signer.fingerprint)


def _ssh_keygen(message: bytes, key: Path) -> str:
    """The message goes in a file, which leaves the terminal free for a passphrase or a PIN."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "vote")
        file.write_bytes(message)
        options = "-n", signed.SIGNATURE_NAMESPACE, "-f", str(key.absolute()), str(file)
        try:
            done = subprocess.run(["ssh-keygen", "-q", "-Y", "sign", *options], stdout=2)
        except FileNotFoundError:
            raise ClientError("--sign needs ssh-keygen; install OpenSSH 8.2 or later") from None
        if done.returncode:
            raise ClientError(f"ssh-keygen could not sign with {key}, so no vote was made")
        return file.with_suffix(".sig").read_text()
