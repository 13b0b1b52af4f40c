"""examples/gitops. Server-side apply stands in for the controllers of Argo CD and Flux."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lupa.lua51 import LuaRuntime

from intentctl.api import names
from intentctl.api.status import Phase
from intentctl.client import dialect
from intentctl.dev import binaries
from tests.support import Api, Team, applied, authored, config_map, eventually, manifest, refused
from tests.support.bundles import bundle_of, from_bundle
from tests.support.checkout import ROOT
from tests.support.keys import Key
from tests.support.operators import completed, undone_by
from tests.support.runs import Run, data, decision, settle, submit

GITOPS = ROOT / "examples/gitops"
ARGO = names.account_user("argocd", "argocd-application-controller")
RUNNING = {"status": "running"}


def load(path, team=None):
    """The documents of an example, moved to the team's namespace."""
    text = (GITOPS / path).read_text()
    if team:
        for namespace in ("shop", "argocd"):
            text = text.replace(f"namespace: {namespace}", f"namespace: {team.namespace}")
    return [document for _, document in dialect.load(text, path)]


def health(intent):
    """Runs the check in Lua 5.1, with only the libraries that Argo CD opens."""
    [patch] = load("argocd/argocd-cm.yaml")
    script = patch["data"][f"resource.customizations.health.{names.GROUP}_Intent"]
    lua = LuaRuntime()
    lua.execute("debug.setmetatable('', nil); string, math, io, os, coroutine, debug = nil")
    lua.globals().obj = lua.table_from(intent, recursive=True)
    return dict(lua.execute(script))


def test_argo_cds_health_check_reads_every_phase(team, tools):
    seen = {}

    def capture(run, phase):
        run.reaches(phase)
        seen[phase] = team.admin.get("Intent", run.name)
        assert seen[phase]["status"]["phase"] == phase

    gate = [decision("go", "a")]
    rejected = submit(team, applied("a", config_map("a")), name="no", reservedDecisions=gate)
    capture(rejected, "AwaitingApproval")
    rejected.vote(verdict="Reject", comment='100% "not" today')
    capture(rejected, "Failed")
    capture(submit(team, applied("b", config_map("b")), name="done"), "Succeeded")
    capture(submit(team, applied("c"), name="paused", desiredState="Paused"), "Paused")
    capture(submit(team, {"id": "d", "outcome": "no.such"}, name="blocked"), "Blocked")
    asked = [{"id": "size", "question": "How many?", "blocks": ["e"]}]
    capture(submit(team, applied("e"), name="asks", openQuestions=asked), "NeedsClarification")

    desk, undo = tools.operator(lambda _: RUNNING), tools.operator(lambda _: RUNNING)
    tools.offer("desk", desk, **undone_by(undo))
    slow = submit(team, tools.goal("f"), name="slow")
    eventually(lambda: desk.calls)
    capture(slow, "Running")
    slow.desire("Revoked")
    capture(slow, "Pending")
    desk.finish(completed())
    slow.vote()
    eventually(lambda: undo.calls)
    capture(slow, "Compensating")
    undo.finish(completed())
    capture(slow, "Revoked")

    assert seen.keys() == set(Phase)
    assert {phase: health(intent)["status"] for phase, intent in seen.items()} == {
        "Succeeded": "Healthy",
        **dict.fromkeys(("Pending", "Running", "Compensating"), "Progressing"),
        **dict.fromkeys(("AwaitingApproval", "NeedsClarification", "Paused"), "Suspended"),
        **dict.fromkeys(("Blocked", "Failed", "Revoked"), "Degraded"),
    }
    assert "run: intentctl approve no -n" in health(seen["AwaitingApproval"])["message"]
    assert '100% "not" today' in health(seen["Failed"])["message"]

    # The server's answer to a write comes before the controller has read it.
    edit = {"spec": {"lifecycle": "Once"}}
    stale = [team.author.patch("Intent", name, edit) for name in ("done", "no")]
    assert [intent["status"]["phase"] for intent in stale] == ["Succeeded", "Failed"]
    new = team.author.create(*load("intents/banner.yaml", team))
    bare = {key: part for key, part in new.items() if key != "status"}
    assert {health(intent)["status"] for intent in (*stale, new, bare)} == {"Progressing"}


class Tool:
    """Applies as Argo CD and Flux do: on the server, by force, with a tracking label."""

    def __init__(self, manager, for_intents, for_approvals):
        self.manager = manager
        self.accounts = {"Intent": for_intents, "Approval": for_approvals}

    def sync(self, document):
        labelled = document | {"metadata": document["metadata"] | {"labels": {"tracked": "yes"}}}
        return self.accounts[document["kind"]].apply(labelled, self.manager, force="true")


def argo_cd(team):
    account = team.admin.as_user(ARGO)
    team.grant(account, ["*"], ["*"], groups=["*"])  # as in Argo CD's own manifests
    return Tool("argocd-controller", account, account)


def flux(team):
    for document in load("flux/accounts.yaml", team):
        team.admin.create(document)
    intents, approvals = (
        team.admin.as_user(names.account_user(team.namespace, sync["spec"]["serviceAccountName"]))
        for sync in load("flux/sync.yaml")[1:]
    )
    eventually(lambda: approvals.can("create", "approvals", names.GROUP))
    assert not intents.can("create", "configmaps")
    assert not approvals.can("create", "intents", names.GROUP)
    return Tool("kustomize-controller", intents, approvals)


def authors(intent):
    return intent["metadata"]["annotations"][names.AUTHORS]


@pytest.mark.parametrize(
    ("install", "decisions"),
    [(argo_cd, {"go-live"}), (flux, {"go-live", "intentctl-default/agent-write"})],
    ids=["argo-cd", "flux"],
)
def test_an_intent_from_git_waits_for_a_vote_from_git(team, enact, tmp_path, install, decisions):
    tool, key, votes = install(team), Key(tmp_path), {}
    enact(approvers=[key.listed()])
    [intent] = load("intents/banner.yaml", team)
    assert authors(tool.sync(intent)) == tool.accounts["Intent"].user
    run = Run(team, "sale-banner")
    run.asks()
    assert data(team, "sale-banner") is None

    def deliver():
        for ask in run.status.get("pendingDecisions", ()):
            if ask["digest"] not in votes:
                votes[ask["digest"]] = key.approval(team.namespace, ask, intent=run.name)
                tool.sync(votes[ask["digest"]])
        return run.status.get("phase") == "Succeeded"

    eventually(deliver)
    assert {vote["spec"]["decision"] for vote in votes.values()} == decisions
    assert data(team, "sale-banner") == {"text": "Free shipping"}

    settle(team)
    for document in (intent, [*votes.values()][-1]):
        before = team.admin.get(document["kind"], document["metadata"]["name"])
        assert tool.sync(document) == before, "a sync that changes nothing writes nothing"
    for kind in ("ConfigMap", "TaskGraph", "CapabilityPlan", "Record"):
        assert team.admin.list(kind, labelSelector="tracked") == [], "the tool would prune these"


def test_self_heal_keeps_a_persons_pause_and_retry_but_not_their_edit(team):
    tool, run = argo_cd(team), Run(team, "sale-banner")
    [intent] = load("intents/banner.yaml", team)
    tool.sync(intent)
    run.retry()
    run.desire("Paused")
    healed = tool.sync(intent)
    assert healed["spec"]["desiredState"] == "Paused"
    assert names.RETRY in healed["metadata"]["annotations"]
    assert authors(healed) == f"{ARGO},author"

    team.author.patch("Intent", run.name, {"spec": {"source": {"utterance": "By hand"}}})
    healed = tool.sync(intent)
    assert healed["spec"]["source"] == intent["spec"]["source"]
    assert authors(healed) == f"author,{ARGO}"

    stated = intent | {"spec": intent["spec"] | {"desiredState": "Active"}}
    assert tool.sync(stated)["spec"]["desiredState"] == "Active"


def test_without_mutating_policies_git_must_name_the_authors(old_api):
    team = Team(old_api)
    account = argo_cd(team).accounts["Intent"]
    [intent] = load("intents/banner.yaml", team)

    def sync(document):
        return account.apply(document, "argocd-controller", force="true")

    with refused(f'intentctl.dev/authors: "{ARGO}"'):
        sync(intent)
    for _ in range(2):
        assert sync(authored(intent, ARGO))["metadata"]["generation"] == 1

    retry = {names.RETRY: "1", names.AUTHORS: f"{ARGO},author"}
    team.author.patch("Intent", "sale-banner", {"metadata": {"annotations": retry}})
    with refused(f'intentctl.dev/authors: "{ARGO},author"'):
        sync(authored(intent, ARGO))
    sync(authored(intent, ARGO, "author"))


@pytest.fixture
def helm(team):
    """Starts Helm on the example chart, and does not wait for it."""
    started = []

    def start(verb, *options):
        stack = team.admin.stack
        command = [stack.helm, verb, "banner", GITOPS / "chart", "-n", team.namespace, *options]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(subprocess.Popen(command, env=stack.environment(), **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def at_the_gate(team, process, other_than=None):
    run = Run(team, "banner")
    ask = run.asks(other_than=other_than)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    return run, ask


def test_helm_wait_holds_at_the_gate_and_passes_after_the_vote(team, helm):
    text = "${{ 1 + 1 }} for one"
    installing = helm("install", "--wait", "--timeout=10m", "--set-literal", f"text={text}")
    run, first = at_the_gate(team, installing)
    assert data(team, "banner") is None
    run.vote(first)
    assert "STATUS: deployed" in installing.communicate(timeout=60)[0]
    assert (installing.returncode, data(team, "banner")) == (0, {"text": text})

    upgrading = helm("upgrade", "--wait", "--timeout=10m", "--set", "text=Sale")
    run.vote(at_the_gate(team, upgrading, other_than=first)[1])
    assert (upgrading.wait(60), data(team, "banner")) == (0, {"text": "Sale"})

    team.admin.helm("uninstall", "banner", "-n", team.namespace)
    settle(team)
    assert data(team, "banner") == {"text": "Sale"}


def test_helm_wait_fails_on_a_rejection_without_waiting_for_its_timeout(team, helm):
    installing = helm("install", "--wait", "--timeout=10m")
    run, ask = at_the_gate(team, installing)
    run.vote(ask, verdict="Reject")
    said = installing.communicate(timeout=30)[0]
    assert (installing.returncode, data(team, "banner")) == (1, None)
    assert "release-manager rejected decision go-live" in said


def test_a_vote_counts_after_helms_timeout_and_a_revocation_outlasts_an_upgrade(team, helm):
    installing = helm("install", "--wait", "--timeout=1s")
    assert "deadline exceeded" in installing.communicate(timeout=60)[0]
    assert installing.returncode == 1
    run = Run(team, "banner")
    run.approve_until("Succeeded")

    run.desire("Revoked")
    run.approve_until("Revoked")
    upgrading = helm("upgrade", "--wait", "--timeout=1s")
    assert "deadline exceeded" in upgrading.communicate(timeout=60)[0]
    assert (upgrading.returncode, data(team, "banner")) == (1, None)


def test_the_autoscaler_example_changes_only_the_bounds(team):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    spec = {"scaleTargetRef": target, "minReplicas": 2, "maxReplicas": 4}
    before = team.admin.create(
        manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", spec=spec)
    )
    team.author.create(*load("owned/autoscaler.yaml", team))
    run = Run(team, "scale-for-sale")
    run.vote(run.asks("capacity"))
    run.reaches("Succeeded")
    after = team.admin.get("HorizontalPodAutoscaler", "web")
    assert after["spec"] == before["spec"] | {"minReplicas": 6, "maxReplicas": 20}


def test_the_promotion_example_waits_until_the_new_commit_is_healthy(team):
    free = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1alpha1", "served": True, "storage": True}
    definition = {
        "group": "argoproj.io",
        "scope": "Namespaced",
        "names": {"kind": "Application", "plural": "applications"},
        "versions": [version | {"schema": {"openAPIV3Schema": free}}],
    }
    kind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
    team.admin.apply(manifest(*kind, "applications.argoproj.io", spec=definition))
    team.grant(team.deployer, ["get", "patch"], ["applications"], ["argoproj.io"], names=["web"])
    source = {"path": "web", "targetRevision": "old"}
    status = {"sync": {"revision": "old", "status": "Synced"}, "health": {"status": "Healthy"}}
    web = manifest("argoproj.io/v1alpha1", "Application", "web", spec={"source": source})
    eventually(lambda: team.admin.create(web | {"status": status}))

    def revision():
        return team.admin.get("Application", "web")["spec"]["source"]["targetRevision"]

    team.author.create(*load("owned/application.yaml", team))
    run = Run(team, "promote-web")
    ask = run.asks("go-live")
    assert revision() == "old"
    run.vote(ask)
    eventually(lambda: revision() != "old")
    settle(team)
    assert run.status["phase"] == "Running"
    team.admin.patch("Application", "web", {"status": {"sync": {"revision": revision()}}})
    run.reaches("Succeeded")


@pytest.mark.slow
def test_the_review_fails_on_a_typo_or_an_illegal_plan_and_still_plans_the_rest(team, tmp_path):
    [good] = load("intents/banner.yaml", team)
    forbidden = {"nonGoals": [{"id": "frozen", "match": "true"}]}
    for name, more in {"a good": {}, "illegal": forbidden, "typo": {"nongoals": []}}.items():
        (tmp_path / name).write_text(json.dumps(good | {"spec": good["spec"] | more}))
    environment = team.admin.stack.environment()
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"

    def review(*files):
        command = [GITOPS / "pull-request/review.sh", "out", *files]
        return subprocess.run(command, cwd=tmp_path, env=environment).returncode

    assert review("typo", "a good") == 3
    assert "nongoals" in (tmp_path / "out/lint.md").read_text()
    assert "go-live" in (tmp_path / "out/plan-a good.md").read_text()
    absent = {"goals": [from_bundle("app", bundle_of(config_map("a"))[0])], "reservedDecisions": []}
    (tmp_path / "awaits").write_text(json.dumps(good | {"spec": good["spec"] | absent}))
    assert (review("awaits"), (tmp_path / "out/lint.md").exists()) == (0, False)
    assert "does not exist" in (tmp_path / "out/plan-awaits.md").read_text()
    assert review("illegal", "a good") == 3
    assert "frozen" in (tmp_path / "out/plan-illegal.md").read_text()
    assert "go-live" in (tmp_path / "out/plan-a good.md").read_text()


def test_the_workflow_reviews_every_kind_of_file_that_holds_an_intent(tmp_path):
    [workflow] = load("pull-request/workflow.yaml")
    select = workflow["jobs"]["review"]["steps"][1]["run"].replace("ci/review.sh", "echo")
    commit = "git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty"
    change = "mkdir intents; touch intents/{a.json,b.yaml,c.yml,d.md}; git add ."
    script = f"git init -q; {commit}; {change}; {commit}; {select}"
    environment = {"PATH": os.environ["PATH"], "RUNNER_TEMP": "tmp"}
    said = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, text=True
    )
    assert said.split()[1:] == ["intents/a.json", "intents/b.yaml", "intents/c.yml"]


def test_approvals_are_synced_apart_from_the_intents():
    *projects, intents, approvals = load("argocd/applications.yaml")
    admitted = {p["metadata"]["name"]: p["spec"]["namespaceResourceWhitelist"] for p in projects}
    for application, kind in ((intents, "Intent"), (approvals, "Approval")):
        assert admitted[application["spec"]["project"]] == [{"group": names.GROUP, "kind": kind}]
        assert (GITOPS / application["spec"]["source"]["path"]).samefile(
            GITOPS / f"{kind}s".lower()
        )
    _, intents, approvals = load("flux/sync.yaml")
    assert (intents["spec"]["path"], approvals["spec"]["path"]) == ("./intents", "./approvals")
    assert "dependsOn" not in approvals["spec"]


@pytest.mark.slow
def test_fluxs_own_crds_and_cli_accept_the_example(new_stack, tmp_path):
    api = Api(new_stack(controller=False))
    program = binaries.cached("flux", "flux>=2.8,<3") / "flux"

    def run(*arguments):
        options = {"env": api.stack.environment(), "text": True}
        text = subprocess.check_output([program, *arguments], **options)
        return [document for _, document in dialect.load(text, "flux")]

    for document in run("install", "--export"):
        if document["kind"] == "CustomResourceDefinition":
            api.create(document)
    api.create(manifest("v1", "Namespace", "shop"))
    for document in load("flux/sync.yaml"):
        eventually(lambda body=document: api.create(body, fieldValidation="Strict"))

    # With variables in use, which is when Flux would trip over an expression.
    sync = load("flux/sync.yaml")[1]
    sync["spec"]["postBuild"] = {"substitute": {"zone": "east"}}
    (tmp_path / "sync.yaml").write_text(json.dumps(sync))
    options = "--dry-run", "-n", "shop", f"--kustomization-file={tmp_path / 'sync.yaml'}"
    shutil.copytree(GITOPS / "intents", tmp_path / "intents")
    [built] = run("build", "kustomization", "intents", f"--path={tmp_path / 'intents'}", *options)
    assert built["spec"] == load("intents/banner.yaml")[0]["spec"]
