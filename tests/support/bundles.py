"""Bundles in ConfigMaps, and a stand-in for Flux: a small CRD and a loopback artifact server."""

import base64
import gzip
import io
import json
import random
import tarfile

from intentctl.compiler.hashing import digest_bytes
from tests.support.api import eventually
from tests.support.manifests import config_map, manifest
from tests.support.serving import Handler, Served

FLUX = "source.toolkit.fluxcd.io"


def text_of(*objects):
    return "\n---\n".join(["# manifests", *map(json.dumps, objects)])


def zipped(text):
    return gzip.compress(text if isinstance(text, bytes) else text.encode(), mtime=0)


def tarred(files):
    """Each value is a file's text, or a TarInfo."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            if isinstance(content, tarfile.TarInfo):
                archive.addfile(content)
            else:
                member = tarfile.TarInfo(name)
                member.size = len(data := content.encode())
                archive.addfile(member, io.BytesIO(data))
    return zipped(packed.getvalue())


def carrier(name, data):
    encoded = base64.b64encode(data).decode()
    return manifest("v1", "ConfigMap", name, binaryData={"bundle.gz": encoded})


def bundle_of(*objects, name="bundle"):
    """A reference, and the one ConfigMap that it names."""
    data = zipped(text_of(*objects))
    return {"digest": digest_bytes(data), "configMaps": [name]}, carrier(name, data)


def from_bundle(goal, bundle, **inputs):
    return {"id": goal, "outcome": "objects.applied", "inputs": {"bundle": bundle, **inputs}}


def noisy(name, size):
    """A ConfigMap that hardly compresses."""
    return config_map(name, v=base64.b64encode(random.Random(name).randbytes(size)).decode())


class Flux(Served):
    """`answers` maps a path to a status and a body; `asked` lists the paths requested."""

    def __init__(self, team):
        self.team, self.answers, self.asked = team, {}, []
        flux = self

        class Artifacts(Handler):
            def do_GET(self):
                flux.asked.append(self.path)
                status, body = flux.answers.get(self.path, (404, b"private words"))
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        self.serve(Artifacts)
        self._server.handle_error = lambda *_: None  # a reader may hang up at its limit
        self._define("GitRepository", "gitrepositories", "v1")
        self._define("OCIRepository", "ocirepositories", "v1beta2")

    def _define(self, kind, plural, version):
        schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        served = {"name": version, "served": True, "storage": True}
        spec = {"group": FLUX, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
        spec["versions"] = [served | {"schema": {"openAPIV3Schema": schema}}]
        head = "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{FLUX}"
        self.team.admin.apply(manifest(*head, spec=spec))

    def allow(self):
        resources = ["gitrepositories", "ocirepositories"]
        self.team.grant(self.team.deployer, ["get"], resources, groups=[FLUX])

    def publish(self, data, kind="GitRepository", at=None, answer=None):
        """Makes `data` the artifact of the source `app`, and returns a reference to it."""
        digest = digest_bytes(data)
        path = at or f"/{kind.lower()}/{self.team.namespace}/app/{digest}.tar.gz"
        self.answers = {path: answer or (200, data), "/elsewhere": (200, data)}
        status = {"artifact": {"url": f"http://{self.address}{path}", "digest": digest}}
        version = "v1" if kind == "GitRepository" else "v1beta2"
        source = manifest(f"{FLUX}/{version}", kind, "app", status=status)
        eventually(lambda: self.team.admin.apply(source))
        return {"digest": digest, "sourceRef": {"kind": kind, "name": "app"}}
