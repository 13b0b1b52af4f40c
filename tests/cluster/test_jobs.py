"""Jobs, under the real Job controller and a stand-in node."""

import json

from intentctl.api.names import GROUP
from intentctl.dev.http import Http
from tests.support import applied, config_map, eventually, manifest, refused
from tests.support.agents import kubeconfig
from tests.support.node import READ_SITE, UNPULLABLE, gone, job_goal, may_grant, python
from tests.support.runs import data, submit
from tests.support.team import RBAC
from tests.support.world import all_stored, failing, says, trip, tripwire

UNDONE = {"compensation": python()}
PASSWORD = {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "db", "key": "password"}}}


def one(team, name, inputs, **fields):
    return submit(team, job_goal("a", inputs, **fields), name=name)


def test_a_job_runs_once_restricted_and_with_no_token_and_gives_outputs_and_a_log(team, node, cli):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    team.admin.patch("Namespace", team.namespace, {"metadata": {"labels": labels}})
    script = "print('moved'); give(id=env['INTENTCTL_INVOCATION_ID'], token='TOKEN_FILE' in env)"
    goal = job_goal("move", python(script), success=["!outputs.token"])
    run = submit(team, goal, applied("note", config_map("note", id="${{ goals.move.outputs.id }}")))
    ask = run.asks("intentctl-default/irreversible")
    assert ask["summary"][0].startswith(f"run Job {team.namespace}/inv-*: python:3")
    assert not team.admin.list("Job")
    run.vote(ask)
    run.reaches("Succeeded")
    (pod,) = node.started
    assert data(team, "note") == {"id": pod["metadata"]["ownerReferences"][0]["name"]}
    assert run.evidence("Answered")["log"] == "moved\n"
    gone(team)
    cli(team.author, "verify", "it")


def test_a_failure_runs_the_compensation_and_a_revocation_asks_first(team, node):
    undo = python("(scratch / 'undone').write_text(env['INTENTCTL_INPUTS'])")
    run = submit(team, job_goal("a", python("give(n=1)", compensation=undo)), failing("a"))
    revoked = one(team, "revoked", python(compensation=python("(scratch / 'revoked').touch()")))
    revoked.reaches("Succeeded")
    revoked.desire("Revoked")
    assert revoked.asks()["summary"][0].startswith("run Job")
    assert not (node.folder / "revoked").exists()
    assert not revoked.approve_until("Revoked").get("remains")
    assert (node.folder / "revoked").exists()
    assert not run.reaches("Failed").get("remains")
    assert json.loads((node.folder / "undone").read_text())["outputs"] == {"n": 1}
    gone(team)


def test_a_compensation_that_may_have_had_an_effect_is_not_run_by_a_later_undo(team, node):
    goal = job_goal("a", python(compensation=python("sys.exit(1)")))
    run = submit(team, goal, failing("a"))
    assert "the undo failed" in run.reaches("Failed")["remains"][0]
    submit(team, failing())
    assert "may have had an effect in run 1" in "".join(run.reaches("Failed", run=2)["remains"])
    assert len(node.started) == 2


def test_a_capabilitys_inputs_are_data_and_nothing_is_expanded(team, tools, node):
    words = ["$(INTENTCTL_INPUTS)", "$$(A) $$ $A $"]
    script = "give(inputs=json.loads(env['INTENTCTL_INPUTS']), args=sys.argv[1:], b=env['B'])"
    env = [{"name": "A", "value": "private"}, {"name": "B", "value": "$(A)"}]
    tools.offer("echo", executor={"job": python(script, args=words, env=env)})
    inputs = {"text": "$(A) $$(A) $$$", "image": "other", "command": ["false"]}
    note = applied("note", config_map("note", all="${{ goals.a.outputs.inputs.text }}"))
    checks = [f"outputs.args == {words}", "outputs.b == '$(A)'", "outputs.inputs.image == 'other'"]
    submit(team, tools.goal("a", inputs=inputs, success=checks), note).reaches("Succeeded")
    assert data(team, "note") == {"all": inputs["text"]}


def test_a_job_that_fails_or_loses_its_pod_is_not_run_again_and_may_have_had_effects(team, node):
    removed = one(team, "removed", python("wait()", **UNDONE))
    team.admin.delete("Pod", eventually(lambda: node.running)[0])
    broken = one(team, "broken", python("print('no such table'); sys.exit(3)", **UNDONE))
    garbled = python("pathlib.Path(env['TERMINATION_LOG']).write_text('done')", **UNDONE)
    garbled = one(team, "garbled", garbled)
    assert "exit code 3 (Error); its log ends: no such table" in broken.stalls(
        "Failed", "CallFailed"
    )
    assert "may have had an effect" in broken.status["remains"][0]
    assert "not a JSON object" in garbled.stalls("Failed", "VerificationFailed")
    removed.stalls("Failed", "CallFailed")
    assert len(node.started) == 4  # the Job that completed is compensated
    gone(team)


def test_a_pod_that_cannot_start_says_why_until_its_time_is_up(team, tools, node):
    quota = manifest("v1", "LimitRange", "small")
    team.admin.create(quota | {"spec": {"limits": [{"type": "Container", "max": {"cpu": "1"}}]}})
    cases = {
        "ImagePullBackOff: cannot pull": {"image": UNPULLABLE},
        "Unschedulable: Insufficient": {"resources": {"limits": {"example.com/gpu": "1"}}},
        "maximum cpu usage": {"resources": {"limits": {"cpu": "2"}}},
    }
    late = one(team, "late", python(image=UNPULLABLE, **UNDONE), timeout="5s")
    tools.offer("slow", executor={"job": python("wait()")}, effects=["data:write"])
    slow = submit(team, tools.goal("a", timeout="2s"), name="slow")
    slow.vote()
    runs = [one(team, f"n{n}", python(**c, **UNDONE)) for n, c in enumerate(cases.values())]
    for run, words in zip(runs, cases, strict=True):
        says(run, words)
        run.desire("Revoked")
    assert "ImagePullBackOff" in late.stalls("Failed", "DeadlineExceeded")
    assert "it was stopped" in slow.stalls("Failed", "CallFailed")  # by the Job's own deadline
    for run in runs:
        run.reaches("Revoked")
    gone(team)


def test_the_token_of_a_job_holds_its_rules_and_goes_with_the_intent(team, node):
    may_grant(team)
    for name in ("site", "other"):
        team.admin.create(config_map(name, a="1"))
    run = one(team, "it", python("wait()", rules=[READ_SITE], **UNDONE))
    ask = run.asks("intentctl-default/job-access")
    assert "with rules" in ask["summary"][0]
    run.vote(ask)
    (pod,) = eventually(lambda: node.running)
    token = (node.folder / f"{pod}.token").read_text()
    kubeconfig(team.admin.stack, path := node.folder / "kubeconfig", {"token": token})
    job, at = Http(path), team.admin.path
    assert eventually(lambda: job.request("GET", at("ConfigMap", "site")))["data"] == {"a": "1"}
    with refused("forbidden"):
        job.request("GET", at("ConfigMap", "other"))
    reviews = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews"
    review = {"spec": {"namespace": team.namespace}}
    held = job.request("POST", reviews, review)["status"]["resourceRules"]
    anyones = team.service_account("nobody").request("POST", reviews, review)["status"]
    assert [rule for rule in held if rule not in anyones["resourceRules"]] == [READ_SITE]

    team.author.delete("Intent", "it")
    gone(team)
    assert not node.running
    user = team.admin.as_user(f"system:serviceaccount:{team.namespace}:{pod.rpartition('-')[0]}")
    eventually(lambda: not user.can("get", "configmaps", name="site"))


def test_a_job_gets_no_right_that_the_account_lacks_even_if_that_may_escalate(team, node):
    may_grant(team, "escalate", "bind")
    leases = {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["get"]}
    wide = python(rules=[leases])
    assert "leases" in one(team, "own", wide).stalls("Blocked", "PermissionDenied")
    undo = one(team, "undo", python(compensation=wide))
    assert "leases" in undo.stalls("Blocked", "PermissionDenied")
    for fault, rule in {
        f"may not write to {GROUP}": {"apiGroups": [GROUP], "verbs": ["create"]},
        "apiGroups[0]": {"apiGroups": ["*"]},
        "verbs[0]": {"apiGroups": [RBAC], "verbs": ["escalate"]},
    }.items():
        run = one(team, "invalid", python(rules=[leases | rule]))
        assert fault in run.stalls("Blocked", "InvalidSpec")
    assert not team.admin.list("Job")


def test_a_compensation_gets_no_right_that_the_account_has_lost_since(team, node):
    may_grant(team, "escalate", "bind")
    leases = {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["get"]}
    team.grant(team.deployer, ["get"], ["leases"], leases["apiGroups"], role="leases")
    run = submit(team, job_goal("a", python(compensation=python(rules=[leases]))), *tripwire("a"))
    run.vote(run.asks("intentctl-default/job-access"))
    eventually(lambda: "Answered" in run.events())
    team.admin.delete("RoleBinding", "leases")
    eventually(lambda: not team.deployer.can("get", "leases", "coordination.k8s.io"))
    trip(run)
    assert "leases" in "".join(run.reaches("Failed").get("remains", ()))
    assert len(node.started) == 1


def test_an_approver_sees_the_compensation_and_a_change_to_it_voids_the_votes(team, cli):
    def undone_by(image):
        return one(team, "it", python(compensation={"image": image, "env": [PASSWORD]}))

    run = undone_by("restore:1")
    ask = run.asks("intentctl-default/job-access")
    assert "restore:1" in cli(team.approver, "approve", "it", exits=1)
    undone_by("restore:2").asks(other_than=ask)
    rule = {"id": "no-db", "match": "action.verb == 'run' && 'db' in action.object.secrets"}
    denied = submit(team, job_goal("a", python(env=[PASSWORD])), name="denied", nonGoals=[rule])
    denied.stalls("Blocked", "NonGoalViolated")


def test_a_secret_reaches_no_record_through_a_log_or_outputs(team, node):
    def secret(name, value):
        team.admin.apply(manifest("v1", "Secret", name, stringData={"password": value}))

    may_grant(team)
    secret("db", "hunter2")
    secret("rotated", "hunter2")
    leak = "p = env.get('PASSWORD', 'hunter' + '2'); print(p); give(url=[f'db://{p}@x'], n=7); "
    rotating = PASSWORD | {"valueFrom": {"secretKeyRef": {"name": "rotated", "key": "password"}}}
    secret("json", '{"user": "app", "password": "hunter2"}')
    whole = PASSWORD | {"valueFrom": {"secretKeyRef": {"name": "json", "key": "password"}}}
    verbatim = "pathlib.Path(env['TERMINATION_LOG']).write_text(env['PASSWORD'])"
    reader = READ_SITE | {"resources": ["secrets"]}
    cases = {
        "blanked": (python(leak, env=[PASSWORD]), "outputs == {'url': ['(hidden)'], 'n': 7}"),
        "rotated": (python(leak + "wait()", env=[rotating]), "!has(outputs.url)"),
        "spread": (python(verbatim, env=[whole]), "true"),
        "reader": (python(leak, rules=[reader]), "size(outputs) == 0"),
        "failed": (python(leak + "sys.exit(1)", env=[PASSWORD]), "true"),
    }
    runs = {n: one(team, n, job | UNDONE, success=[check]) for n, (job, check) in cases.items()}
    for run in runs.values():
        run.vote(run.asks("intentctl-default/job-access"))
    eventually(lambda: len(node.started) == len(runs))
    secret("rotated", "another")
    node.go()
    for name, run in runs.items():
        ends = {"failed": "Failed", "rotated": "Blocked", "spread": "Blocked"}
        status = run.reaches(ends.get(name, "Succeeded"))
        assert "hunter2" not in json.dumps(status)
        if status["phase"] == "Blocked":
            run.vote(run.asks("outcome.a"), option="happened", answers={"outputs": "{}"})
    gone(team)
    stored = all_stored(team)
    assert "(hidden)" in stored
    assert "hunter2" not in stored + team.admin.stack.controller.log.read_text()
