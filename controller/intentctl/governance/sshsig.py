"""OpenSSH public keys, and the signatures of `ssh-keygen -Y sign` (PROTOCOL.sshsig, PROTOCOL.u2f).

Anyone may send a signature, so every size is bounded, and no byte goes unchecked.
"""

import hashlib
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, utils
from cryptography.hazmat.primitives.serialization import load_ssh_public_key

from intentctl.api.approval import MAX_SIGNATURE

_MAGIC = b"SSHSIG"
_HEAD = _MAGIC + (1).to_bytes(4)
_ARMOR = re.compile(
    r"-----BEGIN SSH SIGNATURE-----\r?\n([A-Za-z0-9+/=\r\n]+)-----END SSH SIGNATURE-----\s*"
)
_KINDS = (
    b"ssh-ed25519",
    b"ecdsa-sha2-nistp256",
    b"ecdsa-sha2-nistp384",
    b"ecdsa-sha2-nistp521",
    b"ssh-rsa",
    b"sk-ssh-ed25519@openssh.com",
    b"sk-ecdsa-sha2-nistp256@openssh.com",
)
_CURVE_HASHES = {256: hashes.SHA256(), 384: hashes.SHA384(), 521: hashes.SHA512()}
_RSA_HASHES = {b"rsa-sha2-256": hashes.SHA256(), b"rsa-sha2-512": hashes.SHA512()}
_RSA_BITS = range(2048, 8192 + 1)
_TOKEN_BYTES = 5  # a security key adds its flags and its counter
_USER_PRESENT = 0x01


class SshError(ValueError):
    """Says what is wrong, and never repeats the input."""


@dataclass(frozen=True, slots=True)
class PublicKey:
    kind: bytes
    fingerprint: str
    """As `ssh-keygen -l` prints it."""
    key: ed25519.Ed25519PublicKey | ec.EllipticCurvePublicKey | rsa.RSAPublicKey
    application: bytes | None
    """Only a security key has one."""


def public_key(line: str) -> PublicKey:
    """Reads the line of a .pub file."""
    words = line.split(maxsplit=2)
    if len(words) < 2:
        raise SshError("it is not the line of a .pub file")
    found = _key(_decoded(words[1]))
    if found.kind.decode() != words[0]:
        raise SshError(f"it holds a key of type {found.kind.decode()}, but names another")
    return found


def verify(armored: str, namespace: str, message: bytes) -> PublicKey:
    """The key that signed this message. Whose key that is remains for the caller to find out."""
    body = _ARMOR.fullmatch(armored) if len(armored) <= MAX_SIGNATURE else None
    blob = _decoded("".join(body[1].split())) if body else b""
    if not blob.startswith(_HEAD):
        raise SshError("it is not what ssh-keygen -Y sign writes")
    key, purpose, reserved, hash_name, signature = _strings(blob[len(_HEAD) :], 5)
    if purpose != namespace.encode():
        raise SshError(f"it was not made with -n {namespace}")
    if reserved or hash_name not in (b"sha256", b"sha512"):
        raise SshError("it uses an unknown hash or extension")
    hashed = hashlib.new(hash_name.decode(), message).digest()
    parts = purpose, reserved, hash_name, hashed
    signed = _MAGIC + b"".join(len(part).to_bytes(4) + part for part in parts)
    signer = _key(key)
    if signer.application is not None:
        signature, token = signature[:-_TOKEN_BYTES], signature[-_TOKEN_BYTES:]
        if not (token and token[0] & _USER_PRESENT):
            raise SshError("the security key was not touched")
        signed = _sha256(signer.application) + token + _sha256(signed)
    try:
        _check(signer, signature, signed)
    except InvalidSignature:
        raise SshError("it does not match what it is said to sign") from None
    return signer


def _check(signer: PublicKey, signature: bytes, signed: bytes) -> None:
    key, (algorithm, value) = signer.key, _strings(signature, 2)
    if isinstance(key, rsa.RSAPublicKey):
        if algorithm not in _RSA_HASHES:
            raise SshError("an RSA signature must use SHA-2")
        padded = value.rjust((key.key_size + 7) // 8, b"\0")  # some agents drop leading zeros
        key.verify(padded, signed, padding.PKCS1v15(), _RSA_HASHES[algorithm])
    elif algorithm != signer.kind:
        raise SshError("its algorithm is not that of its key")
    elif isinstance(key, ec.EllipticCurvePublicKey):
        r, s = (int.from_bytes(number, signed=True) for number in _strings(value, 2))
        if min(r, s) <= 0:
            raise InvalidSignature
        key.verify(utils.encode_dss_signature(r, s), signed, ec.ECDSA(_CURVE_HASHES[key.key_size]))
    else:
        key.verify(value, signed)


def _key(blob: bytes) -> PublicKey:
    kind, *parts = _strings(blob) or [b""]
    if kind not in _KINDS:
        raise SshError("the key is not a plain Ed25519, ECDSA, RSA or security key")
    try:
        key = load_ssh_public_key(kind + b" " + b64encode(blob))
    except (ValueError, IndexError, NotImplementedError, UnsupportedAlgorithm):
        raise SshError("the key is damaged") from None
    assert isinstance(key, ed25519.Ed25519PublicKey | ec.EllipticCurvePublicKey | rsa.RSAPublicKey)
    if isinstance(key, rsa.RSAPublicKey) and (
        key.key_size not in _RSA_BITS or key.public_numbers().e >> 32
    ):
        raise SshError("an RSA key must have 2048 to 8192 bits, and an exponent of at most 32")
    fingerprint = "SHA256:" + b64encode(_sha256(blob)).decode().rstrip("=")
    return PublicKey(kind, fingerprint, key, parts[-1] if kind.startswith(b"sk-") else None)


def _strings(data: bytes, expected: int | None = None) -> list[bytes]:
    """Splits all of `data` into strings that each begin with their length."""
    found, at = [], 0
    while at < len(data):
        start = at + 4
        at = start + int.from_bytes(data[at:start])
        found.append(data[start:at])
    if at != len(data) or expected not in (None, len(found)):
        raise SshError("it is cut short or damaged")
    return found


def _decoded(text: str) -> bytes:
    try:
        return b64decode(text, validate=True)
    except ValueError:
        raise SshError("its base64 is cut short or damaged") from None


def _sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
