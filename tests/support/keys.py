"""SSH keys made for one test, and Approvals signed with nothing but ssh-keygen."""

import json
import subprocess
import time
import uuid

from intentctl.api.base import timestamp
from intentctl.api.names import API_VERSION
from tests.support.manifests import manifest

NAMESPACE = "approval@intentctl.dev"


def ssh_keygen(*arguments, stdin=b""):
    command = ["ssh-keygen", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout.decode()


class Key:
    def __init__(self, folder, *options, passphrase=""):
        self.path = folder / uuid.uuid4().hex[:8]
        kind = options or ("-t", "ed25519")
        ssh_keygen("-q", *kind, "-N", passphrase, "-C", "a test", "-f", self.path)
        self.public = self.path.with_suffix(".pub").read_text()
        self.fingerprint = ssh_keygen("-l", "-f", self.path.with_suffix(".pub")).split()[1]

    def sign(self, message, *options, namespace=NAMESPACE):
        return ssh_keygen("-Y", "sign", "-n", namespace, "-f", self.path, *options, stdin=message)

    def listed(self, username="release-manager", groups=("release-managers",)):
        """An entry for a policy's approvers."""
        return {"username": username, "groups": [*groups], "keys": [self.public]}

    def approval(self, namespace, ask, verdict="Approve", intent="it", age=0, **more):
        """Follows docs/git-approvals.md, and shares no code with the controller."""
        spec = {"intent": intent, "decision": ask["id"], "digest": ask["digest"], **more}
        spec |= {"verdict": verdict, "signedAt": timestamp(time.time() - age)}
        lines = [("namespace", namespace), *sorted(spec.items())]
        text = "".join(f"{name}: {json.dumps(v, ensure_ascii=False)}\n" for name, v in lines)
        spec["signature"] = self.sign(text.encode())
        return renamed(manifest(API_VERSION, "Approval", "", spec=spec))


def renamed(approval, **changes):
    """A copy under a new name, with these changes to its spec."""
    metadata = {"name": f"signed-{uuid.uuid4().hex[:8]}"}
    return approval | {"metadata": metadata, "spec": approval["spec"] | changes}
