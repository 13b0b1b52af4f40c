"""Success is observed: conditions, readiness, timeouts, and failures by their type."""

import json
from functools import partial

from tests.support import applied, config_map, eventually, manifest
from tests.support.api import refusal_of
from tests.support.runs import data, settle, submit
from tests.support.world import computed, deployment, make_ready, pods, says


def test_success_is_checked_on_what_the_server_stored(team):
    service = manifest("v1", "Service", "s", spec={"ports": [{"port": 80}]})
    run = submit(team, applied("g", service, success=["objects[0].spec.clusterIP != ''"]))
    run.reaches("Succeeded")
    finished = [e for e in map(json.loads, run.lines()) if e["event"] == "TaskSucceeded"]
    assert finished[0]["evidence"] == {"verified": ["objects[0].spec.clusterIP != ''"]}


def test_a_condition_that_stays_false_fails_at_the_timeout(team):
    goal = applied("g", config_map("a", v="1"), success=["objects[0].data.v == '2'"])
    message = submit(team, goal | {"timeout": "200ms"}).stalls("Failed", "VerificationFailed")
    assert all(word in message for word in ("goal g", "data.v == '2'", "timeout of 0.2s"))
    assert data(team, "a") is None


def test_a_value_that_is_not_a_boolean_is_no_success(team):
    run = submit(team, computed("g", {"v": "false"}, success=["outputs.v"]))
    assert "must be true or false" in run.stalls("Failed", "VerificationFailed")


def test_wait_ends_with_the_new_pods_and_not_the_old(team):
    def release(image):
        web = deployment("web", {"name": "app", "image": image}, replicas=1)
        return submit(team, applied("g", web, wait=True))

    run = release("app:1")
    says(run, "Deployment web is not ready")
    make_ready(team, *pods(team, 1))
    run.reaches("Succeeded")
    release("app:2")
    [new] = [pod for pod in pods(team, 2) if pod["spec"]["containers"][0]["image"] == "app:2"]
    settle(team)
    says(run, "replicas is 2, not 1")
    make_ready(team, new)
    run.reaches("Succeeded", run=2)


def test_a_rollout_that_gives_up_fails_without_waiting_for_the_timeout(team):
    run = submit(team, applied("g", deployment("web", progressDeadlineSeconds=1), wait=True))
    assert "timed out progressing" in run.stalls("Failed", "VerificationFailed")
    assert team.admin.find("Deployment", "web") is None


def test_a_write_that_the_server_refuses_fails_the_run_without_a_retry(team):
    goals = applied("a", config_map("a")), applied("b", config_map("Not_Valid"), dependsOn=["a"])
    run = submit(team, *goals)
    message = run.stalls("Failed", "Refused")
    assert "goal b" in message and "metadata.name" in message
    assert "TaskBackedOff" not in run.events() and data(team, "a") is None


def test_a_field_of_the_wrong_type_is_refused_and_not_retried(team):
    run = submit(team, applied("g", config_map("a", v=1)))
    assert ".data.v" in run.stalls("Failed", "Refused")
    assert "TaskBackedOff" not in run.events()


def test_a_passing_failure_is_retried_until_it_passes(team):
    """A webhook whose Service does not exist makes the server answer 500."""
    hook = {
        "name": "down.example.com",
        "clientConfig": {"service": {"namespace": team.namespace, "name": "absent"}},
        "rules": [
            {"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"]}
            | {"resources": ["configmaps"]}
        ],
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": team.namespace}},
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    kind = "ValidatingWebhookConfiguration"
    team.admin.create(
        manifest("admissionregistration.k8s.io/v1", kind, team.namespace, webhooks=[hook])
    )
    probe = partial(team.admin.create, config_map("probe"), dryRun="All")
    eventually(lambda: "webhook" in refusal_of(probe))
    run = submit(team, applied("g", config_map("a", v="1")))
    says(run, "failed calling webhook")
    eventually(lambda: run.events().count("TaskBackedOff") >= 4)
    team.admin.delete(kind, team.namespace)
    run.reaches("Succeeded", run=1)
    assert data(team, "a") == {"v": "1"}
    assert run.events().count("TaskBackedOff") < 12, "it did not pause"
