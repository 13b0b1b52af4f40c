"""`wrap`, `plan` and `apply` with bundles."""

import json

import pytest
from typer.testing import CliRunner

from intentctl.cli.main import app
from intentctl.client import dialect
from intentctl.runtime.artifacts import HOSTS_VARIABLE
from tests.support import config_map, intent
from tests.support.bundles import Flux, bundle_of, from_bundle, noisy, tarred, text_of
from tests.support.runs import Run, data

LARGE = [noisy("a", 120_000), noisy("b", 120_000), config_map("c", run="${{ github.sha }}")]


def wrapped(*objects, form="text", exits=0):
    given = ["wrap", "--name", "it", "--service-account", "deployer", "-f", "-"]
    given += ["-o", "json"] * (form == "json")
    result = CliRunner().invoke(app, given, input=text_of(*objects), catch_exceptions=False)
    assert result.exit_code == exits, result.output
    return result.output


def documents(text):
    return [document for _, document in dialect.load(text, "")]


def test_wrap_makes_a_bundle_only_when_needed_and_always_the_same():
    assert len(documents(wrapped(config_map("a", k="x" * 200_000)))) == 1
    assert len(documents(wrapped(config_map("a", k="<" * 50_000)))) == 2
    *parts, made = documents(text := wrapped(*LARGE))
    bundle = made["spec"]["goals"][0]["inputs"]["bundle"]
    names = [f"it-{bundle['digest'][7:23]}-{n}" for n in range(2)]
    assert bundle["configMaps"] == [part["metadata"]["name"] for part in parts] == names
    assert all(part["immutable"] for part in parts)
    assert text == wrapped(*(dict(reversed(item.items())) for item in LARGE))
    assert json.loads(wrapped(*LARGE, form="json"))["items"] == [*parts, made]


def test_wrap_refuses_what_the_controller_would():
    many = [config_map(f"c{n}", k="x" * 100) for n in range(2001)]
    assert "more than 2000 objects" in wrapped(*many, exits=1)
    assert "over the limit of 32 ConfigMaps" in wrapped(noisy("a", 5_950_000), exits=1)


@pytest.mark.parametrize("form", ["text", "json"])
def test_kubectl_applies_what_wrap_prints(team, form):
    team.grant(team.author, ["create", "get"], ["configmaps"])
    text = wrapped(*LARGE, form=form)
    team.author.kubectl("apply", "-f", "-", stdin=text)
    Run(team, "it").reaches("Succeeded")
    assert [data(team, name) for name in "abc"] == [item["data"] for item in LARGE]
    assert team.author.kubectl("apply", "-f", "-", stdin=text).stdout.count("unchanged") == 3


def test_plan_and_apply_take_what_wrap_prints(cli, team):
    text = wrapped(*LARGE)
    forecast = cli(team.admin, "plan", "-o", "json", manifest=wrapped(*LARGE, form="json"))
    assert len(forecast["tasks"][0]["actions"]) == 3
    assert "ConfigMap" in cli(team.author, "plan", manifest=text)
    assert "cannot create" in cli(team.author, "apply", manifest=text, exits=1)
    assert team.admin.list("Intent") == []

    team.grant(team.author, ["create"], ["configmaps"])
    assert cli(team.author, "apply", "--wait", manifest=text).count("-0 created") == 1
    assert data(team, "c") == {"run": "${{ github.sha }}"}
    assert cli(team.author, "apply", manifest=text).count("unchanged") == 3
    assert cli(team.author, "apply", "-o", "json", manifest=text)["result"] == "unchanged"
    # One who cannot read the ConfigMaps plans from the run's own copy.
    assert "no new run" in cli(team.author, "plan", manifest=documents(text)[-1])


def test_plan_reads_a_bundle_from_the_cluster_or_says_why_not(cli, team):
    bundle, part = bundle_of(config_map("a"))
    body = intent("it", from_bundle("app", bundle))
    assert "does not exist" in cli(team.admin, "plan", manifest=body, exits=5)
    team.admin.create(part)
    assert "you may not read it" in cli(team.author, "plan", manifest=body, exits=5)
    assert f"ConfigMap {team.namespace}/a" in cli(team.admin, "plan", manifest=body)

    other = text_of(bundle_of(config_map("b"))[1], body)
    assert "exists with other content" in cli(team.admin, "apply", manifest=other, exits=1)


def test_plan_checks_that_the_account_may_read_the_bundle(cli, team):
    team.grant(team.service_account("reader"), ["*"], ["configmaps"], names=["a"])
    bundle, part = bundle_of(config_map("a"))
    body = intent("it", from_bundle("app", bundle), authorization={"serviceAccountName": "reader"})
    forecast = cli(team.admin, "plan", "-o", "json", manifest=text_of(part, body), exits=3)
    assert '["configmaps"],"verbs":["get"]' in forecast["problem"]["message"]


def test_only_the_sources_own_artifact_is_fetched_and_no_answer_is_repeated(cli, team, monkeypatch):
    artifact = tarred({"a.yaml": text_of(config_map("a"))})

    def plan(exits=5, **how):
        flux.asked.clear()
        body = intent("it", from_bundle("app", flux.publish(artifact, **how)))
        said = json.dumps(cli(team.admin, "plan", "-o", "json", manifest=body, exits=exits))
        assert "private words" not in said
        return said

    with Flux(team) as flux:
        flux.allow()
        assert "is not on a host" in plan() and not flux.asked
        monkeypatch.setenv(HOSTS_VARIABLE, flux.address)
        assert "create ConfigMap" in plan(exits=0)
        assert "create ConfigMap" in plan(exits=0, kind="OCIRepository")
        own = f"/gitrepository/{team.namespace}/app"
        for path in ("/gitrepository/other/app/a.tar.gz", f"{own}/../../other/app/a.tar.gz"):
            assert "is not under" in plan(at=path) and not flux.asked
        for status in (302, 500):
            assert "cannot be downloaded" in plan(answer=(status, b"private words"))
            assert len(flux.asked) == 1
        assert "another digest" in plan(answer=(200, b"private words"))
        assert "more than 16 MiB" in plan(exits=3, answer=(200, b" " * (17 << 20)))
