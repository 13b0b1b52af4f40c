"""Remakes docs/images/decision.png on a temporary stack: python -m tests.console.screenshot"""

from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import yaml
from playwright.sync_api import expect, sync_playwright

from intentctl.api.names import account_user
from intentctl.dev.stack import Stack
from tests.console.client import console
from tests.console.conftest import QUIET, browser_program
from tests.support import Api, applied, config_map, eventually, manifest, policy
from tests.support.checkout import ROOT
from tests.support.runs import decision, submit
from tests.support.world import observed


def web(version, replicas):
    labels = {"app": "web"}
    pod = {"containers": [{"name": "web", "image": f"shop/web:{version}"}]}
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return manifest("apps/v1", "Deployment", "web", spec=spec)


def stage(stack):
    """A release that has one of its two approvals. Returns who has yet to vote."""
    admin = Api(stack).within("shop")
    cluster = ROOT / "controller/intentctl/dev/demo/cluster.yaml"
    for part in yaml.safe_load_all(cluster.read_text()):
        admin.apply(part)
    on_call, manager = (
        admin.as_user(name, ["release-managers"]) for name in ("on-call", "release-manager")
    )
    agent = admin.as_user(account_user("shop", "agent"))
    eventually(lambda: manager.can("approve", "intents", "intentctl.dev"))
    for present in (web("1.9", 3), config_map("smoke-tests", result="212 passed, 0 failed")):
        admin.apply(present)
    evidence = {"id": "tests", "description": "Smoke tests"}
    evidence["value"] = "goals.tests.outputs.objects[0].data.result"
    gate = decision("go-live", match="action.kind == 'Deployment'", quorum=2, evidence=[evidence])
    gate["question"] = "Put this release in front of customers?"
    admin.apply(policy("production", namespaces=["shop"], reservedDecisions=[gate]))
    release = applied("release", web("2.0", 5), dependsOn=["tests"])
    release["inputs"]["takeOwnership"] = True
    run = submit(
        SimpleNamespace(admin=admin, author=agent),
        observed("tests", config_map("smoke-tests")),
        release,
        name="release-web",
        source={"utterance": "Ship 2.0 once the smoke tests pass, with room for the sale."},
    )
    run.vote(run.asks("production/go-live"), by=on_call, comment="Preview looks right.")
    run.vote(run.asks("intentctl-default/agent-write"), by=on_call)
    eventually(lambda: [len(ask["votes"]) for ask in run.status["pendingDecisions"]] == [1])
    return manager


def main():
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            stack.up()
            with console(stage(stack)) as link, sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=browser_program(), args=[*QUIET, "--disable-lcd-text"]
                )
                page = browser.new_page(viewport={"width": 1120, "height": 700})
                page.goto(link.replace("/#", "/decisions/shop/release-web/production/go-live#"))
                expect(page.get_by_role("button", name="Approve")).to_be_enabled()
                page.screenshot(path=ROOT / "docs/images/decision.png", full_page=True)
        finally:
            stack.down()


if __name__ == "__main__":
    main()
