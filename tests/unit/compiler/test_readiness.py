import pytest

from intentctl.compiler.readiness import FailedError, unready


def condition(kind, status="True", **more):
    return {"conditions": [{"type": kind, "status": status, **more}]}


def counts(*names):
    return dict.fromkeys(names, 2) | {"observedGeneration": 3}


REPLICAS = counts("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
NODES = counts("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled")
READY = {
    "Deployment": ("apps/v1", REPLICAS | condition("Available")),
    "StatefulSet": ("apps/v1", REPLICAS | {"currentRevision": "b", "updateRevision": "b"}),
    "ReplicaSet": ("apps/v1", REPLICAS),
    "DaemonSet": ("apps/v1", NODES | counts("numberAvailable", "numberReady")),
    "Pod": ("v1", condition("Ready")),
    "PersistentVolumeClaim": ("v1", {"phase": "Bound"}),
    "Job": ("batch/v1", condition("Complete")),
    "CustomResourceDefinition": ("apiextensions.k8s.io/v1", condition("Established")),
    "Widget": ("example.com/v1", {}),
}


def live(kind, status, **spec):
    head = {"apiVersion": READY[kind][0], "kind": kind, "metadata": {"generation": 3}}
    return head | {"spec": {"replicas": 2, **spec}, "status": status}


@pytest.mark.parametrize("kind", READY)
def test_a_finished_object_is_ready_and_a_new_one_is_not(kind):
    assert unready(live(kind, READY[kind][1])) is None
    assert (unready(live(kind, {})) is None) == (kind == "Widget")


@pytest.mark.parametrize(
    ("kind", "change", "words"),
    [
        ("Deployment", {"observedGeneration": 2}, "latest spec"),
        ("Deployment", {"updatedReplicas": 1}, "updatedReplicas is 1, not 2"),
        ("Deployment", {"replicas": 3}, "replicas is 3, not 2"),
        ("StatefulSet", {"currentRevision": "a"}, "rollout"),
        ("DaemonSet", {"updatedNumberScheduled": 1}, "updatedNumberScheduled"),
        ("Widget", condition("Ready", "False", message="no disk"), "no disk"),
        ("Widget", condition("Reconciling", reason="Busy"), "Busy"),
    ],
)
def test_an_unfinished_object_says_what_is_missing(kind, change, words):
    assert words in unready(live(kind, READY[kind][1] | change))


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("Deployment", condition("Progressing", "False", reason="ProgressDeadlineExceeded")),
        ("Pod", {"phase": "Failed"}),
        ("Job", condition("Failed")),
        ("CustomResourceDefinition", condition("NamesAccepted", "False")),
        ("Widget", condition("Stalled")),
    ],
)
def test_a_failure_counts_only_for_the_latest_spec(kind, status):
    assert unready(live(kind, status | {"observedGeneration": 2}))
    with pytest.raises(FailedError):
        unready(live(kind, status))


def test_a_partitioned_rollout_ends_at_its_partition():
    strategy = {"updateStrategy": {"rollingUpdate": {"partition": 1}}}
    assert unready(live("StatefulSet", REPLICAS | {"updatedReplicas": 1}, **strategy)) is None
    assert unready(live("StatefulSet", REPLICAS | {"updatedReplicas": 0}, **strategy))


@pytest.mark.parametrize("status", ["up", {"conditions": "fine"}, {"conditions": [1, None]}])
def test_a_custom_status_of_any_form_is_read(status):
    assert unready(live("Widget", status)) is None
