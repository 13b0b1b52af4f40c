"""The six queries and the task graph, asked with a caller's own rights."""

import base64
import json

import pytest

from intentctl.api.names import GROUP, HOLDS_LABEL
from intentctl.client.errors import ClientError
from intentctl.client.knowledge import (
    get_boundary,
    get_evidence,
    get_findings,
    impact,
    query_subgraph,
    semantic_diff,
    task_graph,
)
from tests.support import applied, config_map, eventually, intent, manifest
from tests.support.queries import ask
from tests.support.recipes import recipe
from tests.support.runs import decision, submit

KEEP = {"id": "keep", "description": "Delete nothing", "match": "action.verb == 'delete'"}
GUARDS = {"reservedDecisions": [decision("go", "live")], "nonGoals": [KEEP]}


def goals(version="1"):
    live = applied("live", config_map("live", v=version), dependsOn=["preview"])
    return applied("preview", config_map("preview", v=version)), live | {"success": ["1 < 2"]}


def edges(graph):
    return {(edge.source, edge.relation, edge.target) for edge in graph.edges}


def test_a_gated_release_is_explained_before_and_after_its_vote(team):
    run = submit(team, *goals(), **GUARDS)
    pending, live = run.asks(), f"object:ConfigMap/{team.namespace}/live"
    run.ignores(run.vote(pending | {"digest": "sha256:" + "0" * 64}))

    tasks = ask(team.viewer, task_graph, "it").tasks
    assert [(t.id, t.state, t.needs, t.decisions) for t in tasks] == [
        ("preview", "Done", [], []),
        ("live", "AwaitingApproval", ["preview"], ["go"]),
    ]
    waiting = ask(team.viewer, get_evidence, "task:it/live")
    assert (waiting.why, waiting.pending[0].digest) == ("reserved by go", pending["digest"])
    found = ask(team.viewer, get_findings).findings
    assert [finding.code for finding in found] == ["AwaitingApproval", "VoteIgnored"]
    assert "group release-managers" in found[0].message
    near = ask(team.viewer, query_subgraph, "decision:it/go", depth=1, kinds=["action", "task"])
    assert [node.state for node in near.nodes] == ["Pending", "AwaitingApproval", "Reserved"]

    vote = run.vote(pending)["metadata"]["name"]
    run.reaches("Succeeded")
    eventually(lambda: ask(team.viewer, get_evidence, "run:it/1").certificate)
    done = ask(team.viewer, get_evidence, "goal:it/live")
    assert [v["user"] for v in done.votes] == ["release-manager"]
    assert done.validations[0].checks == ["1 < 2"]
    assert done.outputs["live"]["objects"][0]["data"] == {"v": "1"}
    assert (done.certificate["outcome"], done.history.verifies) == ("Succeeded", True)
    whole = ask(team.viewer, query_subgraph, "it", depth=4)
    assert edges(whole) >= {
        ("task:it/live", "needs", "task:it/preview"),
        ("decision:it/go", "reserves", "goal:it/live"),
        (f"vote:it/{vote}", "votesOn", "decision:it/go"),
        ("rule:it/non-goal/keep", "guards", "intent:it"),
        ("intent:it", "keeps", live),
        ("intent:it", "has", "run:it/1"),
    }
    for node in {node.kind: node for node in whole.nodes}.values():
        assert ask(team.viewer, query_subgraph, node.id, depth=0).nodes[0].id == node.id
    few = ask(team.viewer, query_subgraph, "it", depth=4, limit=3)
    assert (few.nodes, few.cut) == (whole.nodes[:3], {"nodes": len(whole.nodes) - 3})
    assert ask(team.viewer, get_findings, "it").findings == []

    run.desire("Revoked")
    run.approve_until("Revoked")
    assert ask(team.viewer, get_evidence, "goal:it/live").state == "Undone"
    team.author.delete("Intent", "it")
    assert ask(team.viewer, get_evidence, "decision:it/go").state == "Approved"


def test_a_history_that_lacks_a_record_does_not_verify(team):
    for version in "123":
        submit(team, *goals(version)).reaches("Succeeded", run=int(version))
    eventually(lambda: ask(team.viewer, get_evidence, "it").certificate)
    submit(team, *goals("4")).reaches("Succeeded", run=4)
    records = team.admin.list("Record", labelSelector=f"{HOLDS_LABEL}=ledger")
    second = sorted(records, key=lambda record: record["spec"]["first"])[1]
    team.admin.as_controller().delete("Record", second["metadata"]["name"])

    assert ask(team.viewer, get_evidence, "it").history.verifies is False
    found = ask(team.viewer, get_findings, "it", severity="error").findings
    assert [finding.code for finding in found] == ["HistoryMissing"]


def test_findings_put_errors_first_and_say_what_to_do(team):
    submit(team, *goals(), name="a-gated", **GUARDS).asks()
    elsewhere = config_map("c") | {"metadata": {"name": "c", "namespace": "default"}}
    submit(team, applied("a", elsewhere), name="denied").reaches("Blocked")
    failing = applied("a", config_map("f"), success=["false"], timeout="1ms")
    submit(team, failing, name="failed").reaches("Failed")

    answer = ask(team.viewer, get_findings, limit=2)
    assert (answer.counts, answer.cut) == ({"error": 2, "warning": 1}, {"findings": 1})
    denied, failed = answer.findings
    assert (denied.node, denied.code) == ("intent:denied", "PermissionDenied")
    assert "grant" in denied.advice
    assert f"intentctl retry failed -n {team.namespace}" in failed.advice


def test_impact_finds_users_through_recipes_and_what_cannot_be_undone(team, tools):
    tickets = tools.offer("tickets", tools.operator(), effects=["tickets:write"])
    team.admin.create(recipe("noted", applied("note", config_map("preview", note="1")), name="r"))
    eventually(lambda: team.viewer.list("Recipe"))
    submit(team, {"id": "n", "outcome": "noted"}, name="cooked").reaches("Succeeded")
    ticket = tools.goal("ticket", dependsOn=["preview"])
    run = submit(team, goals()[0], ticket, applied("last", config_map("z"), dependsOn=["ticket"]))
    run.asks()
    assert "once approved" in ask(team.viewer, impact, "goal:it/ticket").irreversible[0]
    run.approve_until("Succeeded")
    reader = {"id": "r", "outcome": "objects.observed", "inputs": goals()[0]["inputs"]}
    submit(team, reader, name="reader").reaches("Succeeded")

    def users(node):
        return [(one.node, one.relation) for one in ask(team.viewer, impact, node).dependents]

    sharing = [("intent:cooked", "keeps"), ("intent:it", "keeps"), ("intent:reader", "touches")]
    assert users(f"object:configmap/{team.namespace}/preview") == sharing
    assert users("object:ConfigMap/elsewhere/preview") == []
    assert users(f"capability:{tickets}") == [("intent:it", "uses")]
    assert users(f"recipe:{team.namespace}/r") == [("intent:cooked", "uses")]
    later = [("task:it/ticket", "needs"), ("task:it/last", "needs")]
    assert users("goal:it/preview") == [sharing[0], sharing[2], *later]
    revoking = ask(team.viewer, impact, "it")
    assert revoking.undoable == [f"create ConfigMap {team.namespace}/z"]
    assert [line.partition(": ")[2] for line in revoking.irreversible] == [
        "it cannot be undone",
        "it came before goal ticket, which cannot be undone",
    ]
    submit(team, goals()[0], ticket, nonGoals=[KEEP]).reaches("Succeeded", run=2)
    assert users(f"capability:{tickets}") == [("intent:it", "uses")]
    assert ask(team.viewer, task_graph, "it").tasks[1].capability == tickets
    assert "Capabilities of it" in ask(team.viewer, impact, "capability:other").unread[0]
    cooked = ask(team.viewer, query_subgraph, "cooked")
    assert ("task:cooked/n", "uses", f"recipe:{team.namespace}/r") in edges(cooked)


def test_a_diff_names_loosened_guards_and_new_rights_and_stores_nothing(team):
    run = submit(team, *goals(), nonGoals=[KEEP])
    run.reaches("Succeeded")
    more = (*goals(), applied("account", manifest("v1", "ServiceAccount", "new")))

    proposed = ask(team.author, semantic_diff, "it", intent("it", *more))
    assert run.status["run"] == 1
    submit(team, *more).reaches("Succeeded", run=2)
    for answer in proposed, ask(team.viewer, semantic_diff, "it"):
        assert answer.loosened == ["non-goal keep is removed"]
        assert [(c.item, c.verb) for c in answer.changes] == [
            ("account", "added"),
            ("keep", "removed"),
        ]
        assert f"create serviceaccounts in {team.namespace}" in answer.new_permissions
        assert (answer.stakes_before.writes, answer.stakes_after.writes) == (2, 1)
    assert ask(team.viewer, semantic_diff, "it", from_run=2, to_run=1).loosened == []


def test_a_boundary_holds_the_policies_and_rights_that_the_caller_can_see(team, enact):
    policy = enact(nonGoals=[KEEP], budget={"cost": 5})
    other = enact(namespaceSelector={"matchLabels": {"no": "such"}}, nonGoals=[KEEP])
    submit(team, *goals(), risk={"ceiling": "Low"}, **GUARDS).asks()

    seen = ask(team.admin, get_boundary, "it")
    own = "rule:it/non-goal/keep"
    assert [guard.node for guard in seen.non_goals] == [f"policy:{policy}/non-goal/keep", own]
    assert [guard.terms for guard in seen.limits] == [{"cost": 5}, {"ceiling": "Low"}]
    assert f"create configmaps in {team.namespace}" in seen.needs
    assert (seen.rights[0][:6], seen.unread) == ("* on *", [])
    assert ask(team.admin, get_boundary, service_account="deployer").rights == seen.rights
    guarded = ask(team.admin, query_subgraph, seen.non_goals[0].node, depth=1)
    assert (seen.non_goals[0].node, "guards", "intent:it") in edges(guarded)

    blind = ask(team.author, get_boundary, "it")
    assert (blind.rights, [guard.node for guard in blind.non_goals]) == (None, [own])
    assert ["impersonate" in blind.unread[0], "IntentPolicies" in blind.unread[1]] == [True, True]
    assert any("named deployer" in right for right in ask(team.author, get_boundary).rights)
    team.grant(team.author, ["list"], ["intentpolicies"], [GROUP], cluster=True)
    assert any(other in line for line in ask(team.author, get_boundary, "it").unread)


def test_what_the_caller_may_not_read_is_named_and_not_taken_as_empty(team):
    submit(team, *goals()).reaches("Succeeded")
    narrow = team.admin.as_user("narrow")
    team.grant(narrow, ["get"], ["intents"], [GROUP])

    assert {task.state for task in ask(narrow, task_graph, "it").tasks} == {"Unknown"}
    evidence = ask(narrow, get_evidence, "it")
    assert evidence.history is None
    assert "the history of Intent it: no right to read" in evidence.unread
    assert "no right to read" in ask(narrow, get_evidence, "run:it/1").unread[0]
    answer = ask(narrow, impact, "it")
    assert (answer.undoable, answer.irreversible) == (None, None)
    assert any("the other Intents" in line for line in answer.unread)
    with pytest.raises(ClientError, match='cannot list resource "intents"'):
        ask(narrow, get_findings)


def test_no_answer_holds_a_secrets_value(team):
    value = "correct-horse"
    team.admin.create(manifest("v1", "Secret", "key", stringData={"k": value}))
    named = manifest("v1", "Secret", "key")
    read = {"id": "read", "outcome": "objects.observed", "inputs": {"objects": [named]}}
    submit(team, read).reaches("Succeeded")
    inline = intent("it", read, applied("write", named | {"stringData": {"k": value}}))
    masked = named | {"kind": "${{ 'Secret' }}", "stringData": {"k": value}}

    answers = [
        ask(team.admin, get_evidence, "task:it/read"),
        ask(team.admin, query_subgraph, "it", depth=6),
        ask(team.admin, impact, f"object:Secret/{team.namespace}/key"),
        ask(team.admin, semantic_diff, "it", inline),
        ask(team.admin, semantic_diff, "it", intent("it", read, applied("write", masked))),
    ]
    assert answers[0].outputs
    assert answers[3].problem
    text = json.dumps([answer.dump() for answer in answers])
    assert value not in text
    assert base64.b64encode(value.encode()).decode() not in text


def test_bad_questions_are_refused_with_the_cause(team):
    submit(team, *goals()).reaches("Succeeded")
    for cause, query, *arguments in [
        ("no Intent other", query_subgraph, "other"),
        ("no Intent other", get_evidence, "other"),
        ("did you mean 'task:it/live'", query_subgraph, "task:it/liv"),
        ("did you mean 'goal:it/live'", impact, "goal:it/liv"),
        ("no node 'run:it/7'", get_evidence, "run:it/7"),
        ("write run:INTENT/NUMBER", get_evidence, "run:it/last"),
        ("did you mean 'task'", query_subgraph, "it", 1, ["tasks"]),
        ("depth is 7", query_subgraph, "it", 7),
        ("limit is 0", impact, "it", 0),
        ("takes no vote", impact, "vote:it/x"),
        ("severity is 'bad'", get_findings, None, "bad"),
        ("no revision before", semantic_diff, "it"),
        ("name is 'other'", semantic_diff, "it", intent("other", *goals())),
        ("not valid.*goals", semantic_diff, "it", intent("it")),
        ("must be an Intent", semantic_diff, "it", config_map("it")),
        ("cannot name a service account", get_boundary, None, "../x"),
        ("no service account nobody", get_boundary, None, "nobody"),
    ]:
        with pytest.raises(ClientError, match=cause):
            ask(team.admin, query, *arguments)


def test_a_goal_answers_for_its_for_each_children(team):
    each = applied("m", config_map("${{ item }}"), forEach={"items": "['a', 'b']"})
    submit(team, each, applied("other", config_map("other"))).reaches("Succeeded")
    found, home = ask(team.viewer, impact, "goal:it/m"), team.namespace
    assert found.objects == [f"object:ConfigMap/{home}/{name}" for name in "ab"]
    assert sorted(found.undoable) == [f"create ConfigMap {home}/{name}" for name in "ab"]
    evidence = ask(team.viewer, get_evidence, "goal:it/m")
    assert {entry.task for entry in evidence.entries} >= {"m[a]", "m[b]"}
