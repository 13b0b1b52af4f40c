"""Goals of every outcome, the objects that they act on, and what the server saw of them."""

import json
import re
import uuid

from intentctl.governance import packing
from tests.support.api import eventually
from tests.support.manifests import config_map, manifest


def goal(name, outcome, inputs, **fields):
    return {"id": name, "outcome": outcome, "inputs": inputs, **fields}


def computed(name, values, **fields):
    return goal(name, "value.computed", values, **fields)


def patched(name, *objects, **fields):
    return goal(name, "objects.patched", {"objects": [*objects]}, **fields)


def deleted(name, *objects, **fields):
    return goal(name, "objects.deleted", {"objects": [*objects]}, **fields)


def observed(name, *objects, **fields):
    return goal(name, "objects.observed", {"objects": [*objects]}, **fields)


def given(original, **inputs):
    """The goal with more inputs."""
    return original | {"inputs": original["inputs"] | inputs}


def failing(*after):
    return computed("fail", {}, success=["false"], dependsOn=[*after])


def tripwire(*after):
    """Goals that fail the run once `trip` is called."""
    return observed("wire", config_map("tripped"), dependsOn=[*after]), failing("wire")


def trip(run):
    run.admin.create(config_map("tripped"))


def says(run, words):
    """Waits until a running Intent reports these words."""

    def said():
        assert words in (run.condition("Reconciling") or {}).get("message", ""), run.status
        return True

    eventually(said, interval=0.02)


def remains(run, phase="Failed"):
    """Approves its way to the end, and returns what the undo left."""
    left = run.approve_until(phase).get("remains", [])
    assert run.condition("WorldReverted")["status"] == str(not left)
    return left


def meta(body, **metadata):
    return body | {"metadata": body["metadata"] | metadata}


def containers(name, *listed, **spec):
    """A Deployment with nothing but these containers, as a patch has."""
    spec["template"] = {"spec": {"containers": [*listed]}}
    return manifest("apps/v1", "Deployment", name, spec=spec)


def deployment(name, *listed, **spec):
    listed = listed or [{"name": "app", "image": "app:1"}]
    body = containers(name, *listed, selector={"matchLabels": {"app": name}}, **spec)
    body["spec"]["template"]["metadata"] = {"labels": {"app": name}}
    return body


def pod_spec(team, name):
    return team.admin.get("Deployment", name)["spec"]["template"]["spec"]


def make_ready(team, pod):
    """Does the kubelet's part."""
    status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    team.admin.patch("Pod", pod["metadata"]["name"], {"status": status}, subresource="status")


def pods(team, count):
    """Waits until there are exactly so many pods."""
    return eventually(lambda: len(found := team.admin.list("Pod")) == count and found)


def custom_kind():
    """A CRD that no other test uses, and a function that writes objects of its kind."""
    word = f"w{uuid.uuid4().hex[:8]}"
    kind, group = word.title(), f"{word}.example.com"
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": kind, "plural": f"{word}s"}
    spec = {"group": group, "scope": "Namespaced", "names": names, "versions": [version]}
    name = f"{word}s.{group}"
    definition = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, spec=spec)
    return definition, lambda name, **spec: manifest(f"{group}/v1", kind, name, spec=spec)


def empower(team):
    """Lets the team's service account do anything, anywhere."""
    team.grant(team.deployer, ["*"], ["*"], groups=["*"], cluster=True)


def owners(live):
    """Who owns which fields of an object's content."""
    entries = live["metadata"].get("managedFields", ())
    return {
        (entry["manager"], entry["operation"]): entry["fieldsV1"]
        for entry in entries
        if entry.get("subresource") != "status"
        if entry["manager"] != "kube-controller-manager"  # it writes when it pleases
    }


def requests(team, by=None):
    """The audit log's events for one user's requests in the namespace."""
    return [
        event
        for event in team.audited()
        if event.get("impersonatedUser", event["user"])["username"] == (by or team.deployer).user
    ]


def writes(team, by=None):
    """(verb, resource, name) of each real write in the namespace."""
    return [
        (event["verb"], event["objectRef"]["resource"], event["objectRef"].get("name"))
        for event in requests(team, by)
        if event["verb"] not in ("get", "list", "watch") and "dryRun" not in event["requestURI"]
        if event["responseStatus"]["code"] < 300
    ]


def all_stored(team):
    """What the controller has stored in the namespace, as text, with all that is packed opened."""
    kinds = "Intent", "TaskGraph", "CapabilityPlan", "Record", "Event"
    text = json.dumps([team.admin.list(kind) for kind in kinds])
    packed = re.findall(r'"(?:data|state|entries)": "([A-Za-z0-9+/=]+)"', text)
    return text + "".join(packing.inflate(each).decode() for each in packed)
