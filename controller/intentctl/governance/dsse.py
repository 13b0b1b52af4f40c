"""Ed25519 signatures over DSSE's pre-authentication encoding, and the keys that check them."""

import base64
import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Self

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as form
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from intentctl.api.base import Json
from intentctl.api.record import Signature

_PUBLIC = re.compile(r"-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----")


def pae(kind: str, payload: bytes) -> bytes:
    """What is signed. It holds the type, so a signature of one type never serves as another."""
    return b"DSSEv1 %d %b %d %b" % (len(kind.encode()), kind.encode(), len(payload), payload)


def envelope(kind: str, payload: bytes, signature: Signature) -> Json:
    body = base64.b64encode(payload).decode()
    return {"payloadType": kind, "payload": body, "signatures": [signature.dump()]}


def key_id(key: Ed25519PublicKey) -> str:
    """The SHA-256 of the key in DER."""
    der = key.public_bytes(form.Encoding.DER, form.PublicFormat.SubjectPublicKeyInfo)
    return sha256(der).hexdigest()


class Signer:
    def __init__(self, key: Ed25519PrivateKey | None = None) -> None:
        self._key = key or Ed25519PrivateKey.generate()
        self.public = self._key.public_key()
        self.id = key_id(self.public)

    @classmethod
    def from_pem(cls, pem: bytes) -> Self:
        try:
            key = form.load_pem_private_key(pem, None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise ValueError("it is not an unencrypted Ed25519 private key in PEM")
        return cls(key)

    def private_pem(self) -> bytes:
        pkcs8 = form.PrivateFormat.PKCS8
        return self._key.private_bytes(form.Encoding.PEM, pkcs8, form.NoEncryption())

    def sign(self, kind: str, payload: bytes) -> Signature:
        signed = self._key.sign(pae(kind, payload))
        return Signature(keyid=self.id, sig=base64.b64encode(signed).decode())


class Keys:
    """The public keys that are trusted, oldest first."""

    def __init__(self, keys: Iterable[Ed25519PublicKey] = ()) -> None:
        self.by_id = {key_id(key): key for key in keys}

    @classmethod
    def from_pem(cls, text: str) -> Self:
        """Text outside the PEM blocks is ignored."""
        blocks, keys = _PUBLIC.findall(text), []
        if len(blocks) != text.count("BEGIN PUBLIC KEY"):
            raise ValueError("a public key in it is cut off or damaged")
        for number, block in enumerate(blocks, 1):
            try:
                der = base64.b64decode("".join(block.split()), validate=True)
                key = form.load_der_public_key(der)
            except (ValueError, UnsupportedAlgorithm):
                key = None
            if not isinstance(key, Ed25519PublicKey):
                raise ValueError(f"key {number} in it is not an Ed25519 public key in PEM")
            keys.append(key)
        return cls(keys)

    def pems(self) -> dict[str, str]:
        how = form.Encoding.PEM, form.PublicFormat.SubjectPublicKeyInfo
        return {name: key.public_bytes(*how).decode() for name, key in self.by_id.items()}

    def pem(self) -> str:
        return "".join(f"# key {name}\n{pem}" for name, pem in self.pems().items())

    def fault(self, kind: str, payload: bytes, signature: Signature | None) -> str | None:
        """Why the signature does not vouch for this payload; None if it does."""
        if not signature:
            return "is not signed"
        if not (key := self.by_id.get(signature.keyid)):
            return f"is signed by key {signature.keyid[:12]}, which is not among the trusted keys"
        try:
            key.verify(base64.b64decode(signature.sig, validate=True), pae(kind, payload))
        except (InvalidSignature, ValueError):
            return "does not match its signature"
        return None
