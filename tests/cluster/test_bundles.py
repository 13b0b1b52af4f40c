"""Goals whose objects come from a bundle, through the real controller."""

import json

import pytest

from intentctl.runtime.artifacts import HOSTS_VARIABLE
from tests.support import Api, Team, applied, config_map, eventually, intent, manifest
from tests.support.bundles import Flux, bundle_of, from_bundle, tarred, text_of
from tests.support.runs import Run, data, decision, submit
from tests.support.world import all_stored


def stored(team, *objects, name="bundle"):
    bundle, part = bundle_of(*objects, name=name)
    team.admin.create(part)
    return bundle


def test_it_waits_for_the_pinned_bytes_and_goes_on_by_itself(team):
    bundle, right = bundle_of(config_map("a", run="${{ 1 + 1 }}"))
    run = submit(team, from_bundle("app", bundle))
    said = run.stalls("Blocked", "AwaitingBundle")
    assert f"goal app: bundle {bundle['digest'][:19]}: ConfigMap bundle does not exist" in said

    stored(team, config_map("a", run="other"))
    eventually(lambda: "have another digest" in run.stalls("Blocked", "AwaitingBundle"))
    assert data(team, "a") is None

    team.admin.replace(right)
    run.reaches("Succeeded")
    assert data(team, "a") == {"run": "${{ 1 + 1 }}"}


def test_it_is_read_as_the_service_account(team):
    reader = team.service_account("reader")
    team.grant(team.author, ["use"], ["serviceaccounts"], names=["reader"])
    team.grant(reader, ["*"], ["configmaps"], names=["a"])
    goal = from_bundle("app", stored(team, config_map("a", v="1")))
    run = submit(team, goal, authorization={"serviceAccountName": "reader"})
    assert '["configmaps"],"verbs":["get"]' in run.stalls("Blocked", "PermissionDenied")
    team.grant(reader, ["get"], ["configmaps"], names=["bundle"])
    run.reaches("Succeeded")


def test_another_intents_copy_does_not_stand_in_for_the_right_to_read(team):
    goal = from_bundle("app", stored(team, config_map("a", v="1")))
    submit(team, goal).reaches("Succeeded")
    team.grant(team.service_account("blind"), ["*"], ["configmaps"], names=["a"])
    team.admin.create(intent("other", goal, authorization={"serviceAccountName": "blind"}))
    assert "goal app" in Run(team, "other").stalls("Blocked", "PermissionDenied")


@pytest.mark.slow
def test_a_namespace_keeps_only_so_much_pinned_and_goes_on_when_there_is_room(team):
    def parked(name, bundle):
        """It holds its bundle while it waits, and never touches the objects."""
        wait = applied("wait", config_map(name))
        goals = wait, from_bundle("app", bundle) | {"dependsOn": ["wait"]}
        team.admin.create(intent(name, *goals, reservedDecisions=[decision("go", "wait")]))
        return Run(team, name)

    def large(n):
        return stored(
            team, *(config_map(f"c{n}-{m}", v="x" * 900_000) for m in range(8)), name=f"b{n}"
        )

    bundles = [large(n) for n in range(5)]
    for n in range(4):
        parked(f"i{n}", bundles[n]).asks("go")
    parked("same", bundles[0]).asks("go")
    run = parked("over", bundles[4])
    assert "32 MiB of bundles in all" in run.stalls("Blocked", "LimitExceeded")
    team.admin.delete("Intent", "i1")
    run.asks("go")


def test_its_objects_are_judged_shown_repaired_pruned_and_revoked_after_it_is_gone(team):
    first = stored(team, config_map("a", v="1"), config_map("b", v="1"), name="first")
    run = submit(
        team, from_bundle("app", first, prune=True), reservedDecisions=[decision("go", "app")]
    )
    ask = run.asks("go")
    assert all(f"ConfigMap {team.namespace}/{name}" in json.dumps(ask) for name in "ab")
    team.admin.replace(bundle_of(config_map("a", v="swapped"), name="first")[1])
    run.vote(ask)
    run.reaches("Succeeded")
    assert data(team, "a") == {"v": "1"}

    team.admin.delete("ConfigMap", "first")
    submit(team, from_bundle("app", first, prune=True))
    run.reaches("Succeeded", run=2)
    team.admin.delete("ConfigMap", "a")
    eventually(lambda: data(team, "a") == {"v": "1"})

    second = stored(team, config_map("a", v="2"), name="second")
    keep = [{"id": "keep", "description": "Delete nothing", "match": "action.verb == 'delete'"}]
    submit(team, from_bundle("app", second, prune=True), nonGoals=keep)
    run.stalls("Blocked", "NonGoalViolated")
    submit(team, from_bundle("app", second, prune=True))
    run.approve_until("Succeeded")
    assert (data(team, "a"), data(team, "b")) == ({"v": "2"}, None)

    team.admin.delete("ConfigMap", "second")
    run.desire("Revoked")
    run.approve_until("Revoked")
    assert (data(team, "a"), data(team, "b")) == ({"v": "1"}, {"v": "1"})


def test_a_failed_run_is_undone_and_a_revocation_does_not_wait_for_a_bundle(team):
    bundle = stored(team, config_map("a", v="1"))
    run = submit(team, from_bundle("app", bundle) | {"success": ["false"], "timeout": "100ms"})
    run.reaches("Failed")
    assert data(team, "a") is None

    submit(team, from_bundle("app", bundle))
    run.reaches("Succeeded")
    absent = bundle_of(config_map("b"), name="absent")[0]
    submit(team, from_bundle("app", absent), desiredState="Revoked")
    run.approve_until("Revoked")
    assert data(team, "a") is None


def test_a_secret_in_a_bundle_starts_nothing_and_is_stored_nowhere(team):
    secret = manifest("v1", "Secret", "db", stringData={"password": "hunter2"})
    run = submit(team, from_bundle("app", stored(team, config_map("a"), secret)))
    assert "Secret db holds values" in run.stalls("Blocked", "InvalidSpec")
    assert "hunter2" not in all_stored(team)
    assert (data(team, "a"), team.admin.find("Secret", "db")) == (None, None)


def test_a_recipe_can_take_a_bundle(team):
    goals = [from_bundle("app", stored(team, config_map("a", v="1")))]
    spec = {"provides": "app.installed", "version": "1.0.0", "goals": goals}
    team.admin.create(manifest("intentctl.dev/v1alpha1", "Recipe", "app", spec=spec))
    submit(team, {"id": "it", "outcome": "app.installed"}).reaches("Succeeded")
    assert data(team, "a") == {"v": "1"}


def test_by_default_no_host_but_source_controller_is_asked(team):
    with Flux(team) as flux:
        bundle = flux.publish(tarred({"a.yaml": text_of(config_map("a"))}))
        run = submit(team, from_bundle("app", bundle))
        assert "gitrepositories" in run.stalls("Blocked", "PermissionDenied")
        flux.allow()
        assert f"is not on a host that {HOSTS_VARIABLE}" in run.stalls("Blocked", "AwaitingBundle")
        assert flux.asked == []


@pytest.mark.slow
def test_a_flux_artifact_outlives_its_source_and_restarts(new_stack, monkeypatch):
    stack = new_stack(controller=False)
    team = Team(Api(stack))
    with Flux(team) as flux:
        monkeypatch.setenv(HOSTS_VARIABLE, flux.address)
        stack.start_controller()
        flux.allow()
        wanted = tarred({"app/a.yaml": text_of(config_map("a", v="1")), "b.yaml": "not: [yaml"})
        goal = from_bundle("app", flux.publish(wanted) | {"path": "app"})
        newer = flux.publish(tarred({"app/a.yaml": text_of(config_map("a", v="2"))}))
        run = submit(team, goal, reservedDecisions=[decision("go", "app")])
        assert newer["digest"] in run.stalls("Blocked", "AwaitingBundle")

        stack.kill_controller()
        stack.start_controller()
        flux.publish(wanted)
        ask = run.asks("go")
    team.admin.delete("GitRepository", "app")

    stack.kill_controller()
    run.vote(ask)
    stack.start_controller()
    run.reaches("Succeeded")
    assert data(team, "a") == {"v": "1"}

    stack.kill_controller()
    team.admin.delete("ConfigMap", "a")
    stack.start_controller()
    run.asks("go")
    run.approve_until("Succeeded")
    assert data(team, "a") == {"v": "1"}
    assert len(flux.asked) == 1
