"""What all commands share: help, the kubeconfig, failures, and the kubectl plugin."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import applied, config_map, intent
from tests.support.runs import submit

HELP_FOR_ALL = """
import sys, typer
from intentctl.cli.main import app
models = "intentctl.api.base"
for name in ["--help", *typer.main.get_command(app).commands]:
    app([name, "--help"], standalone_mode=False)
print("loaded:", sorted({"kopf", "kubernetes", "aiohttp", "yaml", models} & set(sys.modules)))
"""


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-c", HELP_FOR_ALL], capture_output=True, text=True)
    assert done.stdout.count("--as-group") >= 10, done.stderr
    assert done.stdout.endswith("loaded: []\n")


def test_kubectl_finds_the_plugin(team, monkeypatch):
    submit(team, applied("nothing")).reaches("Succeeded")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    stack = team.admin.stack

    def plugin(*arguments):
        command = [stack.kubectl, "intent", *arguments]
        return subprocess.check_output(command, env=stack.environment(), text=True)

    assert "all goals hold" in plugin("status", "it", "-n", team.namespace, "--as", "viewer")
    assert plugin("--help").startswith("Usage: kubectl intent ")


def test_a_context_in_a_merged_kubeconfig_chooses_the_namespace(cli, team, tmp_path, monkeypatch):
    submit(team, applied("nothing"))
    first = team.admin.stack.kubeconfig
    context = yaml.safe_load(first.read_text())["contexts"][0]["context"]
    contexts = [{"name": "team", "context": context | {"namespace": team.namespace}}]
    (tmp_path / "second").write_text(yaml.safe_dump({"contexts": contexts}))
    monkeypatch.setenv("KUBECONFIG", f"{first}{os.pathsep}{tmp_path / 'second'}")
    assert f"Intent {team.namespace}/it" in cli(None, "status", "it", "--context", "team")
    assert "no Intent it in namespace default" in cli(None, "status", "it", exits=1)
    assert "absent" in cli(None, "status", "it", "--context", "absent", exits=1)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda _: "", "is empty, or is not a kubeconfig"),
        (lambda _: "a: [", "cannot use the kubeconfig"),
        (lambda text: re.sub("authority-data: .*", "authority-data: Zm9v", text), "certificates"),
        (lambda text: re.sub("token: .*", "token: stale", text), "log in again"),
    ],
)
def test_a_damaged_kubeconfig_is_explained(cli, stack, tmp_path, damage, said):
    (tmp_path / "config").write_text(damage(stack.kubeconfig.read_text()))
    assert said in cli(None, "inbox", "--kubeconfig", tmp_path / "config", exits=1)


def test_the_controller_explains_a_missing_kubeconfig(tmp_path):
    command = [sys.executable, "-m", "intentctl", "run", "--kubeconfig", tmp_path / "absent"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == f"error: there is no kubeconfig at {tmp_path / 'absent'}\n"


def test_each_failure_is_one_line_that_names_its_cause(cli, team):
    wanted = intent("it", applied("nothing"))
    elsewhere = wanted | {"metadata": {"name": "it", "namespace": "other"}}
    misspelt = wanted | {"spec": wanted["spec"] | {"nongoals": []}}
    for who, arguments, manifest, cause in (
        (None, ["status", "it"], None, "there is no kubeconfig at"),
        (None, ["inbox", "--as-group", "sre"], None, "add --as"),
        (team.author, ["retry", "it"], None, f"no Intent it in namespace {team.namespace}"),
        (team.author, ["status", "../pods"], None, "cannot name an Intent"),
        (team.viewer, ["apply"], wanted, 'User "viewer" cannot patch'),
        (team.author, ["apply"], config_map("a"), "ConfigMap a is not an Intent"),
        (team.author, ["apply"], elsewhere, "names namespace other"),
        (team.author, ["apply"], misspelt, "nongoals"),
        (team.admin.within("absent"), ["apply"], wanted, '"absent" not found'),
    ):
        (line,) = cli(who, *arguments, manifest=manifest, exits=1).splitlines()
        assert line.startswith("error: ")
        assert cause in line
