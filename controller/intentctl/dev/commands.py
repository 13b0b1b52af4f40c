"""The command lines of the control plane. Each runs in the stack's directory."""

import json
import re
import subprocess
from pathlib import Path

from intentctl.dev.credentials import Credentials
from intentctl.dev.errors import StackError

# Sockets in the private directory keep other users out. Their paths are relative because a
# socket's path is limited to about 100 bytes, and etcd insists on something like a port.
ETCD_SOCKET = "etcd-client:0"
_PEER_SOCKET = "etcd-peer:0"
SOCKETS = (ETCD_SOCKET, _PEER_SOCKET)


def etcd(program: Path) -> list[str]:
    return [
        str(program),
        "--data-dir=etcd",
        f"--listen-client-urls=unix://{ETCD_SOCKET}",
        f"--advertise-client-urls=unix://{ETCD_SOCKET}",
        f"--listen-peer-urls=unix://{_PEER_SOCKET}",
        f"--initial-advertise-peer-urls=unix://{_PEER_SOCKET}",
        f"--initial-cluster=default=unix://{_PEER_SOCKET}",
        "--enable-grpc-gateway=false",
        "--logger=zap",
    ]


def api_server(program: Path, port: int, credentials: Credentials) -> list[str]:
    command = [
        str(program),
        f"--etcd-servers=unix://{ETCD_SOCKET}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        f"--tls-cert-file={credentials.certificate}",
        f"--tls-private-key-file={credentials.key}",
        f"--token-auth-file={credentials.tokens}",
        "--anonymous-auth=false",
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://kubernetes.default.svc",
        f"--service-account-key-file={credentials.signing_key}",
        f"--service-account-signing-key-file={credentials.signing_key}",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--allow-privileged=true",
    ]
    if _minor_version(program) in (34, 35):  # where mutating policies are in beta
        command += [
            "--feature-gates=MutatingAdmissionPolicy=true",
            "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
        ]
    return command


def audit_flags(policy: Path, log: Path) -> list[str]:
    """Writes a policy that logs who did what, without bodies, and returns the flags to use it."""
    rules = {"omitStages": ["RequestReceived"], "rules": [{"level": "Metadata"}]}
    policy.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", **rules}))
    return [f"--audit-policy-file={policy}", f"--audit-log-path={log}", "--audit-log-maxsize=1000"]


def controller_manager(program: Path, kubeconfig: Path, credentials: Credentials) -> list[str]:
    return [
        str(program),
        f"--kubeconfig={kubeconfig}",
        "--secure-port=0",
        "--leader-elect=false",
        "--use-service-account-credentials=true",
        f"--service-account-private-key-file={credentials.signing_key}",
        f"--root-ca-file={credentials.certificate}",
        "--flex-volume-plugin-dir=run/volume-plugins",
        "--kube-api-qps=200",
        "--kube-api-burst=400",
    ]


def _minor_version(program: Path) -> int:
    printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    if found := re.search(r"v1\.(\d+)", printed):
        return int(found[1])
    raise StackError(f"{program} --version printed no version")
