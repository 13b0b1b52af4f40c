"""The list, an Intent's page, the catalogue and health, in Chromium."""

import pytest
from playwright.sync_api import expect

from intentctl.api.names import API_VERSION, GROUP, RETRY
from tests.support import applied, config_map, eventually, intent, manifest
from tests.support.operators import failed
from tests.support.runs import Run, data, decision, submit

MARKUP = '<img src=x class="injected"><b class="injected">bold</b>'
NARROW = {"width": 375, "height": 700}


def press(page, name, *, confirm=False):
    page.locator("main").get_by_role("button", name=name, exact=True).click()
    if confirm:
        page.get_by_role("dialog").get_by_role("button", name=name).click()


def shows(page, selector, *texts):
    """The texts are there, as text, and fit the window."""
    for text in texts:
        expect(page.locator(selector)).to_contain_text(text)
    assert page.locator(".injected").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_list_is_live_filtered_and_paged(team, visit, monkeypatch):
    monkeypatch.setattr("intentctl.console.pages.listing._ROWS", 2)
    page = visit(team.viewer, "/intents", viewport=NARROW)
    shows(page, "main", "No Intents yet", f"In namespace {team.namespace}")
    for name in ("one", "two"):
        submit(team, applied("a", config_map(name)), name=name)
    gate = {"reservedDecisions": [decision("go", "a")], "source": {"utterance": MARKUP}}
    submit(team, applied("a", config_map("gated")), name="gated", **gate)
    names = page.locator("tbody a")
    shows(page, "main", "Succeeded 2", "Awaiting approval 1", "1 to 2 of 3", MARKUP)
    expect(names.first).to_have_text("gated")

    page.keyboard.press("/")
    page.keyboard.type("TWO")
    expect(names).to_have_text(["two"])
    page.keyboard.type(" nothing")
    shows(page, "main", "No Intent matches")
    page.get_by_label("Search").fill("")
    page.locator("#phase-AwaitingApproval").click()
    expect(names).to_have_text(["gated"])
    page.goto("/intents?sort=name")
    page.get_by_role("link", name="Next").click()
    expect(names).to_have_text(["two"])

    page.goto("/health")
    shows(page, "#oldest", "go?", f"{team.namespace}/gated")
    shows(page, "#trend", "growing: 0 an hour ago, 1 now")
    page.get_by_role("link", name="go?").click()
    shows(page, "h1", "go?")


def test_an_intents_page_shows_its_tasks_objects_and_history(team, visit):
    first = applied("a", config_map("first", v=MARKUP), description=MARKUP)
    copy = config_map("second", v="${{ goals.a.outputs.objects[0].data.v }}")
    spec = {"reservedDecisions": [decision("go", "b", question=MARKUP)], "lifecycle": "Once"}
    run = submit(team, first, applied("b", copy, dependsOn=["a"]), **spec)
    team.grant(team.viewer, ["get"], ["configmaps"], names=["first"])
    page = visit(team.viewer, f"/intents/{team.namespace}/it", viewport=NARROW)
    shows(page, "#summary", MARKUP, "but not change it")
    expect(page.locator("svg .graph-yellow .graph-name")).to_have_text("b")
    run.vote(comment=MARKUP)
    expect(page.locator("svg .graph-green")).to_have_count(2)

    page.locator("#graph-1").press("Enter")
    shows(page, "#inputs > pre", MARKUP)
    shows(page, "#inputs details", "${{ goals.a.outputs.objects[0].data.v }}")
    shows(page, "#outputs", MARKUP, "name: second")
    shows(page, "#section", "Approved by release-manager", "Succeeded")
    team.admin.patch("ConfigMap", "first", {"data": {"v": "drifted"}})
    page.goto(f"/intents/{team.namespace}/it/actual")
    shows(page, "#section", "Differs", "drifted", MARKUP, "You may not read it")
    page.get_by_role("link", name="Timeline").click()
    shows(page, "#section", "This history verifies", f"release-manager approved go: {MARKUP}")
    eventually(lambda: any("attestation" in r["spec"] for r in team.admin.list("Record")))
    page.get_by_role("link", name="Certificates").click()
    shows(page, "#before", "configmaps")
    shows(page, "#after-1", "go: approved by release-manager", "create ConfigMap")

    for record in team.admin.list("Record"):
        team.admin.as_controller().delete("Record", record["metadata"]["name"])
        spec = record["spec"] | {"entries": record["spec"]["entries"].replace("author", "nobody")}
        meta = {key: record["metadata"][key] for key in ("name", "labels")}
        team.admin.as_controller().create(record | {"metadata": meta, "spec": spec})
    page.reload()
    shows(page, "#verdict", "does NOT verify")


@pytest.mark.slow
def test_an_author_answers_pauses_resumes_retries_and_revokes(team, tools, visit):
    tools.offer("flaky", flaky := tools.operator(lambda _: failed(MARKUP)))
    question = {"id": "size", "question": MARKUP, "type": "integer"}
    goals = (
        applied("a", config_map("web", v="${{ string(answers.size) }}")),
        tools.goal("call", dependsOn=["a"]),
    )
    run = submit(team, *goals, openQuestions=[question], termination={"onFailure": "Hold"})
    page = visit(team.author, f"/intents/{team.namespace}/it")
    phase = page.locator("#phase")
    press(page, "Pause")
    expect(phase).to_have_text("Paused")
    press(page, "Resume")
    expect(phase).to_have_text("Needs clarification")
    page.get_by_label(MARKUP).fill("3")
    press(page, "Answer")
    expect(phase).to_have_text("Failed")
    assert (data(team, "web"), len(flaky.calls)) == ({"v": "3"}, 1)
    press(page, "Retry", confirm=True)
    eventually(lambda: len(flaky.calls) == 2)
    run.reaches("Failed")

    press(page, "Revoke")
    page.keyboard.press("Escape")
    assert team.admin.get("Intent", "it")["spec"]["desiredState"] == "Active"
    press(page, "Revoke", confirm=True)
    shows(page, "#toast", "Intent it revoked")
    run.approve_until("Revoked")
    expect(phase).to_have_text("Revoked")


def utter(team, **spec):
    spec["source"] = {"utterance": "Goal: scale web to 4 replicas"}
    team.author.apply(manifest(API_VERSION, "Intent", "it", spec=spec))
    return Run(team, "it")


def test_nothing_is_done_to_an_intent_other_than_the_one_displayed(team, visit):
    run = utter(team)
    run.reaches("NeedsClarification")
    page = visit(team.author, f"/intents/{team.namespace}/it")
    page.get_by_label("service account").fill("deployer")
    press(page, "Adopt")
    team.author.delete("Intent", "it")
    utter(team).reaches("NeedsClarification")
    page.get_by_role("dialog").get_by_role("button", name="Adopt").click()
    shows(page, "#toast", "deleted and made again")

    page.reload()
    press(page, "Revoke")
    run.desire("Paused")
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    shows(page, "#toast", "has changed since you saw it")
    spec = team.admin.get("Intent", "it")["spec"]
    assert (spec["desiredState"], "goals" in spec) == ("Paused", False)

    press(page, "Reload")
    press(page, "Resume")
    expect(page.locator("#phase")).to_have_text("Needs clarification")
    page.get_by_label("service account").fill("deployer")
    press(page, "Adopt", confirm=True)
    assert "web" in run.stalls("Blocked", "NotFound")

    def asking(text):
        asks = [{"id": "which", "question": text}]
        return intent("asks", applied("a", config_map("a")), openQuestions=asks)

    team.author.apply(asking("Which to keep?"))
    eventually(lambda: Run(team, "asks").status)
    page.route("**/pulse*", lambda route: route.abort())  # the page hears of no change
    page.goto(f"/intents/{team.namespace}/asks")
    page.get_by_label("Which to keep?").fill("prod")
    team.author.apply(asking("Which to delete?"))
    press(page, "Answer")
    shows(page, "#toast", "has changed since you saw it")
    assert "answers" not in team.admin.get("Intent", "asks")["spec"]


def desired(team):
    return team.admin.get("Intent", "it")["spec"]["desiredState"]


@pytest.mark.slow
def test_after_anothers_edit_only_pause_works_until_a_reload(team, visit):
    def asking(value):
        asks = [{"id": "which", "question": "Which?"}]
        goal = applied("a", config_map("web", v=value, which="${{ answers.which }}"))
        return submit(team, goal, openQuestions=asks)

    asking("read").reaches("NeedsClarification")
    page = visit(team.author, f"/intents/{team.namespace}/it")
    press(page, "Pause")
    press(page, "Resume")
    expect(page.locator("#phase")).to_have_text("Needs clarification")
    expect(page.locator("#read")).to_be_hidden()

    asking("unread")
    shows(page, "#read:visible", "has changed since you opened the page")
    expect(page.get_by_role("button", name="Answer")).to_be_disabled()
    press(page, "Pause")
    expect(page.get_by_role("button", name="Resume")).to_be_disabled()
    page.locator("#resume").evaluate("form => form.requestSubmit()")
    shows(page, "#toast", "has changed since you saw it")
    assert desired(team) == "Paused"
    press(page, "Reload")
    press(page, "Resume")
    eventually(lambda: desired(team) == "Active")


@pytest.mark.slow
def test_any_retry_annotation_leaves_the_commands_working(team, visit):
    submit(team, applied("a", config_map("a"))).reaches("Succeeded")
    odd = "a\tb\n%41+" + "é" * 60_000  # too long for a form, once it is encoded
    team.author.patch("Intent", "it", {"metadata": {"annotations": {RETRY: odd}}})
    page = visit(team.author, f"/intents/{team.namespace}/it")
    press(page, "Pause")
    shows(page, "#toast", "Intent it paused")
    press(page, "Revoke", confirm=True)
    shows(page, "#toast", "Intent it revoked")


@pytest.mark.slow
def test_the_second_click_of_a_double_click_presses_nothing(team, visit):
    def second_click(button):
        button.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    submit(team, applied("a", config_map("a"))).reaches("Succeeded")
    page, posted = visit(team.author, f"/intents/{team.namespace}/it"), []
    page.on("request", lambda sent: sent.method == "POST" and posted.append(sent.url))
    press(page, "Pause")
    second_click(page.get_by_role("button", name="Resume"))
    press(page, "Revoke")
    second_click(page.get_by_role("dialog").get_by_role("button", name="Revoke"))
    expect(page.get_by_role("dialog")).to_be_visible()
    assert (len(posted), desired(team)) == (1, "Paused")


def test_the_catalogue_shows_no_credential(team, tools, enact, visit):
    http = {"url": "http://tickets.invalid/hook/hunter2?key=hunter2"}
    http["credential"] = {"secret": "hunter2", "key": "hunter2"}
    job = {"image": "x", "args": ["hunter2"], "env": [{"name": "A", "value": "hunter2"}]}
    undo = {"effects": ["tickets:write"], "compensation": {"executor": {"http": http}}}
    hook = tools.offer("hook", executor={"http": http}, description=MARKUP, allowed=False, **undo)
    tools.offer("job", executor={"job": job}, verify=[], allowed=False)
    policy = enact(nonGoals=[{"id": "no", "description": MARKUP, "match": "action.verb =="}])
    page = visit(team.admin, "/catalogue", viewport=NARROW)
    shows(page, f"#capability-{hook}", MARKUP, "at tickets.invalid", "Can be undone")
    shows(page, f"#capability-{tools.name('job')}", "Never chosen")
    shows(page, f"#policy-{policy}", MARKUP, "It is broken", f"In {team.namespace}")
    assert "hunter2" not in page.content()


@pytest.mark.slow
def test_a_caller_with_few_rights_is_told_what_to_ask_for(team, visit):
    stranger = team.admin.as_user("stranger")
    page = visit(stranger, "/intents")
    shows(page, "main", "You may not list Intents", "intentctl-viewer")
    page.goto("/catalogue")
    shows(page, "main", "intentctl-catalogue", "You may not list IntentPolicies")
    page.goto("/health")
    shows(page, "main", "You may not list Intents", "is not known")
    submit(team, applied("a", config_map("a"))).reaches("Succeeded")
    team.grant(stranger, ["get"], ["intents"], groups=[GROUP])
    page.goto(f"/intents/{team.namespace}/it")
    shows(page, "#tasks", "no right to read", "State unknown")
    page.get_by_role("link", name="Timeline").click()
    shows(page, "#section", "This cannot be shown")


@pytest.mark.slow
def test_the_installation_is_checked_on_request(team, visit):
    page = visit(team.admin, "/health")
    page.get_by_role("link", name="Check the installation").click()
    expect(page.locator("#section li", has_text="signing-key")).to_contain_text("OK")
