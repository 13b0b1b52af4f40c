"""Our verifier agrees with the real ssh-keygen, and nothing mangled gets past it."""

from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256, sha512

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from intentctl.governance.sshsig import SshError, public_key, verify
from tests.support.fuzzing import EXAMPLES
from tests.support.keys import NAMESPACE, Key, ssh_keygen

MESSAGE = b'verdict: "Approve"\n'
KINDS = "ed25519 -b 256", "ecdsa -b 256", "ecdsa -b 384", "ecdsa -b 521", "rsa -b 2048"
TOKENS = b"sk-ssh-ed25519@openssh.com", b"sk-ecdsa-sha2-nistp256@openssh.com"


def wire(*parts):
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def armor(blob):
    return (
        f"-----BEGIN SSH SIGNATURE-----\n{b64encode(blob).decode()}\n-----END SSH SIGNATURE-----\n"
    )


def unarmor(text):
    return b64decode("".join(text.splitlines()[1:-1]))


SIGNED = b"SSHSIG" + wire(NAMESPACE.encode(), b"", b"sha512", sha512(MESSAGE).digest())


def envelope(key, signature):
    return armor(b"SSHSIG\0\0\0\1" + wire(key, NAMESPACE.encode(), b"", b"sha512", signature))


def by_token(kind, flags):
    """What a security key would answer."""
    state = bytes([flags]) + (7).to_bytes(4)
    data = sha256(b"ssh:").digest() + state + sha256(SIGNED).digest()
    if b"ed25519" in kind:
        key = ed25519.Ed25519PrivateKey.generate()
        public, value = [key.public_key().public_bytes_raw()], key.sign(data)
    else:
        key = ec.generate_private_key(ec.SECP256R1())
        point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        numbers = utils.decode_dss_signature(key.sign(data, ec.ECDSA(hashes.SHA256())))
        value = wire(*(n.to_bytes(n.bit_length() // 8 + 1) for n in numbers))
        public = [b"nistp256", point]
    return envelope(wire(kind, *public, b"ssh:"), wire(kind, value) + state)


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return {kind: Key(tmp_path_factory.mktemp("keys"), "-t", *kind.split()) for kind in KINDS}


@pytest.fixture(scope="module")
def signatures(keys):
    return [key.sign(MESSAGE) for key in keys.values()] + [by_token(kind, 1) for kind in TOKENS]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("hashed", ["sha256", "sha512"])
def test_what_ssh_keygen_signs_verifies(keys, kind, hashed):
    key = keys[kind]
    signer = verify(key.sign(MESSAGE, "-O", f"hashalg={hashed}"), NAMESPACE, MESSAGE)
    assert signer.fingerprint == public_key(key.public).fingerprint == key.fingerprint


@pytest.mark.parametrize("kind", TOKENS)
def test_a_security_key_verifies_as_with_ssh_keygen_but_only_if_touched(kind, tmp_path):
    (file := tmp_path / "sig").write_text(by_token(kind, 0x05))
    said = ssh_keygen("-Y", "check-novalidate", "-n", NAMESPACE, "-s", file, stdin=MESSAGE)
    assert said.split()[-1] == verify(file.read_text(), NAMESPACE, MESSAGE).fingerprint
    with pytest.raises(SshError, match="not touched"):
        verify(by_token(kind, 0x04), NAMESPACE, MESSAGE)


def test_another_message_or_purpose_does_not_verify(keys, signatures):
    for signature in signatures:
        with pytest.raises(SshError, match="does not match"):
            verify(signature, NAMESPACE, MESSAGE + b" ")
    with pytest.raises(SshError, match=f"-n {NAMESPACE}"):
        verify(keys[KINDS[0]].sign(MESSAGE, namespace="git"), NAMESPACE, MESSAGE)


def test_rsa_needs_sha_2():
    key = rsa.generate_private_key(65537, 2048)
    public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).split()[1]

    def signed(name, hashed):
        return envelope(b64decode(public), wire(name, key.sign(SIGNED, padding.PKCS1v15(), hashed)))

    assert verify(signed(b"rsa-sha2-256", hashes.SHA256()), NAMESPACE, MESSAGE)
    with pytest.raises(SshError, match="SHA-2"):
        verify(signed(b"ssh-rsa", hashes.SHA1()), NAMESPACE, MESSAGE)


@pytest.mark.parametrize(("exponent", "bits"), [(65537, 1024), (65537, 8200), (2**40 + 1, 2048)])
def test_a_weak_or_costly_rsa_key_is_refused(exponent, bits):
    blob = wire(b"ssh-rsa", exponent.to_bytes(8), (2**bits - 1).to_bytes(bits // 8 + 1))
    with pytest.raises(SshError, match="2048 to 8192 bits"):
        public_key(f"ssh-rsa {b64encode(blob).decode()}")


def test_an_oversized_signature_is_refused(signatures):
    with pytest.raises(SshError):
        verify(signatures[0].replace("\n", "\n" * 5000, 1), NAMESPACE, MESSAGE)


def test_no_changed_byte_verifies(signatures):
    for blob in map(unarmor, signatures):
        for at in range(len(blob)):
            with pytest.raises(SshError):
                verify(
                    armor(blob[:at] + bytes([blob[at] ^ 2]) + blob[at + 1 :]), NAMESPACE, MESSAGE
                )


SPLICES = st.lists(
    st.tuples(st.integers(0, 700), st.integers(0, 700), st.binary(max_size=8)),
    min_size=1,
    max_size=3,
)


def spliced(data, splices):
    for at, cut, added in splices:
        at %= len(data) + 1
        data = data[:at] + added + data[at + cut :]
    return data


@settings(derandomize=True, max_examples=max(60, EXAMPLES), deadline=None)
@given(SPLICES)
def test_a_mangled_signature_never_verifies_and_never_crashes(signatures, splices):
    assume(any(cut or added for _, cut, added in splices))
    for signature in signatures:
        blob = unarmor(signature)
        if (mangled := spliced(blob, splices)) != blob:
            with pytest.raises(SshError):
                verify(armor(mangled), NAMESPACE, MESSAGE)
        with pytest.raises(SshError):
            verify(spliced(signature.encode(), splices).decode("latin-1"), NAMESPACE, b"other")


@settings(derandomize=True, max_examples=max(60, EXAMPLES), deadline=None)
@given(SPLICES)
def test_a_mangled_key_is_refused_or_is_another_key(keys, splices):
    for key in keys.values():
        kind, encoded, _ = key.public.split(maxsplit=2)
        mangled = b64encode(spliced(b64decode(encoded), splices)).decode()
        with suppress(SshError):
            same = public_key(f"{kind} {mangled}").fingerprint == key.fingerprint
            assert same == (mangled == encoded)
