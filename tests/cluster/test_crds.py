"""The CRDs say what the models say, and the API server behaves as the controller assumes."""

import pytest
from pydantic import ValidationError

from intentctl.api.crds import RESOURCES, generated
from intentctl.api.intent import Intent
from intentctl.api.schema import structural
from tests.support import applied, authored, config_map, intent, refused
from tests.support.checkout import ROOT

DECISION = {"id": "go", "question": "Go?", "owners": {"users": ["on-call"]}, "goals": ["g"]}


def test_the_generated_files_are_current():
    files = generated()
    for path, text in files.items():
        assert (ROOT / path).read_text() == text, "run `make crds`"
    assert {f"crds/{path.name}" for path in (ROOT / "crds").iterdir()} <= files.keys()


@pytest.mark.parametrize("resource", RESOURCES)
def test_every_field_is_described(resource):
    def undescribed(node, place):
        for name, part in node.get("items", node).get("properties", {}).items():
            if "description" not in part:
                yield f"{place}{name}"
            yield from undescribed(part, f"{place}{name}.")

    assert set(undescribed(structural(resource), "")) == {"apiVersion", "kind", "metadata"}


def test_the_server_and_the_models_have_the_same_defaults(each_team):
    nested = config_map("c") | {"spec": {"deep": [{"free": None}]}}
    body = authored(intent("web", applied("g", nested), reservedDecisions=[DECISION]), "author")
    stored = each_team.author.create(body)
    assert stored["status"] == {"observedGeneration": -1}
    assert stored["spec"]["reservedDecisions"][0]["quorum"] == 1
    assert "nonGoals" not in stored["spec"]
    assert Intent.model_validate(stored).spec == Intent.model_validate(body).spec


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"goals": []}, "spec.goals"),
        ({"goals": [applied("no spaces")]}, "spec.goals[0].id"),
        ({"authorization": {}}, "serviceAccountName"),
        ({"termination": {"deadline": "3 days"}}, "spec.termination.deadline"),
        ({"desiredState": "Stopped"}, "spec.desiredState"),
        ({"reservedDecisions": [DECISION | {"quorum": 0}]}, "quorum"),
        ({"reservedDecisions": [DECISION | {"owners": {}}]}, "at least one user or group"),
        ({"reservedDecisions": [DECISION | {"goals": None}]}, "say what is reserved"),
    ],
)
def test_the_server_refuses_what_the_models_refuse(bare_api, spec, words):
    body = intent("web", applied("g"), **spec)
    with pytest.raises(ValidationError):
        Intent.model_validate(body)
    with refused(words):
        bare_api.create(body)


def test_an_intents_name_fits_in_a_label(bare_team):
    bare_team.author.create(intent("a" * 63, applied("g")))
    with refused("at most 63 characters"):
        bare_team.author.create(intent("a" * 64, applied("g")))


def test_kubectl_lists_and_explains(bare_team):
    bare_team.author.create(intent("web", applied("g")))
    viewer = bare_team.viewer
    assert "intent.intentctl.dev/web" in viewer.kubectl("get", "intentctl", "-o", "name").stdout
    columns = viewer.kubectl("get", "int").stdout.split()
    assert columns[:5] == ["NAME", "PHASE", "TASKS", "MESSAGE", "AGE"]
    assert "Default 10m" in viewer.kubectl("explain", "intent.spec.goals.timeout").stdout


class TestConditionalApply:
    """Kubernetes does not document this, and writes rely on it to change only what was judged."""

    @staticmethod
    def apply(team, value, **conditions):
        body = config_map("c", v=value)
        body["metadata"] |= conditions
        metadata = team.deployer.apply(body)["metadata"]
        return {key: metadata[key] for key in ("uid", "resourceVersion")}

    def conflicts(self, team, **conditions):
        with refused() as refusal:
            self.apply(team, "late", **conditions)
        return refusal.value.status == 409

    def test_version_one_creates_and_never_updates(self, each_team):
        self.apply(each_team, "1", resourceVersion="1")
        assert self.conflicts(each_team, resourceVersion="1")

    def test_uid_and_version_update_only_that_state(self, each_team):
        first = self.apply(each_team, "1")
        second = self.apply(each_team, "2", **first)
        assert self.conflicts(each_team, **first)
        each_team.admin.delete("ConfigMap", "c")
        assert self.conflicts(each_team, **second)
        assert each_team.admin.find("ConfigMap", "c") is None
