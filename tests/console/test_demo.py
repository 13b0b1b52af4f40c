"""intentctl demo --ui."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect


@pytest.mark.slow
@pytest.mark.parametrize(("verdict", "said"), [("Approve", "repaired"), ("Reject", "untouched")])
def test_the_story_waits_for_the_viewers_vote_and_then_ends(visit, tmp_path, verdict, said):
    with subprocess.Popen(
        [sys.executable, "-m", "intentctl", "demo", "--ui", "--no-browser"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            page = visit(next(line.strip() for line in process.stdout if "#token=" in line))
            page.get_by_role("link", name="shop/release-web").click()
            expect(page.locator("del")).to_have_text('"1.0"')
            page.get_by_role("button", name=verdict).click()
            if verdict == "Reject":
                page.get_by_role("dialog").get_by_role("button", name=verdict).click()
            expect(page.locator("#cast")).to_contain_text("Your vote counted")
            assert said in process.stdout.read()
            assert process.wait() == 0
        finally:
            process.terminate()
    assert list(tmp_path.iterdir()) == []
