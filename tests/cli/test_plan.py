"""intentctl plan."""

import re

import pytest
from markdown_it import MarkdownIt

from intentctl.api.names import GROUP
from intentctl.api.status import Problem, Reason
from intentctl.cli.exits import Status
from intentctl.cli.views.comment import comment
from intentctl.client.forecasts import Forecast
from intentctl.compiler.certificate import certify
from intentctl.compiler.graph import Graph
from tests.support import applied, config_map, intent, manifest
from tests.support.runs import data, decision, submit


def actions(plan):
    return [action["shown"]["title"] for task in plan["tasks"] for action in task["actions"]]


def statuses(plan):
    return {task["id"]: task["status"] for task in plan["tasks"]}


def pruning(*objects):
    return applied("all") | {"inputs": {"objects": [*objects], "prune": True}}


def test_the_certificate_is_the_controllers_and_nothing_is_stored(cli, team):
    team.admin.create(config_map("web", version="1"))
    patch = applied("live", config_map("web", version="2")) | {"outcome": "objects.patched"}
    goals = applied("first", config_map("new")), patch | {"dependsOn": ["first"]}
    spec = {"reservedDecisions": [decision("go", "first")]}
    plan = cli(team.admin, "plan", "-o", "json", manifest=intent("it", *goals, **spec))
    said = cli(team.admin, "plan", manifest=intent("it", *goals, **spec))
    assert 'data.version:\n    - "1"\n    + "2"' in said
    assert "go  1 approval from group release-managers" in said
    assert (plan["unchecked"], plan["allDecisionsKnown"]) == ([], True)
    assert (team.admin.list("Intent"), data(team, "new")) == ([], None)
    assert data(team, "web") == {"version": "1"}

    submit(team, *goals, **spec).asks()
    assert plan["certificate"] == team.admin.get("CapabilityPlan", "it")["spec"]["certificate"]


def test_an_author_gets_a_plan_as_written_and_is_not_told_that_no_decision_is_needed(cli, team):
    wanted = intent("it", applied("web", config_map("web", version="2")))
    assert "No decision needed" in cli(team.admin, "plan", manifest=wanted)
    said = cli(team.author, "plan", manifest=wanted)
    assert "No decision needed" not in said
    for part in ('+   version: "2"', "IntentPolicies", "the rights of service account deployer"):
        assert part in said
    assert "Certificate: InsufficientEvidence" in said


def test_unseen_policies_alone_withhold_the_all_clear(cli, team):
    team.grant(team.author, ["get", "patch", "create"], ["configmaps", "namespaces"])
    said = cli(team.author, "plan", manifest=intent("it", applied("web", config_map("web"))))
    assert "IntentPolicies" in said
    assert "present state" not in said
    assert "No decision needed" not in said


def test_the_caller_counts_as_an_author(cli, team):
    for who in (team.agent, team.viewer):
        team.grant(who, ["list"], ["intentpolicies"], [GROUP], cluster=True)
    wanted = intent("it", applied("web", config_map("web")))
    assert "intentctl-default/agent-write" in cli(team.agent, "plan", manifest=wanted)
    assert "agent-write" not in cli(team.viewer, "plan", manifest=wanted)


def test_a_reader_who_may_not_dry_run_sees_changed_and_removed_fields(cli, team):
    submit(team, applied("web", config_map("web", a="1", b="1", c="1"))).reaches("Succeeded")
    team.grant(team.author, ["get"], ["configmaps"])
    edited = intent("it", applied("web", config_map("web", a="2", c="1")))
    plan = cli(team.author, "plan", "-o", "json", manifest=edited)
    assert plan["tasks"][0]["actions"][0]["shown"]["changes"] == [
        {"path": "data.a", "before": "1", "after": "2"},
        {"path": "data.b", "before": "1", "after": None},
    ]
    assert any("no right to dry-run" in line for line in plan["unchecked"])


@pytest.mark.parametrize("who", ["admin", "author"])
def test_finished_tasks_carry_over_and_dropped_objects_are_pruned(cli, team, who):
    value = {"id": "value", "outcome": "value.computed", "inputs": {"v": "1"}}
    reader = applied("reader", config_map("reader", v="${{ goals.value.outputs.v }}"))
    submit(team, value, reader, pruning(config_map("a"), config_map("b"))).reaches("Succeeded")
    edited = intent("it", value, reader, pruning(config_map("a")))
    plan = cli(getattr(team, who), "plan", "-o", "json", manifest=edited)
    assert statuses(plan)["value"] == statuses(plan)["reader"] == "CarriedOver"
    assert actions(plan)[-1] == f"delete ConfigMap {team.namespace}/b"
    assert data(team, "b") == {}


def test_an_author_learns_that_the_intent_breaks_its_own_non_goal(cli, team):
    doomed = applied("drop", config_map("web")) | {"outcome": "objects.deleted"}
    guard = {"id": "keep", "match": "action.verb == 'delete'"}
    said = cli(team.author, "plan", manifest=intent("it", doomed, nonGoals=[guard]), exits=3)
    assert "NonGoalViolated: goal drop: delete ConfigMap" in said


def test_a_policy_refuses_a_plan(cli, team, enact):
    guard = {"id": "small", "rule": "size(action.object.data) < 2"}
    name = enact(constraints=[guard])
    wanted = intent("it", applied("web", config_map("web", a="1", b="2")))
    assert f"{name}/small" in cli(team.admin, "plan", manifest=wanted, exits=3)


@pytest.mark.parametrize("by", ["impersonation", "review"])
def test_a_missing_right_is_named_beside_the_diff(cli, team, by):
    reviews = ["localsubjectaccessreviews"], ["authorization.k8s.io"]
    team.grant(team.author, ["create"], *reviews)
    role = manifest("rbac.authorization.k8s.io/v1", "Role", "extra")
    who = team.admin if by == "impersonation" else team.author
    said = cli(who, "plan", manifest=intent("it", applied("role", role)), exits=3)
    assert "+ kind: Role" in said
    assert '"resources":["roles"],"verbs":["create","delete","get","patch"]' in said


@pytest.mark.parametrize(
    ("goal", "account", "said"),
    [
        (applied("a", dependsOn=["a"]), "deployer", "cycle: a -> a"),
        (applied("a", manifest("v1", "ConfigMop", "a")), "deployer", "did you mean 'ConfigMap'"),
        (applied("a", config_map("a") | {"dta": {}}), "deployer", "dta"),
        (applied("a"), "absent", "service account absent does not exist"),
    ],
)
def test_an_illegal_plan_names_its_fault(cli, team, goal, account, said):
    wanted = intent("it", goal, authorization={"serviceAccountName": account})
    assert said in cli(team.admin, "plan", manifest=wanted, exits=3)


def test_an_author_without_use_on_the_account_is_told(cli, team):
    wanted = intent("it", applied("a"), authorization={"serviceAccountName": "agent"})
    assert "may not use the service account" in cli(team.author, "plan", manifest=wanted, exits=3)


def test_a_pipeline_can_tell_each_outcome_by_its_exit_status(cli, team):
    free = intent("it", applied("web", config_map("web")))
    gated = intent("it", *free["spec"]["goals"], reservedDecisions=[decision("go", "web")])
    illegal = intent("it", applied("a", dependsOn=["a"]))
    for who, wanted, plain, detailed, headline in (
        (team.admin, free, 0, 0, "ready"),
        (team.admin, gated, 0, 4, "waits for a person"),
        (team.author, free, 0, 5, "not fully checked"),
        (team.admin, illegal, 3, 3, "illegal"),
    ):
        cli(who, "plan", manifest=wanted, exits=plain)
        flags = "--detailed-exit-code", "-o", "markdown"
        said = cli(who, "plan", *flags, manifest=wanted, exits=detailed)
        assert said.startswith(f"### Intent plan: {headline}")
    cli(None, "plan", "--detailed-exit-code", manifest=free, exits=1)


def outside_code(comment):
    return "".join(t.content for t in MarkdownIt().parse(comment) if t.type != "fence")


def test_users_text_stays_inside_the_code_of_a_comment(cli, team):
    text = "```\n</details>@octocat\r\n/approve\u2028~~~\n<img src=x> ![](x) #1"
    keyed = manifest("v1", "ConfigMap", "web", data={"a": text, "b": "```"})
    gate = decision("go", "web") | {"question": text}
    questions = [{"id": "q", "question": "```", "default": text, "assume": True}]
    wanted = intent("it", applied("web", keyed), reservedDecisions=[gate])
    legal = cli(team.admin, "plan", "-o", "markdown", manifest=wanted)
    assert "\n+ kind: ConfigMap\n" in legal
    assert "**1 create.**" in legal
    broken = intent(text, applied("web") | {text: 1}, openQuestions=questions)
    for said in legal, cli(team.admin, "plan", "-o", "markdown", manifest=broken, exits=3):
        assert "@octocat" in said
        assert not re.search("octocat|img|approve|`", outside_code(said))
        assert not re.search(r"^\s*/approve", said, re.M)


def test_a_line_of_backticks_does_not_close_a_block():
    problem = Problem(Reason.INVALID_SPEC, "@octocat")
    certificate = certify("sha256:" + "0" * 64, Graph(), {}, problem, compensates=False)
    forecast = Forecast("it", "shop", "", certificate, problem, notes=["````"])
    assert "octocat" not in outside_code(comment(forecast, Status.FAULT))


def test_a_long_comment_fits_says_what_was_cut_and_hides_no_deletion(cli, team):
    team.admin.create(config_map("doomed"))
    doomed = applied("drop", config_map("doomed")) | {"outcome": "objects.deleted"}
    long = config_map("long", text="界 line\n" * 9000, wide="w" * 5000)
    wanted = intent("it", applied("web", long, config_map("small", a="1")), doomed)
    said = cli(team.admin, "plan", "-o", "markdown", manifest=wanted)
    assert 50_000 < len(said.encode()) <= 60_000
    cut = int(re.search(r"Cut to fit a comment:\*\* (\d+) lines, the end of 1 long", said)[1])
    assert cut + said.count("界 line") == 9000 + 5  # the fields after the text
    assert f"… cut: {cut} more lines" in said
    assert '+   a: "1"' in said
    assert f"! delete ConfigMap {team.namespace}/doomed" in said

    many = applied("web", *(config_map(f"{'n' * 240}{n}") for n in range(220)))
    said = cli(team.author, "plan", "-o", "markdown", manifest=intent("it", many, doomed))
    assert len(said.encode()) <= 60_000
    cut = int(re.search(r"Cut to fit a comment:\*\* (\d+) actions", said)[1])
    assert cut + said.count("\n! create") == 220
    assert f"! delete ConfigMap {team.namespace}/doomed" in said
