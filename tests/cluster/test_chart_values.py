"""What the chart's values render, and whether the API server takes it."""

import re
from pathlib import Path

import pytest
import yaml

from intentctl.dev import kustomize
from intentctl.dev.chart import CHART
from tests.support import manifest, refused
from tests.support.checkout import ROOT
from tests.support.release import environment, render, setting

DIGEST = f"sha256:{'a' * 64}"
ZONE = {"matchExpressions": [{"key": "zone", "operator": "Exists"}]}
POD_FIELDS = {
    "imagePullSecrets": [{"name": "pull"}],
    "nodeSelector": {"pool": "system"},
    "tolerations": [{"key": "system", "operator": "Exists"}],
    "affinity": {
        "nodeAffinity": {
            "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "preference": ZONE}]
        }
    },
    "priorityClassName": "system-cluster-critical",
}
EVERYTHING = POD_FIELDS | {
    "image": {"repository": "team/controller", "digest": DIGEST, "pullPolicy": "Always"},
    "replicas": 3,
    "namespaces": ["shop", "123"],
    "shards": ["blue", "7"],
    "notifications": {"secretName": "chat"},
    "objectStore": "s3://outputs/a: #b",
    "resources": {"requests": {"cpu": "1"}},
    "extraEnv": [{"name": "AWS_REGION", "value": "north"}],
    "envFrom": [{"secretRef": {"name": "s3"}}],
    "extraVolumes": [{"name": "authority", "configMap": {"name": "authority"}}],
    "extraVolumeMounts": [{"name": "authority", "mountPath": "/authority"}],
    "podAnnotations": {"note": "yes"},
    "podLabels": {"team": "platform", "intentctl.dev/shard": "mistaken"},
    "serviceAccount": {"annotations": {"role": "outputs"}},
    "networkPolicy": {"enabled": True},
}


@pytest.fixture(scope="module")
def full(bare_api):
    return render(bare_api, **EVERYTHING)


def pod_of(deployment):
    return deployment["spec"]["template"]["spec"]


def test_the_pods_pass_the_restricted_standard(bare_team, full):
    admin = bare_team.admin
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    admin.patch("Namespace", admin.namespace, {"metadata": {"labels": labels}})
    spec = pod_of(full["Deployment", "intentctl"]) | {"serviceAccountName": "deployer"}
    admin.create(manifest("v1", "Pod", "controller", spec=spec), dryRun="All")
    assert spec["containers"][0]["securityContext"]["readOnlyRootFilesystem"]
    with refused("restricted"):
        admin.create(manifest("v1", "Pod", "p", spec=spec | {"securityContext": {}}), dryRun="All")


def test_the_server_knows_every_field(bare_api, full):
    kinds = {"Deployment", "PodDisruptionBudget", "Service", "NetworkPolicy", "ServiceAccount"}
    bodies = [body for (kind, _), body in full.items() if kind in kinds]
    assert {body["kind"] for body in bodies} == kinds
    for body in bodies:
        bare_api.apply(body, force="true", dryRun="All", fieldValidation="Strict")


def test_each_value_reaches_the_pod(full):
    deployment = full["Deployment", "intentctl-7"]
    pod, meta = pod_of(deployment), deployment["spec"]["template"]["metadata"]
    (container,) = pod["containers"]
    assert deployment["spec"]["replicas"] == 3
    assert {name: pod[name] for name in POD_FIELDS} == POD_FIELDS
    assert (meta["annotations"], meta["labels"]["team"]) == ({"note": "yes"}, "platform")
    assert container["image"] == f"team/controller@{DIGEST}"
    assert container["imagePullPolicy"] == "Always"
    assert container["resources"]["requests"]["cpu"] == "1"
    assert container["envFrom"] == EVERYTHING["envFrom"]
    assert full["ServiceAccount", "intentctl"]["metadata"]["annotations"] == {"role": "outputs"}
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    mounts = {mount["mountPath"]: volumes[mount["name"]] for mount in container["volumeMounts"]}
    assert mounts["/authority"] == EVERYTHING["extraVolumes"][0]
    variables = environment(deployment)
    file = Path(variables.pop("INTENTCTL_NOTIFY_FILE"))
    assert mounts[str(file.parent)]["secret"] == {
        "secretName": "chat",
        "items": [{"key": "notify.yaml", "path": file.name}],
    }
    assert variables == {
        "INTENTCTL_SYSTEM_NAMESPACE": "intentctl-system",
        "INTENTCTL_LISTEN": ":8080",
        "INTENTCTL_NAMESPACES": "shop,123",
        "INTENTCTL_SHARD": "7",
        "INTENTCTL_OBJECT_STORE": "s3://outputs/a: #b",
        "AWS_REGION": "north",
    }


def test_a_shard_selects_its_own_pods_and_the_service_selects_all(full):
    pods = {
        name: body["spec"]["template"]["metadata"]["labels"]
        for (kind, name), body in full.items()
        if kind == "Deployment"
    }
    assert pods.keys() == {"intentctl", "intentctl-blue", "intentctl-7"}

    def selected(wanted):
        return {name for name, labels in pods.items() if wanted.items() <= labels.items()}

    for name in pods:
        for kind in ("Deployment", "PodDisruptionBudget"):
            assert selected(full[kind, name]["spec"]["selector"]["matchLabels"]) == {name}
    assert selected(full["Service", "intentctl"]["spec"]["selector"]) == pods.keys()
    fence = full["NetworkPolicy", "intentctl"]["spec"]
    assert selected(fence["podSelector"]["matchLabels"]) == pods.keys()


def test_a_confined_controller_can_only_read_across_the_cluster(full):
    rules = full["ClusterRole", "intentctl-controller"]["rules"]
    assert {verb for rule in rules for verb in rule["verbs"]} == {"get", "list", "watch"}
    assert {resource for rule in rules for resource in rule["resources"]} == {
        "intentpolicies",
        "capabilities",
        "namespaces",
        "validatingadmissionpolicies",
        "validatingadmissionpolicybindings",
    }


def test_no_source_of_metrics_lets_nobody_in(bare_api):
    objects = render(bare_api, networkPolicy={"enabled": True, "metricsFrom": []})
    spec = objects["NetworkPolicy", "intentctl"]["spec"]
    assert "Ingress" in spec["policyTypes"]
    assert "ingress" not in spec


def test_the_monitoring_objects_carry_their_files_and_find_the_service(bare_api, full):
    kinds = ("ServiceMonitor", "intentctl"), ("PrometheusRule", "intentctl")
    optional = (*kinds, ("ConfigMap", "intentctl-dashboard"))
    assert not full.keys() & set(optional)
    on = {"enabled": True, "labels": {"release": "watch"}}
    objects = render(
        bare_api, serviceMonitor=on | {"interval": "1m"}, prometheusRule=on, dashboard=on
    )
    monitor, rule, dashboard = (objects[key] for key in optional)
    assert {objects[key]["metadata"]["labels"]["release"] for key in optional} == {"watch"}
    assert rule["spec"] == yaml.safe_load((CHART / "monitoring/alerts.yaml").read_text())
    assert [*dashboard["data"].values()] == [(CHART / "monitoring/dashboard.json").read_text()]
    service, (endpoint,) = objects["Service", "intentctl"], monitor["spec"]["endpoints"]
    assert monitor["spec"]["selector"]["matchLabels"] == service["metadata"]["labels"]
    assert (endpoint["port"], endpoint["interval"]) == (service["spec"]["ports"][0]["name"], "1m")


def test_every_value_is_in_the_schema_and_the_manual():
    values = yaml.safe_load((CHART / "values.yaml").read_text())
    schema = yaml.safe_load((CHART / "values.schema.json").read_text())
    assert schema["properties"].keys() == values.keys() | {"global"}
    listed = set(re.findall(r"`([\w.]+)`", (ROOT / "docs/install.md").read_text()))
    for name, value in values.items():
        parts = {f"{name}.{part}" for part in value} if isinstance(value, dict) else set()
        assert name in listed or (parts and parts <= listed), name


def test_rendering_gives_the_same_bytes(bare_api):
    first, second = (bare_api.helm("template", CHART, *setting(**EVERYTHING)) for _ in range(2))
    assert first.stdout == second.stdout


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("defaultPolicy.trusted=x", "trusted"),
        ("namespaces={Shop}", "namespaces"),
        ("shards={default}", "always exists"),
        ("image.repository=controller:1.0", "repository"),
    ],
)
def test_a_wrong_value_is_refused(bare_api, value, named):
    done = bare_api.helm("template", CHART, "--set", value, check=False)
    assert done.returncode
    assert named in done.stderr


def test_the_kustomize_folders_are_current(bare_stack):
    files = kustomize.generated(ROOT, bare_stack.helm)
    stale = [path for path, text in files.items() if (ROOT / path).read_text() != text]
    assert not stale, "run `make crds`"
    assert {str(path.relative_to(ROOT)) for path in ROOT.glob("deploy/*/*")} == files.keys()
    assert "helm.sh/hook" not in files["deploy/base/resources.yaml"]
