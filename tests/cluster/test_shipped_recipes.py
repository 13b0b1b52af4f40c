"""The Recipes that the chart installs."""

from contextlib import suppress

from tests.support import ApiError, Team, eventually, manifest
from tests.support.node import python
from tests.support.runs import settle, submit
from tests.support.world import deployment, empower, failing, goal, make_ready, pod_spec, says


def with_kubelet(run, phase, healthy="app:"):
    """Makes the pods of healthy images ready, until the Intent reaches a phase."""

    def arrived():
        for pod in run.admin.list("Pod"):
            waiting = pod["status"]["phase"] == "Pending"
            if waiting and pod["spec"]["containers"][0]["image"].startswith(healthy):
                with suppress(ApiError):
                    make_ready(run.team, pod)
        return run.reaches(phase, timeout=0)

    return eventually(arrived)


def release(team, image, container="app", **fields):
    for name in ("web", "canary"):
        team.admin.create(deployment(name))
    inputs = {"name": "web", "canary": "canary", "container": container, "image": image}
    return submit(team, goal("release", "deployment.released", inputs, **fields))


def images(team):
    return [c["image"] for name in ("canary", "web") for c in pod_spec(team, name)["containers"]]


def test_a_release_reaches_the_rest_only_after_a_ready_canary(team):
    run = release(team, "app:2")
    says(run, "Deployment canary is not ready")
    settle(team)
    assert images(team) == ["app:2", "app:1"]
    with_kubelet(run, "Succeeded")
    assert images(team) == ["app:2", "app:2"]


def test_a_canary_that_is_never_ready_is_rolled_back(team):
    run = release(team, "broken:2", timeout="1s")
    assert "goal release.canary" in run.stalls("Failed", "VerificationFailed")
    assert images(team) == ["app:1", "app:1"]


def test_a_release_adds_no_container(team):
    run = release(team, "app:2", container="misspelt", timeout="200ms")
    assert "goal release.present" in run.stalls("Failed", "VerificationFailed")
    assert images(team) == ["app:1", "app:1"]


def test_a_restart_replaces_the_pods(team):
    team.admin.create(deployment("web"))
    (old,) = eventually(lambda: team.admin.list("Pod"))
    run = submit(team, goal("g", "workload.restarted", {"name": "web", "at": "monday"}))
    with_kubelet(run, "Succeeded")
    assert team.admin.find("Pod", old["metadata"]["name"]) is None


def test_scale(team):
    team.admin.create(deployment("web"))
    run = submit(team, goal("g", "workload.scaled", {"name": "web", "replicas": 3}, wait=True))
    with_kubelet(run, "Succeeded")
    assert team.admin.get("Deployment", "web")["status"]["readyReplicas"] == 3


def test_a_drain_evicts_in_every_namespace_and_spares_what_belongs_to_the_node(api, team):
    other, node = Team(api), team.namespace
    empower(team)
    nodes = [team.admin.create(manifest("v1", "Node", name)) for name in (node, f"{node}-b")]
    body = deployment("logs")
    body["spec"]["template"]["spec"]["nodeName"] = node
    team.admin.create(body | {"kind": "DaemonSet"})

    def pod(owner, name, on=node, **meta):
        spec = {"nodeName": on, "terminationGracePeriodSeconds": 0}
        spec["containers"] = [{"name": "app", "image": "app:1"}]
        body = manifest("v1", "Pod", name, spec=spec) | {"metadata": {"name": name, **meta}}
        eventually(lambda: owner.admin.create(body))

    try:
        pod(team, "here")
        pod(other, "there")
        pod(team, "elsewhere", on=f"{node}-b")
        pod(team, "static", annotations={"kubernetes.io/config.mirror": "1"})
        (daemon,) = eventually(lambda: team.admin.list("Pod", labelSelector="app=logs"))
        run = submit(team, goal("g", "node.drained", {"node": node}))
        assert len(run.asks()["summary"]) == 2
        assert team.admin.get("Node", node)["spec"]["unschedulable"]
        run.approve_until("Succeeded")
        left = {found["metadata"]["name"] for found in team.admin.list("Pod")}
        assert left == {"elsewhere", "static", daemon["metadata"]["name"]}
        assert other.admin.list("Pod") == []
    finally:
        team.admin.delete("DaemonSet", "logs")
        for found in nodes:
            team.admin.delete("Node", found["metadata"]["name"])


def test_onboarding_lets_the_group_in(team):
    empower(team)
    names = {isolate: f"{team.namespace}-{isolate}".lower() for isolate in (True, False)}
    goals = (
        goal(name, "namespace.onboarded", {"name": name, "group": "web", "isolate": isolate})
        for isolate, name in names.items()
    )
    submit(team, *goals).approve_until("Succeeded")
    for isolate, name in names.items():
        admin = team.admin.within(name)
        assert admin.get("ResourceQuota", "default")["spec"]["hard"] == {"pods": "50"}
        assert len(admin.list("NetworkPolicy")) == isolate
        member = admin.as_user("member", ["web"])
        eventually(lambda member=member: member.can("create", "deployments", "apps"))


def migration(**scripts):
    """Each Job adds its name to a log, and then runs its script."""
    logged = "open(scratch / 'log', 'a').write('{} '); {}"
    jobs = {name: python(logged.format(name, script)) for name, script in scripts.items()}
    commands = {name: job["command"] for name, job in jobs.items()}
    return goal("db", "database.migrated", {"image": "python:3", **commands})


def test_a_migration_follows_its_backup_and_is_restored_if_the_run_fails(team, node):
    run = submit(team, migration(backup="", migrate="", restore=""), failing("db"))
    run.approve_until("Failed")
    assert (node.folder / "log").read_text() == "backup migrate restore "


def test_nothing_is_migrated_without_a_backup(team, node):
    run = submit(team, migration(backup="raise SystemExit(1)", migrate=""))
    assert len(run.asks()["summary"]) == 2
    run.approve_until("Failed")
    assert (node.folder / "log").read_text() == "backup "
