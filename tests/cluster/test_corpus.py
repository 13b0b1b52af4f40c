"""Real manifests, put through `intentctl wrap`, against what kubectl makes of them."""

import copy
import json

import pytest

from intentctl.compiler.manifests import content
from tests.support import Team, eventually, manifest
from tests.support.checkout import ROOT
from tests.support.commands import run_command
from tests.support.runs import submit
from tests.support.world import empower, failing, owners, remains

CORPUS = ROOT.resolve().parent / "shared/corpus"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/corpus is absent"),
]


@pytest.fixture(scope="module")
def api(borrowed_api):
    """Not shared: some objects are cluster-scoped, and an APIService with no backend disturbs
    discovery."""
    borrowed_api.stack.start_controller()
    borrowed_api.create(manifest("v1", "Namespace", "monitoring"))
    return borrowed_api


class Manifests:
    def __init__(self, team, path):
        self.team, self.path = team, str(path)
        # kubectl refuses a namespace flag that differs from one in the manifests.
        placed = path.is_file() and "\n  namespace: " in path.read_text()
        self.kubectl = team.admin.within("" if placed else team.namespace).kubectl
        options = "--name", "it", "--service-account", "deployer", "--take-ownership", "-o", "json"
        wrapped = run_command(team.author, "wrap", "-f", self.path, *options)
        self.goals = wrapped["spec"]["goals"]

    def run(self, name, *more):
        return submit(self.team, *self.goals, *more, name=name, lifecycle="Once")

    def fail(self, name):
        run = self.run(name, failing(*(goal["id"] for goal in self.goals)))
        assert remains(run) == []
        assert "goal fail" in run.condition("Stalled")["message"]
        assert "Performed" in run.events()

    def live(self):
        flags = "-o", "json", "--show-managed-fields", "--ignore-not-found"
        found = json.loads(self.kubectl("get", "-f", self.path, *flags).stdout or '{"items": []}')
        return found.get("items", [found])

    def delete(self):
        self.kubectl("delete", "-f", self.path, "--wait=false")
        eventually(lambda: not self.live())

    def apply_earlier_version(self):
        objects = [body for goal in self.goals for body in copy.deepcopy(goal["inputs"]["objects"])]
        for body in objects:
            labels = body["metadata"].get("labels", {})
            body["metadata"]["labels"] = dict.fromkeys([*labels, "earlier"], "yes")
            for container in (
                body.get("spec", {}).get("template", {}).get("spec", {}).get("containers", ())
            ):
                container["image"] = "earlier:1"
                container["env"] = container.get("env", [])[::-1]
        listing = {"apiVersion": "v1", "kind": "List", "items": objects}
        self.kubectl("apply", "--server-side", "-f", "-", stdin=listing)


def chosen(value):
    """Without what the server picks afresh each time, or adds in its own time."""
    if isinstance(value, list):
        return [chosen(item) for item in value]
    if not isinstance(value, dict):
        return value
    picked = "clusterIP", "clusterIPs", "nodePort", "claimRef", "deployment.kubernetes.io/revision"
    binding = (
        "volumeName",
        "pv.kubernetes.io/bound-by-controller",
        "pv.kubernetes.io/bind-completed",
    )
    kept = {key: chosen(item) for key, item in value.items() if key not in picked + binding}
    return {key: item for key, item in kept.items() if (key, item) != ("annotations", {})}


def state(objects):
    return [chosen(content(live)) for live in objects]


def settled(manifests):
    """The objects, once the controllers have stopped adding to them."""
    reads = [manifests.live()]

    def same():
        reads.append(manifests.live())
        return state(reads[-1]) == state(reads[-2])

    eventually(same)
    return reads[-1]


@pytest.fixture(params=sorted(CORPUS.glob("*")), ids=lambda path: path.stem)
def manifests(request, api):
    empower(team := Team(api))
    manifests = Manifests(team, request.param)
    yield manifests
    manifests.delete()


def test_from_nothing_a_failure_leaves_nothing_and_a_success_matches_kubectl(manifests):
    manifests.fail("failing")
    assert manifests.live() == []
    manifests.run("succeeding").approve_until("Succeeded")
    ours = state(settled(manifests))
    manifests.delete()
    manifests.kubectl("apply", "--server-side", "-f", manifests.path)
    assert ours and state(settled(manifests)) == ours


def test_over_kubectls_earlier_version_a_failure_restores_values_and_owners(manifests):
    manifests.apply_earlier_version()
    before = settled(manifests)
    manifests.fail("failing")
    after = settled(manifests)
    assert state(after) == state(before)
    assert [*map(owners, after)] == [*map(owners, before)]
    manifests.kubectl("apply", "--server-side", "-f", manifests.path)
