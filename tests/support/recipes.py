"""Short ways to write Recipes and proposals."""

from intentctl.api.names import API_VERSION
from intentctl.compiler.graph import revision
from tests.support.manifests import applied, config_map, manifest


def recipe(provides, *goals, version="1.0.0", name=None, takes=(), **spec):
    """`takes` has a name for each required string, and a whole parameter for any other."""
    parameters = [{"name": p} if isinstance(p, str) else p for p in takes]
    spec |= {"provides": provides, "version": version, "goals": [*goals], "parameters": parameters}
    return manifest(API_VERSION, "Recipe", name or f"{provides}-{version}", spec=spec)


def open_goal(name, **fields):
    return {"id": name, "description": f"Reach {name}", **fields}


def task(goal, *supports):
    return goal | {"supports": [*supports]}


def proposal(stored, *tasks, name="proposal.it", intent_hash=None, **fields):
    """A TaskGraph for an Intent as the server has stored it."""
    bound = {"intentUid": stored["metadata"]["uid"], "serviceAccountName": "deployer"}
    spec = {
        "intent": stored["metadata"]["name"],
        "intentHash": intent_hash or revision(stored["spec"]),
        "proposal": bound | {"tasks": [*tasks]} | fields,
    }
    return manifest(API_VERSION, "TaskGraph", name, spec=spec)


def publishing(edition):
    page = config_map("page", text="${{ params.text }}", edition=edition)
    outputs = {"objects": "${{ goals.page.outputs.objects }}"}
    return recipe("site.published", applied("page", page), takes=["text"], outputs=outputs)
