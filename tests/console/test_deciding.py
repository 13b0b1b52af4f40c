"""The inbox and the decision page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import applied, config_map, eventually
from tests.support.operators import undone_by
from tests.support.runs import data, decision, submit

MARKUP = '<img src=x onerror="window.broken=1"><script>window.broken=1</script>'
GO = [decision("go", "live")]


def button(page, name):
    return page.locator("#ballot").get_by_role("button", name=name, exact=True)


def live(**fields):
    return applied("live", config_map("web", **fields))


def test_a_reviewer_goes_from_the_inbox_to_one_vote_and_users_text_stays_text(visit, team):
    page = visit(team.approver, viewport={"width": 375, "height": 700})
    expect(page.get_by_text("Nothing waits for your decision")).to_be_visible()
    gate = decision("go", "live", question=MARKUP, quorum=2, consequences=MARKUP)
    gate["options"] = [{"id": "canary", "description": MARKUP}, {"id": "full"}]
    gate["answers"] = [
        {"id": "share", "question": "Which share?", "type": "integer"},
        {"id": "zone", "question": "Which zone?", "choices": ["a", "b\u202e"]},
    ]
    run = submit(
        team,
        live(html=MARKUP),
        reservedDecisions=[gate],
        source={"utterance": f"{MARKUP} safe\u202eefas\x1b[2J {'w' * 300}"},
        assumptions=[{"id": "cache", "statement": "The cache is warm"}],
    )
    choice = {"option": "canary", "answers": {"share": 10, "zone": "b\u202e"}}
    run.ignores(run.vote(by=team.second_approver))
    page.get_by_role("link", name=MARKUP).click()

    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("blockquote")).to_contain_text(rf"{MARKUP} safe\u202eefas\x1b[2J")
    expect(page.locator("ins").filter(has_text="onerror")).to_be_visible()
    for words in ("The cache is warm", "it is deleted", "on configmaps", "must name an option"):
        expect(page.locator("main")).to_contain_text(words)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    expect(button(page, "Approve")).to_be_enabled()
    page.get_by_label("canary").check()
    page.get_by_label("Which zone?").select_option(index=2)
    page.get_by_label("Which share?").fill("10")
    page.get_by_label("Which share?").press("Enter")
    page.get_by_label("Comment").fill("half a sen")
    run.vote(by=team.second_approver, comment=MARKUP, **choice)
    expect(page.locator("#votes")).to_contain_text("1 of 2 approvals")
    page.keyboard.type("tence")
    assert page.locator("main img, main script").count() == 0

    button(page, "Approve").dblclick()
    expect(page.locator("#cast")).to_have_text("Approved. Your vote counted.")
    expect(page.locator("#standing")).to_contain_text("Succeeded")
    specs = [approval["spec"] for approval in team.admin.list("Approval")]
    (own,) = (spec for spec in specs if spec["approver"]["username"] == "release-manager")
    assert own.items() >= (choice | {"comment": "half a sentence"}).items()
    assert data(team, "web") == {"html": MARKUP}


def test_a_change_under_an_open_page_must_be_loaded_before_a_vote(visit, team):
    submit(team, live(v="shown"), reservedDecisions=GO).asks()
    page = visit(team.approver.within("default"), f"/decisions/{team.namespace}/it/go")
    expect(button(page, "Approve")).to_be_enabled()
    page.get_by_label("Comment").fill("not this")

    run = submit(team, live(v="swapped"), reservedDecisions=GO)
    expect(page.locator("#standing")).to_contain_text("no longer the one shown")
    expect(button(page, "Approve")).to_be_disabled()
    expect(button(page, "Reject")).to_be_disabled()
    expect(page.locator("#change")).to_contain_text("v: shown")

    page.get_by_role("link", name="Load the new change").click()
    expect(page.locator("#change")).to_contain_text("v: swapped")
    expect(button(page, "Reject")).to_be_enabled()
    button(page, "Reject").focus()
    for _ in range(2):  # held down
        page.keyboard.down("Enter")
        page.wait_for_timeout(100)
    page.keyboard.up("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert team.admin.list("Approval") == []
    page.get_by_role("dialog").get_by_role("button", name="Reject").click()
    expect(page.locator("#cast")).to_have_text("Rejected. Your vote counted.")
    assert "not this" in run.stalls("Failed", "Rejected")


@pytest.mark.slow
def test_the_buttons_wait_until_the_window_has_been_in_front_for_a_while(visit, team):
    submit(team, live(v="1"), reservedDecisions=GO).asks()
    page = visit(team.approver)
    # Playwright keeps every page visible and focused.
    page.add_init_script("""
        window.attention = {focused: false, hidden: false};
        document.hasFocus = () => attention.focused;
        Object.defineProperty(document, "hidden", {get: () => attention.hidden});
    """)
    page.goto(f"/decisions/{team.namespace}/it/go")
    approve = button(page, "Approve")

    def disabled_on(event, **attention):
        script = """(button, [event, now]) => {
            Object.assign(attention, now);
            (event === "visibilitychange" ? document : window).dispatchEvent(new Event(event));
            return button.disabled;
        }"""
        return approve.evaluate(script, [event, attention])

    def stays_disabled():
        expect(approve).to_be_visible()
        page.wait_for_timeout(900)
        return approve.is_disabled()

    assert stays_disabled() and disabled_on("focus", focused=True)
    expect(approve).to_be_enabled()
    assert disabled_on("visibilitychange", hidden=True) and stays_disabled()
    assert disabled_on("visibilitychange", hidden=False)
    expect(approve).to_be_enabled()
    assert disabled_on("blur", focused=False) and stays_disabled()


@pytest.mark.slow
def test_a_huge_change_says_what_is_folded_and_unfolds(visit, team):
    text = "\n".join(f"line {n}" for n in range(200))
    maps = [config_map(f"m{n}", text=text) for n in range(30)]
    submit(team, applied("live", *maps), reservedDecisions=GO).asks()
    page = visit(team.approver, f"/decisions/{team.namespace}/it/go")
    assert page.locator(".action").count() == 30
    assert re.search("Permissions.*30 actions: 30 create", page.inner_text("main"), re.S)
    assert page.locator("ins").count() < 1200
    expect(page.locator("#folded")).to_contain_text("30 of 30 actions")
    page.locator("#action-0 .unfold").click()
    expect(page.locator("#action-0")).to_contain_text("line 199")
    expect(page.locator("#folded")).to_contain_text("29 of 30 actions")
    button(page, "Show all").click()
    expect(page.locator("ins", has_text="line 199")).to_have_count(30)
    expect(page.locator("#folded")).to_be_hidden()


@pytest.mark.slow
def test_a_human_step_is_attested_and_an_unknown_outcome_is_settled(visit, team, tools):
    human = {"instructions": "Swap the disk.", "owners": {"groups": ["sre"]}}
    human["answers"] = [{"id": "serial", "question": "Its serial number?"}]
    tools.offer("hands", executor={"human": human})
    mute = tools.operator(lambda _: lambda handler: handler.say(200, b"?"), lookups=False)
    tools.offer("mute", mute, provides="sent", **undone_by(mute))
    note = config_map("note", said="${{ goals.a.outputs.serial }} ${{ goals.b.outputs.n }}")
    goals = tools.goal("a"), tools.goal("b", "sent", dependsOn=["a"]), applied("c", note)
    run = submit(team, *goals)

    page = visit(team.second_approver)
    page.get_by_role("link", name="Human step").click()
    page.get_by_label("Its serial number?").fill("S1")
    button(page, "I have done it").click()
    page.get_by_role("link", name="Next: outcome.b").click()

    expect(page.get_by_text("Outcome unknown")).to_be_visible()
    expect(button(page, "Reject")).to_have_count(0)
    page.locator("[value=happened]").check()
    page.get_by_label("Its outputs").fill("[]")
    button(page, "Record").click()
    expect(page.get_by_role("alert")).to_have_text("The outputs must be a JSON object.")
    page.get_by_label("Its outputs").fill('{"n": "told"}')
    button(page, "Record").click()
    run.reaches("Succeeded")
    assert eventually(lambda: data(team, "note")) == {"said": "S1 told"}
