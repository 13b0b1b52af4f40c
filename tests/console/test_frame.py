"""The frame: the token, navigation and error states."""

from playwright.sync_api import expect


def test_the_token_leaves_the_address_bar_and_no_cookie_is_set(visit, team):
    page = visit(team.approver)
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    expect(page.locator("#caller")).to_have_text("release-manager")
    assert "#" not in page.url
    assert page.context.cookies() == []

    page.goto("/nowhere")
    expect(page.get_by_text("There is no such page.")).to_be_visible()

    page.evaluate("localStorage.clear()")
    page.goto("/")
    expect(page.get_by_text("Open the console from your terminal")).to_be_visible()
