"""Shell completion, with real bash and kubectl."""

import json
import os
import pty
import socket
import subprocess
import sys
import threading
import tomllib
from http.server import HTTPServer

import pytest
from typer.testing import CliRunner

from intentctl.cli.main import app
from tests.support import applied, config_map
from tests.support.checkout import ROOT
from tests.support.commands import flags
from tests.support.runs import Run, decision, submit
from tests.support.serving import Handler


@pytest.fixture(autouse=True)
def _programs(tmp_path, monkeypatch):
    """The project's scripts, on PATH."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for name, entry in project["scripts"].items():
        module, function = entry.split(":")
        script = f"#!{sys.executable}\nimport {module}\n{module}.{function}()\n"
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("INTENTCTL_COMPLETION_SECONDS", "60")


def offered(*words):
    """In this process, by the protocol of bash's script."""
    asked = {"COMP_WORDS": "\n".join(["intentctl", *words]), "COMP_CWORD": str(len(words))}
    asked["_INTENTCTL_COMPLETE"] = "complete_bash"
    result = CliRunner().invoke(app, env=asked, prog_name="intentctl", catch_exceptions=False)
    return result.output.split()


def kubeconfig(folder, port):
    path = folder / "kubeconfig"
    cluster = {"name": "c", "cluster": {"server": f"http://127.0.0.1:{port}"}}
    context = {"name": "c", "context": {"cluster": "c"}}
    config = {"clusters": [cluster], "contexts": [context], "users": [], "current-context": "c"}
    path.write_text(json.dumps(config))
    return str(path)


def test_tab_in_bash_and_kubectl_completes_from_the_cluster_that_the_line_names(team, tmp_path):
    gate = [decision("go-live", "a")]
    submit(team, applied("a", config_map("a")), name="release", reservedDecisions=gate).asks()
    cluster = f"--kubeconfig={team.admin.stack.kubeconfig} --namespace={team.namespace}"
    line = f"intentctl approve {cluster} --as {team.agent.user} rel\t--dec\t\t"
    ours, theirs = pty.openpty()
    environment = os.environ | {"HOME": str(tmp_path), "TERM": "dumb"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        ["bash", "--norc", "-i"], env=environment, start_new_session=True, cwd=tmp_path, **streams
    ) as bash:
        os.close(theirs)
        setup = 'eval "$(intentctl --show-completion)"'
        os.write(ours, f"{setup}\n{line}>line\x01echo \nexit\n".encode())
        with pytest.raises(OSError, match="Input/output"):
            while os.read(ours, 65536):
                pass
        os.close(ours)
    assert bash.returncode == 0
    assert (tmp_path / "line").read_text().endswith(" release --decision go-live\n")

    kubectl = team.admin.stack.root / "bin/kubectl"
    words = "__complete", "intent", "status", *flags(team.viewer), ""
    own = os.environ | {"KUBECONFIG": str(team.admin.stack.kubeconfig)}
    assert subprocess.check_output([kubectl, *words], env=own, text=True) == "release\n:0\n"


def test_namespaces_and_candidates(team):
    spec = {"source": {"utterance": "Goal: scale web to 3 replicas"}}
    head = {"apiVersion": "intentctl.dev/v1alpha1", "kind": "Intent"}
    team.author.create(head | {"metadata": {"name": "it"}, "spec": spec})
    (candidate,) = Run(team, "it").reaches("NeedsClarification")["drafts"]["candidates"]
    assert offered("adopt", "it", *flags(team.author), "--pick", "") == [candidate["id"]]
    cluster = "--kubeconfig", str(team.admin.stack.kubeconfig)
    assert offered("history", *cluster, "-n", team.namespace[:-1]) == [team.namespace]


def test_a_caller_with_no_right_is_offered_nothing(team, capfd):
    submit(team, applied("a", config_map("a")))
    assert offered("status", *flags(team.admin.as_user("stranger")), "") == []
    assert capfd.readouterr() == ("", "")


def test_only_names_that_mean_nothing_to_a_shell_are_offered(tmp_path):
    """No real API server holds such names, but a kubeconfig may point at anything."""
    names = ["web", "$(id)", "a b", "a\nb", "--yes", "`id`", "*", "a;b", "\x1b[2J", "~"]

    class Names(Handler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"rows": [{"cells": [n]} for n in names]}).encode())

    with HTTPServer(("127.0.0.1", 0), Names) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        cluster = kubeconfig(tmp_path, server.server_port)
        assert offered("status", "--kubeconfig", cluster, "") == ["web"]


@pytest.mark.timeout(30)
def test_a_server_that_never_answers_gives_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTCTL_COMPLETION_SECONDS", "1")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        cluster = kubeconfig(tmp_path, mute.getsockname()[1])
        assert offered("status", "--kubeconfig", cluster, "") == []
