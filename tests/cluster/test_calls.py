"""Calls to real HTTP operators: the protocol, the gate, failures, and undo."""

import json
import time

import pytest

from intentctl.api.names import SYSTEM_NAMESPACE
from tests.support import Team, applied, config_map, eventually, manifest
from tests.support.operators import completed, failed, undone_by
from tests.support.runs import data, decision, settle, submit
from tests.support.world import all_stored, failing, says

WRITES = {"effects": ["tickets:write"]}
RUNNING = {"status": "running", "progress": "half way"}


def test_a_call_with_effects_waits_for_a_vote_gets_its_declared_inputs_and_gives_outputs(
    team, tools, cli
):
    desk = tools.operator(lambda request: completed(ticket=7))
    schema = {"properties": {"title": {"type": "string"}}}
    name = tools.offer("desk", desk, **WRITES, inputSchema=schema, verify=["has(outputs.ticket)"])
    note = applied("note", config_map("note", id="${{ string(goals.open.outputs.ticket) }}"))
    run = submit(team, tools.goal("open", inputs={"title": "Hi", "private": 1}), note)
    ask = run.asks("intentctl-default/irreversible")
    assert ask["summary"] == [f'call {name}: {{"title":"Hi"}} (cannot be undone)']
    settle(team)
    assert not desk.calls
    run.vote(ask)
    run.reaches("Succeeded")
    (call,) = desk.calls
    assert (call["parameters"], call["operator_id"]) == ({"title": "Hi"}, name)
    assert (call["workspace_id"], data(team, "note")) == (team.namespace, {"id": "7"})
    cli(team.author, "verify", "it")
    assert name in cli(team.author, "history", "it")


def test_changing_a_capability_voids_the_votes_on_its_call(team, tools):
    first, second = tools.operator(), tools.operator()
    tools.offer("desk", first, **WRITES)
    run = submit(team, tools.goal("open"))
    ask = run.asks()
    tools.offer("desk", second, **WRITES)
    vote = run.vote(ask)
    run.asks(other_than=ask)
    assert "another digest" in run.ignores(vote)
    assert first.calls + second.calls == []


def test_rules_see_a_calls_effects_and_inputs(team, tools):
    desk = tools.operator()
    tools.offer("desk", desk, **undone_by(desk))
    rule = "action.verb == 'call' && 'tickets:write' in action.effects && action.object.urgent"
    goal = tools.goal("open", inputs={"urgent": True})
    submit(team, goal, nonGoals=[{"id": "calm", "match": rule}]).stalls(
        "Blocked", "NonGoalViolated"
    )
    submit(team, goal, effects={"denied": ["tickets:write"]}).stalls("Blocked", "EffectDenied")
    submit(team, goal, name="agents", by=team.agent).asks("intentctl-default/agent-write")
    assert not desk.calls


@pytest.mark.parametrize("status", ["running", "blocked"])
def test_a_long_call_is_looked_up_and_an_edit_waits_for_it(team, tools, status):
    slow, undo = tools.operator(lambda _: RUNNING | {"status": status}), tools.operator()
    tools.offer("slow", slow, **undone_by(undo))
    says(submit(team, tools.goal("a")), "half way")
    run = submit(team, tools.goal("a"), applied("b", config_map("b")))
    settle(team)
    assert data(team, "b") is None
    slow.finish({"status": "completed_with_unknowns", "unknown_refs": ["load"]})
    run.reaches("Succeeded", run=2)
    assert (len(slow.calls), undo.calls) == (1, [])
    assert any('"unknown_refs":["load"]' in line for line in run.lines())


def test_streamed_progress_is_shown_as_partial_and_is_no_result(team, tools):
    def stream(request):
        def write(handler):
            line = {"invocation_id": request["invocation_id"], "status": "partial"}
            partial = line | {"progress": "3 of 9", "outputs": {"n": 3}}
            handler.say(200, json.dumps(partial).encode() + b"\n", "application/x-ndjson")
            operator.released.wait()
            handler.wfile.write(json.dumps(line | completed(n=9)).encode())

        return write

    tools.offer("stream", operator := tools.operator(stream))
    run = submit(team, tools.goal("a", success=["outputs.n == 9"]))
    says(run, "partial: 3 of 9")
    operator.released.set()
    run.reaches("Succeeded")


@pytest.mark.parametrize("ended_by", ["timeout", "failure", "revocation"])
def test_a_running_call_is_cancelled_when_its_run_ends(team, tools, ended_by):
    slow = tools.operator(lambda _: RUNNING)
    tools.offer("slow", slow, **undone_by(slow), cancellable=True)
    goal = tools.goal("a", timeout="300ms" if ended_by == "timeout" else "5m")
    run = submit(team, goal, termination={"deadline": "500ms"} if ended_by == "failure" else {})
    eventually(lambda: slow.calls)
    if ended_by == "revocation":
        run.desire("Revoked")
    run.reaches(*(("Revoked",) if ended_by == "revocation" else ("Failed", "DeadlineExceeded")))
    assert slow.cancelled == slow.ids
    assert run.condition("WorldReverted")["status"] == "True"


def test_retries_keep_their_id_end_in_a_dead_letter_and_retry_reopens_it(team, tools, cli):
    flaky = tools.operator(lambda _: failed("BUSY", retryable=True))
    tools.offer("flaky", flaky, attempts=3)
    run = submit(team, tools.goal("a"))
    assert "BUSY: no (after 3 attempts)" in run.stalls("Failed", "DeadLettered")
    assert (len(flaky.calls), len(set(flaky.ids))) == (3, 1)
    assert "dead-lettered" in cli(team.author, "status", "it")
    flaky.behave = lambda _: completed()
    run.retry()
    run.reaches("Succeeded")


def test_an_idempotent_call_with_no_answer_is_sent_again_under_its_id_even_by_a_retry(team, tools):
    broken = tools.operator(lambda _: lambda handler: handler.say(500, b"oops"))
    tools.offer("put", broken, **undone_by(broken), idempotent=True, attempts=2)
    run = submit(team, tools.goal("a"))
    assert "may have had an effect" in run.reaches("Failed", "DeadLettered")["remains"][0]
    broken.behave = lambda _: completed()
    run.retry()
    run.reaches("Succeeded")
    assert (len(broken.calls), len(set(broken.ids))) == (3, 1)


def flood(handler):
    handler.say(200, b"")
    for _ in range(100):
        handler.wfile.write(b" " * (1 << 20))


def test_a_bad_operator_fails_only_its_own_task_with_a_clear_reason(team, tools):
    elsewhere = tools.operator()
    behaviours = {
        "hangs": (
            lambda handler: handler.server.owner.released.wait(),
            "no answer within 300ms",
        ),
        "garbage": (lambda handler: handler.say(200, b"<html>\x1b[2J"), "no result"),
        "floods": (flood, "over the limit of 16 MiB"),
        "redirects": (lambda handler: handler.say(307, b"", Location=elsewhere.url), "redirect"),
        "confused": (
            lambda h: h.say(200, completed() | {"invocation_id": "x"}),
            "another invocation",
        ),
        "lies": (completed(ticket=""), "validator `outputs.ticket != ''` is false"),
        "bulky": (completed(ticket="x" * (2 << 20)), "over 1 MiB"),
        "refuses": (failed("CAPABILITY_DENIED"), "CAPABILITY_DENIED"),
    }
    runs = {}
    for name, (result, _) in behaviours.items():
        operator, checks = tools.operator(lambda _, r=result: r), ["outputs.ticket != ''"]
        http = {"timeout": "300ms" if name == "hangs" else "20s"}
        tools.offer(name, operator, provides=name, http=http, attempts=2, verify=checks)
        runs[name] = submit(team, tools.goal("a", name), name=name)
    submit(team, applied("a", config_map("a")), name="bystander").reaches("Succeeded")
    for name, run in runs.items():
        run.reaches("Failed")
        assert behaviours[name][1] in run.condition("Stalled")["message"], name
    assert not elsewhere.calls


@pytest.mark.parametrize("happened", [True, False])
def test_an_unknown_outcome_stops_everything_until_a_person_settles_it(team, tools, happened, cli):
    mute = tools.operator(lambda _: lambda handler: handler.say(200, b"?"), lookups=False)
    tools.offer("mute", mute, **undone_by(mute))
    goals = tools.goal("a"), applied("b", config_map("b", n="${{ goals.a.outputs.n }}"))
    gate = [decision("go", "a")]
    run = submit(team, *goals, reservedDecisions=gate)
    first = run.asks()
    run.vote(first)
    assert "intentctl resolve it" in run.stalls("Blocked", "OutcomeUnknown")
    mute.behave = lambda _: completed(n="again")
    cli(team.agent, "resolve", "it", "--happened", exits=1)
    if happened:
        run.retry()
        settle(team)
        assert len(mute.calls) == 1
        cli(team.approver, "resolve", "it", "--happened", "--outputs", '{"n": "told"}')
    else:
        cli(team.approver, "resolve", "it", "--did-not-happen")
        run.asks("go", other_than=first)
        assert len(mute.calls) == 1
    run.approve_until("Succeeded")
    assert (data(team, "b")["n"], len(mute.calls)) == (("told", 1) if happened else ("again", 2))
    assert any('"verified"' in line for line in run.lines()) != happened


def test_a_failing_run_compensates_its_calls_and_stops_at_one_that_cannot_be(team, tools):
    desk, undo = tools.operator(lambda r: completed(ticket=r["parameters"]["n"])), tools.operator()
    tools.offer("desk", desk, **undone_by(undo))
    tools.offer("mail", desk, provides="mailed", **WRITES)
    run = submit(
        team,
        tools.goal("first", inputs={"n": 1}),
        tools.goal("mail", "mailed", {"n": 2}, dependsOn=["first"]),
        tools.goal("last", inputs={"n": 3}, dependsOn=["mail"]),
        failing("last"),
    )
    assert len(run.approve_until("Failed")["remains"]) == 2
    (call,) = undo.calls
    assert call["parameters"] == {
        "invocationId": desk.ids[2],
        "inputs": {"n": 3},
        "outputs": {"ticket": 3},
    }


def test_a_refuted_call_is_compensated_and_a_revocation_of_one_is_judged(team, tools):
    desk, undo = tools.operator(lambda r: completed(**r["parameters"])), tools.operator()
    tools.offer("desk", desk, **undone_by(undo), verify=["outputs.good"])
    submit(team, tools.goal("a", inputs={"good": False})).stalls("Failed", "VerificationFailed")
    assert len(undo.calls) == 1
    run = submit(team, tools.goal("a", inputs={"good": True}))
    run.reaches("Succeeded")
    run.desire("Revoked")
    ask = run.asks()
    assert len(undo.calls) == 1
    run.vote(ask)
    run.reaches("Revoked")
    assert (len(undo.calls), run.condition("WorldReverted")["status"]) == (2, "True")


def test_a_call_that_is_not_idempotent_is_not_made_again_unasked(team, tools):
    desk = tools.operator()
    tools.offer("desk", desk, **undone_by(desk))
    goal = tools.goal("a", inputs={"title": "Hi"})
    submit(team, goal).reaches("Succeeded")
    submit(team, goal | {"id": "renamed"}).asks("repeat.call")
    team.author.delete("Intent", "it")
    run = submit(team, goal)
    ask = run.asks("repeat.call")
    assert len(desk.calls) == 1
    run.vote(ask)
    run.reaches("Succeeded")
    team.author.delete("Intent", "it")
    submit(team, tools.goal("a", inputs={"title": "Another"})).reaches("Succeeded")


def test_a_pure_result_is_used_again_only_in_its_namespace(team, tools, api):
    pure = tools.operator()
    tools.offer("pure", pure, deterministic=True, cacheable=True)
    for name, number in (("one", 1), ("same", 1), ("other", 2)):
        submit(team, tools.goal("a", inputs={"n": number}), name=name).reaches("Succeeded")
    assert len(pure.calls) == 2
    neighbour = Team(api)
    neighbour.grant(neighbour.deployer, ["use"], ["capabilities"], ["intentctl.dev"])
    submit(neighbour, tools.goal("a", inputs={"n": 1})).reaches("Succeeded")
    assert len(pure.calls) == 3


def test_open_calls_are_limited_and_a_deleted_holder_frees_its_slots(team, tools):
    slow = tools.operator(lambda _: RUNNING)
    tools.offer("slow", slow, concurrency=2)
    submit(team, *(tools.goal(f"g{n}", inputs={"n": n}) for n in range(5)), name="holder")
    eventually(lambda: len(slow.calls) == 2)
    waiter = submit(team, tools.goal("a"), name="waiter")
    settle(team)
    assert len(slow.calls) == 2
    slow.behave = lambda _: completed()
    team.author.delete("Intent", "holder")
    waiter.reaches("Succeeded")


def test_a_namespace_has_only_so_many_open_calls(team, tools):
    slow = tools.operator(lambda _: RUNNING)
    tools.offer("slow", slow, concurrency=100)
    run = submit(team, *(tools.goal(f"g{n}", inputs={"n": n}) for n in range(40)))
    eventually(lambda: len(slow.calls) == 32)
    settle(team)
    assert len(slow.calls) == 32
    slow.behave = lambda _: completed()
    slow.results |= dict.fromkeys(slow.ids, completed())
    run.reaches("Succeeded")


def test_a_credential_is_sent_after_the_gate_and_is_stored_nowhere(team, tools):
    early, token = (f"{word}-{time.time_ns()}" for word in ("early", "token"))
    system = team.admin.within(SYSTEM_NAMESPACE)
    system.create(manifest("v1", "Secret", team.namespace, stringData={"token": early}))
    echo = tools.operator(lambda _: completed(seen=echo.headers[-1]["Authorization"]))
    tools.offer("echo", echo, http={"credential": {"secret": team.namespace, "key": "token"}})
    run = submit(team, tools.goal("a"), reservedDecisions=[decision("go", "a")])
    run.vote(first := run.asks())
    assert "labelled" in run.stalls("Failed", "CallFailed")
    system.patch(
        "Secret", team.namespace, {"metadata": {"labels": {"intentctl.dev/credential": "true"}}}
    )
    run.retry()
    ask = run.asks(other_than=first)
    system.patch("Secret", team.namespace, {"stringData": {"token": token}})
    assert not echo.calls
    run.vote(ask)
    run.reaches("Succeeded")
    assert [headers["Authorization"] for headers in echo.headers] == [f"Bearer {token}"]
    stored = all_stored(team) + team.admin.stack.controller.log.read_text()
    assert "Bearer (hidden)" in stored and token not in stored and early not in stored


def test_a_rest_call_fills_path_segments_and_cannot_leave_its_path(team, tools):
    service = tools.operator(lambda _: lambda handler: handler.say(201, {"id": 5}))
    tools.offer("rest", service, http={"rest": {"method": "POST", "path": "/{queue}/items"}})
    goal = tools.goal(
        "a", inputs={"queue": "a b?", "title": "Hi"}, success=["outputs.body.id == 5"]
    )
    submit(team, goal).reaches("Succeeded")
    assert (service.calls, service.headers[0]["path"]) == (
        [{"title": "Hi"}],
        "/invoke/a%20b%3F/items",
    )
    for number, queue in enumerate(("..", "a/../../admin")):
        run = submit(team, tools.goal("a", inputs={"queue": queue}), name=f"out-{number}")
        assert "one path segment" in run.stalls("Failed", "CallFailed")


def test_a_person_does_a_step_and_attests_to_it(team, tools, cli):
    human = {"instructions": "Swap the disk.", "owners": {"groups": ["sre"]}}
    human["answers"] = [{"id": "serial", "question": "Its serial number?"}]
    tools.offer("hands", executor={"human": human}, verify=["outputs.serial != ''"])
    note = config_map(
        "note", said="${{ goals.a.outputs.serial }} ${{ goals.a.outputs.attestedBy }}"
    )
    run = submit(team, tools.goal("a", inputs={"rack": 4}), applied("b", note))
    ask = run.asks("attest.a")
    assert "Swap the disk" in ask["question"] and '"rack":4' in ask["summary"][0]
    assert "owners" in run.ignores(run.vote(ask, answers={"serial": "X"}))
    cli(team.second_approver, "approve", "it", "--digest", ask["digest"], "--answer=serial=S1")
    run.reaches("Succeeded")
    assert data(team, "note") == {"said": "S1 on-call"}
    declined = submit(team, tools.goal("a"), name="declined")
    declined.vote(by=team.second_approver, verdict="Reject", comment="no spare")
    assert "no spare" in declined.stalls("Failed", "CallFailed")


def test_a_call_that_its_operator_has_forgotten_is_not_sent_again(team, tools):
    slow = tools.operator(lambda _: RUNNING)
    tools.offer("slow", slow, **undone_by(slow))
    says(run := submit(team, tools.goal("a")), "half way")
    slow.results.clear()
    assert "no longer knows" in run.stalls("Blocked", "OutcomeUnknown")
    assert len(slow.calls) == 1


@pytest.mark.parametrize("method", ["PUT", "POST"])
def test_a_request_whose_answer_is_lost_on_the_way_is_not_sent_again(team, tools, method):
    """The PUT's connection is closed. The POST gets what a proxy says when that happens to it."""
    reply = (lambda _: None) if method == "PUT" else (lambda h: h.say(503, b"upstream reset"))
    service = tools.operator(lambda _: reply)
    tools.offer("rest", service, http={"rest": {"method": method}}, **undone_by(service))
    submit(team, tools.goal("a")).stalls("Blocked", "OutcomeUnknown")
    assert len(service.calls) == 1


def test_a_call_that_did_not_happen_gets_its_whole_timeout_again(team, tools):
    desk = tools.operator(lambda _: lambda handler: handler.say(200, b"?"), lookups=False)
    tools.offer("desk", desk, **undone_by(desk))
    run = submit(team, tools.goal("a"))
    ask = run.asks("outcome.a")
    desk.behave, desk.lookups = lambda _: RUNNING, True
    run.vote(ask, option="did-not-happen", answers={"outputs": "{}"})
    says(run, "half way")
    desk.finish(completed())
    run.reaches("Succeeded")


def test_a_retry_has_only_so_many_attempts_and_an_edit_forgets_no_doubt(team, tools):
    broken = tools.operator(lambda _: lambda handler: handler.say(500, b"oops"))
    tools.offer("put", broken, **undone_by(broken), idempotent=True, attempts=2)
    run = submit(team, tools.goal("a"))
    run.reaches("Failed", "DeadLettered")
    run.retry()
    run.reaches("Failed", "DeadLettered", run=2)
    assert len(broken.calls) == 4
    broken.behave = lambda _: completed()
    submit(team, tools.goal("a", inputs={"n": 2}), failing("a"))
    assert "of goal a: it may have had" in run.reaches("Failed", run=3)["remains"][0]


def test_a_call_is_made_again_if_a_revocation_that_was_withdrawn_has_undone_it(team, tools):
    desk, undo = tools.operator(lambda _: RUNNING), tools.operator(lambda _: RUNNING)
    tools.offer("desk", desk, **undone_by(undo))
    says(run := submit(team, tools.goal("a")), "half way")
    run.desire("Revoked")
    run.reaches("Pending")
    desk.finish(completed())
    run.vote()
    eventually(lambda: undo.calls)
    run.desire("Active")
    run.reaches("Pending")
    desk.behave = lambda _: completed()
    undo.finish(completed())
    run.reaches("Succeeded")
    assert (len(desk.calls), len(undo.calls)) == (2, 1)


def test_no_part_of_a_credential_is_kept_from_a_refusal(team, tools):
    token = f"{time.time_ns()}" * 20
    secret = manifest("v1", "Secret", team.namespace)
    secret["stringData"] = {"bare": token, "scheme": f"Token {token}", "lines": f"{token}\nb"}
    secret["metadata"]["labels"] = {"intentctl.dev/credential": "true"}
    team.admin.within(SYSTEM_NAMESPACE).create(secret)
    echo = tools.operator(lambda _: lambda handler: handler.say(401, {"bad": token}))
    for key, said in {"bare": "(hidden)", "scheme": "(hidden)", "lines": "one line"}.items():
        tools.offer("echo", echo, http={"credential": {"secret": team.namespace, "key": key}})
        message = submit(team, tools.goal("a"), name=key).stalls("Failed", "CallFailed")
        assert said in message and token[:19] not in message


@pytest.mark.parametrize("depth", [0, 252, 600])
def test_outputs_that_cannot_be_stored_fail_their_task_and_are_compensated(team, tools, depth):
    nested = b"[" * depth + b"]" * depth
    result = (lambda handler: handler.say(200, nested)) if depth else completed(n=1 << 70)
    desk, undo = tools.operator(lambda _: result), tools.operator()
    http = {"rest": {"method": "POST"}} if depth else {}
    tools.offer("desk", desk, http=http, **undone_by(undo))
    run = submit(team, tools.goal("a"))
    assert "cannot be stored" in run.stalls("Failed", "VerificationFailed")
    assert len(undo.calls) == 1


def test_an_input_that_is_slow_to_check_holds_up_nobody_else(team, tools):
    schema = {"properties": {"title": {"pattern": "^([a-z]+ ?)+$"}}}
    tools.offer("desk", tools.operator(), inputSchema=schema)
    slow = submit(team, tools.goal("a", inputs={"title": "a" * 60 + "!"}), name="slow")
    submit(team, tools.goal("a", inputs={"title": "fine words"})).reaches("Succeeded")
    assert "2s of CPU" in slow.stalls("Blocked", "LimitExceeded")


def test_a_revocation_reports_a_doubtful_call_whose_goal_was_dropped(team, tools):
    broken = tools.operator(lambda _: lambda handler: handler.say(500, b"oops"))
    tools.offer("put", broken, **undone_by(broken), idempotent=True, attempts=1)
    submit(team, tools.goal("a")).reaches("Failed", "DeadLettered")
    run = submit(team, applied("b", config_map("b")))
    run.reaches("Succeeded")
    run.desire("Revoked")
    assert "may have had an effect" in run.approve_until("Revoked")["remains"][0]


def test_no_compensation_is_sent_for_a_deleted_account(team, tools):
    desk, undo = tools.operator(lambda _: RUNNING), tools.operator()
    tools.offer("desk", desk, **undone_by(undo), verify=["false"])
    says(run := submit(team, tools.goal("a")), "half way")
    team.admin.delete("ServiceAccount", "deployer")
    desk.finish(completed())
    assert "deployer does not exist" in run.reaches("Failed")["remains"][0]
    assert not undo.calls


def test_a_compensation_whose_outcome_is_unknown_is_the_controllers_question(team, tools, cli):
    mute = tools.operator(lambda _: lambda handler: handler.say(200, b"?"), lookups=False)
    tools.offer("desk", tools.operator(), **undone_by(mute), verify=["false"])
    submit(team, tools.goal("a")).asks("outcome.undo/1/a")
    assert "set by the controller" in cli(team.author, "status", "it")


def test_a_call_whose_time_runs_out_during_a_request_is_cancelled(team, tools):
    slow = tools.operator(lambda _: time.sleep(0.2) or RUNNING)
    tools.offer("slow", slow, **undone_by(slow), cancellable=True)
    submit(team, tools.goal("a", timeout="100ms")).reaches("Failed", "DeadlineExceeded")
    assert slow.cancelled == slow.ids
