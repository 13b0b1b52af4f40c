"""intentctl grant: what it prints is enough, and nothing in it is to spare."""

import pytest
import yaml

from intentctl.api.names import GROUP, account_user
from tests.support import applied, approval, config_map, eventually, intent, manifest, refused
from tests.support.node import job_goal, python
from tests.support.runs import Run, data, decision, submit
from tests.support.team import RBAC
from tests.support.world import failing


def install(team, items):
    """Returns once the last binding is in force, and so all are."""
    for item in items:
        team.admin.apply(item)
    team.grant(team.admin.as_user("marker"), ["get"], [f"marker{len(team.admin.list('Role'))}"])
    if any(item["kind"] == "ClusterRole" for item in items):
        team.grant(team.admin.as_user("marker"), ["get"], [team.namespace], cluster=True)


def runs_as(team, account, *goals, **spec):
    team.service_account(account)
    return intent(account, *goals, authorization={"serviceAccountName": account}, **spec)


def least(cli, team, wanted, *flags, exits=0):
    return cli(team.admin, "grant", "intent", "-o", "json", *flags, manifest=wanted, exits=exits)[
        "items"
    ]


def start(team, wanted):
    team.admin.apply(wanted, force="true")
    return Run(team, wanted["metadata"]["name"])


def of(outcome, name, *objects, **fields):
    return applied(name, *objects, **fields) | {"outcome": outcome}


def rights(items):
    return sorted(
        (rule["resources"][0], verb, *rule.get("resourceNames", ()))
        for item in items
        for rule in item.get("rules", ())
        for verb in rule["verbs"]
    )


def without(items, resource, verb):
    def kept(rule):
        return [v for v in rule["verbs"] if (rule["resources"][0], v) != (resource, verb)]

    role, binding = items
    return [role | {"rules": [r | {"verbs": kept(r)} for r in role["rules"] if kept(r)]}, binding]


def watches(team, account):
    user = account_user(team.namespace, account)
    own = (e for e in team.audited() if e.get("impersonatedUser", {}).get("username") == user)
    events = (event for event in own if "/configmaps?" in event["requestURI"])
    return {event["responseStatus"]["code"] for event in events if "responseStatus" in event}


def test_the_least_role_runs_and_repairs_and_needs_every_verb(cli, team, tools):
    tool = tools.operator()
    tools.offer("tool", tool, allowed=False)
    team.admin.create(manifest("v1", "ServiceAccount", "patched"))
    team.admin.create(manifest("v1", "LimitRange", "doomed", spec={"limits": []}))
    team.admin.create(manifest("v1", "Secret", "seen"))
    goals = (
        applied("web", config_map("web", v="1")),
        of(
            "objects.patched",
            "p",
            manifest("v1", "ServiceAccount", "patched", secrets=[{"name": "a"}]),
        ),
        of("objects.deleted", "d", manifest("v1", "LimitRange", "doomed")),
        of("objects.observed", "o", manifest("v1", "Secret", "seen")),
        tools.goal("call"),
    )
    wanted = runs_as(team, "whole", *goals)
    items = least(cli, team, wanted)
    # The other two are not asked for before a run; the tests below show what they are for.
    optional = {("configmaps", "list"), ("configmaps", "watch")}
    required = [right[:2] for right in rights(items) if right[:2] not in optional]
    assert len(required) == 12
    lessened = [runs_as(team, f"less{n}", *goals) for n in range(len(required))]
    pairs = list(zip(lessened, required, strict=True))
    install(team, [i for less, right in pairs for i in without(least(cli, team, less), *right)])
    for run, (resource, verb) in [(start(team, less), right) for less, right in pairs]:
        assert f'"resources":["{resource}"]' in run.stalls("Blocked", "PermissionDenied"), verb
        team.admin.delete("Intent", run.name)

    install(team, items)
    run = start(team, wanted)
    run.approve_until("Succeeded")
    assert (len(tool.calls), team.admin.find("LimitRange", "doomed")) == (1, None)
    assert eventually(lambda: watches(team, "whole")) == {200}
    team.admin.delete("ConfigMap", "web")
    assert eventually(lambda: data(team, "web")) == {"v": "1"}
    assert not team.admin.as_user(account_user(team.namespace, "whole")).can("patch", "configmaps")


def test_a_revocation_needs_no_more(cli, team):
    team.admin.create(config_map("gone", v="1"))
    goals = (
        of("objects.deleted", "d", config_map("gone")),
        applied("a", manifest("v1", "ServiceAccount", "made")),
    )
    wanted = runs_as(team, "whole", *goals, termination={"onFailure": "Hold"})
    install(team, least(cli, team, wanted))
    run = start(team, wanted)
    run.approve_until("Succeeded")
    run.desire("Revoked", by=team.admin)
    run.approve_until("Revoked")
    assert run.condition("WorldReverted")["status"] == "True"
    assert (data(team, "gone"), team.admin.find("ServiceAccount", "made")) == ({"v": "1"}, None)


def test_without_the_watch_drift_is_polled_and_secrets_are_never_listed(cli, team):
    wanted = runs_as(team, "poller", applied("web", config_map("web", v="1")))
    items = least(cli, team, wanted, "--no-watch")
    assert rights(items) == [("configmaps", v, "web") for v in ("create", "delete", "get", "patch")]
    install(team, items)
    start(team, wanted).reaches("Succeeded")
    assert eventually(lambda: watches(team, "poller")) == {403}
    secret = intent("it", applied("a", manifest("v1", "Secret", "s")))
    assert rights(least(cli, team, secret)) == [
        ("secrets", v, "s") for v in ("create", "get", "patch")
    ]


def test_an_edit_that_prunes_keeps_the_rights_on_what_it_drops(cli, team):
    def revision(*names):
        goal = applied("a") | {"inputs": {"objects": [*map(config_map, names)], "prune": True}}
        return intent("it", goal, authorization={"serviceAccountName": "pruner"})

    team.service_account("pruner")
    for number, wanted in enumerate((revision("a", "b"), revision("a")), 1):
        install(team, least(cli, team, wanted))
        start(team, wanted).approve_until("Succeeded", run=number)
    assert data(team, "b") is None


def test_a_bundle_passes_lint_and_its_objects_and_config_maps_are_granted(cli, team):
    team.service_account("it")
    wrap = "wrap", "--name", "it", "--service-account", "it", "-o", "json"
    wrapped = cli(None, *wrap, manifest=config_map("big", k="x" * 300_000))
    assert "0 errors, 0 warnings" in cli(None, "lint", manifest=wrapped)
    part, wanted = wrapped["items"]
    items = least(cli, team, wrapped)
    assert ("configmaps", "get", "big", part["metadata"]["name"]) in rights(items)
    assert "bundle" in cli(team.admin, "grant", "intent", manifest=wanted, exits=1)
    team.admin.create(part)
    assert least(cli, team, wanted) == items
    install(team, items)
    start(team, wanted).reaches("Succeeded")


def test_what_an_expression_decides_is_widened_or_said_to_be_uncovered(cli, team):
    value = {"id": "v", "outcome": "value.computed", "inputs": {"x": "made"}}
    late = "${{ goals.v.outputs.x }}"
    named = runs_as(team, "named", value, applied("a", config_map(late, k="v")))
    assert "may reach any" in cli(team.admin, "grant", "intent", manifest=named)
    install(team, least(cli, team, named))
    start(team, named).reaches("Succeeded")
    away = config_map("a") | {"metadata": {"name": "a", "namespace": late}}
    for objects in ([away], late, [manifest("v1", "Secret", late)]):
        wanted = intent("it", value, applied("a") | {"inputs": {"objects": objects}})
        said = cli(team.admin, "grant", "intent", manifest=wanted, exits=5)
        assert ("not covered: goal a" in said, "kind: Role" in said) == (True, False)


@pytest.mark.slow
def test_it_covers_recipes_rbac_new_namespaces_selectors_and_jobs(cli, team, node):
    team.admin.create(config_map("old") | {"metadata": {"name": "old", "labels": {"a": "b"}}})
    selector = {"apiVersion": "v1", "kind": "ConfigMap", "matchLabels": {"a": "b"}}
    rule = {"apiGroups": [""], "resources": ["endpoints"], "verbs": ["get"]}
    binding = manifest(f"{RBAC}/v1", "RoleBinding", "r", subjects=[{"kind": "User", "name": "u"}])
    binding["roleRef"] = {"apiGroup": RBAC, "kind": "Role", "name": "r"}
    space = {"name": f"{team.namespace}-new", "group": "g", "role": "view"}
    goals = [
        {"id": "space", "outcome": "namespace.onboarded", "inputs": space},
        {"id": "old", "outcome": "objects.deleted", "inputs": {"selector": selector, "max": 5}},
        applied("role", manifest(f"{RBAC}/v1", "Role", "r", rules=[rule]), binding),
        job_goal("job", python("give(n=1)", compensation=python())),
    ]
    wanted = runs_as(team, "wide", *goals, failing(*(goal["id"] for goal in goals)))
    team.admin.create(manifest("v1", "Namespace", space["name"]))
    install(team, least(cli, team, wanted))
    status = start(team, wanted).approve_until("Failed", reason="VerificationFailed", timeout=60)
    assert len(node.started) == 2
    assert (data(team, "old"), team.admin.find("Role", "r")) == ({}, None)
    assert not status.get("remains")


def test_rights_in_a_new_or_unseen_namespace_never_become_cluster_wide(cli, team):
    new = f"{team.namespace}-new"
    rule = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"]}
    role = manifest(f"{RBAC}/v1", "Role", "r", rules=[rule])
    role["metadata"]["namespace"] = new
    reader = intent("it", applied("a", manifest("v1", "Namespace", new), role))
    space = {"name": new, "group": "g"}
    onboarding = intent("it", {"id": "a", "outcome": "namespace.onboarded", "inputs": space})

    def reach(items, namespace=None):
        there = [item for item in items if item["metadata"].get("namespace") == namespace]
        return {right[0] for right in rights(there)}

    for wanted in (reader, onboarding):
        items = least(cli, team, wanted, exits=5)
        assert (reach(items), reach(items, new)) == ({"namespaces"}, set())
    said = cli(team.admin, "grant", "intent", manifest=reader, exits=5)
    assert "create the namespace first" in said

    team.admin.create(manifest("v1", "Namespace", new))
    items = least(cli, team, reader)
    assert (reach(items), reach(items, new)) == ({"namespaces"}, {"roles", "secrets"})
    unseen = cli(team.viewer, "grant", "intent", "-o", "json", manifest=reader, exits=5)
    assert unseen["items"] == items


def printed(cli, team, *arguments):
    return list(yaml.safe_load_all(cli(None, "grant", *arguments, "-n", team.namespace)))


def test_an_agent_and_an_approver_need_each_object_that_is_printed(cli, team):
    bot, ann = team.service_account("bot"), team.admin.as_user("ann", ["release-managers"])
    agent = printed(cli, team, "agent", "bot", "--service-account", "deployer")
    goal, spec = applied("a", config_map("a")), {"reservedDecisions": [decision("go", "a")]}
    for number, lacking in enumerate(agent):
        install(team, [item for item in agent if item is not lacking])
        team.admin.delete(lacking["kind"], lacking["metadata"]["name"]) if number else None
        eventually(
            lambda: (
                not (
                    bot.can("use", "serviceaccounts", "", "deployer")
                    and bot.can("create", "intents", GROUP)
                )
            )
        )
        with refused():
            submit(team, goal, by=bot, **spec)
    install(team, agent)
    run = eventually(lambda: submit(team, goal, by=bot, **spec))
    assert not bot.can("create", "configmaps")
    assert not bot.can("use", "serviceaccounts", name="agent")

    ask = run.asks("go")
    install(team, printed(cli, team, "approver", "--user", "ann", "--intent", "other"))
    with refused("approve"):
        ann.create(approval("it", "go", ask["digest"]))
    install(team, printed(cli, team, "approver", "--user", "ann", "--intent", "it"))
    assert "The change" in cli(ann, "approve", "it", "--decision", "go", "--digest", ask["digest"])
    install(team, printed(cli, team, "approver", "--group", "corp/night shift"))
    run.vote(
        run.asks("intentctl-default/agent-write"), team.admin.as_user("bo", ["corp/night shift"])
    )
    run.reaches("Succeeded")


def test_an_earlier_grant_is_removed_by_the_label_of_a_narrower_one(cli, team):
    def selector(items):
        (label,) = {label for item in items for label in item["metadata"]["labels"].items()}
        return "=".join(label)

    kinds = "roles,rolebindings,clusterroles,clusterrolebindings"
    wide, other = (printed(cli, team, "approver", "--user", f"{who}@corp") for who in ("ann", "bo"))
    narrow = printed(cli, team, "approver", "--user", "ann@corp", "--intent", "one")
    home = applied("a", config_map("a"))
    away = applied("b", manifest("v1", "Namespace", f"{team.namespace}-b"))
    before, after = (least(cli, team, intent("it", *goals)) for goals in ([home, away], [home]))
    assert selector(after) == f"intentctl.dev/grant=intent.{team.namespace}.it"
    for item in (*wide, *other, *before):
        team.admin.apply(item)
    for items in (narrow, after):
        team.admin.kubectl("delete", kinds, "-A", "--namespace=", "-l", selector(items))
    left = [
        i for i in (*wide, *other, *before) if team.admin.find(i["kind"], i["metadata"]["name"])
    ]
    assert left == other


def test_a_grant_that_would_defeat_the_gate_is_refused(cli):
    own = "agent", "bot", "--service-account", "bot", "-n", "shop"
    assert "no gate" in cli(None, "grant", *own, exits=1)
    robots = "approver", "--group", "system:serviceaccounts", "-n", "shop"
    assert "cannot approve" in cli(None, "grant", *robots, exits=1)
    assert "--user or --group" in cli(None, "grant", "approver", "-n", "shop", exits=2)
