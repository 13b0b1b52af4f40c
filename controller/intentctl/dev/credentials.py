"""Keys, tokens and kubeconfigs for the local stack."""

import base64
import ipaddress
import secrets
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

ADMIN = "admin"
CONTROLLER_MANAGER = "system:kube-controller-manager"


def write_private(path: Path, text: str, mode: int = 0o600) -> None:
    path.touch(mode)
    path.write_text(text)


class Credentials:
    """A folder of secrets, made once and kept across restarts."""

    def __init__(self, folder: Path) -> None:
        self.certificate = folder / "server.crt"
        self.key = folder / "server.key"
        self.signing_key = folder / "service-accounts.key"
        self.tokens = folder / "tokens.csv"

    def ensure(self) -> None:
        if self.tokens.exists():
            return
        self.tokens.parent.mkdir(exist_ok=True)
        write_private(self.certificate, _self_signed(_new_key(self.key)))
        _new_key(self.signing_key)
        write_private(
            self.tokens,
            f"{secrets.token_hex(32)},{ADMIN},{ADMIN},system:masters\n"
            f"{secrets.token_hex(32)},{CONTROLLER_MANAGER},{CONTROLLER_MANAGER}\n",
        )

    def token(self, user: str) -> str:
        rows = (line.split(",") for line in self.tokens.read_text().splitlines())
        return next(row[0] for row in rows if row[1] == user)

    def write_kubeconfig(self, path: Path, port: int, token: str) -> None:
        name = "intentctl-dev"
        cluster = {
            "server": f"https://127.0.0.1:{port}",
            "certificate-authority-data": base64.b64encode(self.certificate.read_bytes()).decode(),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": name,
            "clusters": [{"name": name, "cluster": cluster}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        }
        write_private(path, yaml.safe_dump(config))


def _new_key(path: Path) -> ec.EllipticCurvePrivateKey:
    key = ec.generate_private_key(ec.SECP256R1())
    pem = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    write_private(path, pem.decode())
    return key


def _self_signed(key: ec.EllipticCurvePrivateKey) -> str:
    """A certificate for the loopback address, which clients trust directly."""
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "intentctl-dev")])
    hosts = [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName("localhost")]
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=3650))
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM).decode()
