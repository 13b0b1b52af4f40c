"""Short ways to write the objects that most tests need."""

from intentctl.api.names import API_VERSION, AUTHORS, join_authors


def manifest(api_version, kind, name, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def config_map(name, **data):
    return manifest("v1", "ConfigMap", name, data=data)


def applied(goal, *objects, **fields):
    """A goal that applies these objects."""
    return {"id": goal, "outcome": "objects.applied", "inputs": {"objects": [*objects]}, **fields}


def intent(name, *goals, **spec):
    """An Intent that runs as `deployer`."""
    spec = {"authorization": {"serviceAccountName": "deployer"}, "goals": [*goals], **spec}
    return manifest(API_VERSION, "Intent", name, spec=spec)


def authored(body, *authors):
    """The Intent with its authors written in, as a cluster without mutating policies needs."""
    annotations = body["metadata"].get("annotations", {}) | {AUTHORS: join_authors(authors)}
    return body | {"metadata": body["metadata"] | {"annotations": annotations}}


def approval(intent, decision, digest, verdict="Approve", **spec):
    spec = {"intent": intent, "decision": decision, "digest": digest, "verdict": verdict, **spec}
    metadata = {"generateName": f"{intent}-"}
    return {"apiVersion": API_VERSION, "kind": "Approval", "metadata": metadata, "spec": spec}


def policy(name, **spec):
    return manifest(API_VERSION, "IntentPolicy", name, spec=spec)
