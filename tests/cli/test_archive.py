"""Archiving to a folder and to a real S3 server, and pruning."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import pytest

from intentctl.api import names
from intentctl.client.places import Folder
from intentctl.dev import binaries
from tests.support import applied, config_map, eventually, manifest, refused
from tests.support.runs import submit
from tests.support.team import RBAC

ACCESS = {"AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": "tests-secret"}


@pytest.fixture
def archivist(team):
    who = team.admin.as_user(f"archivist-{team.namespace}")
    team.admin.create(
        manifest(
            f"{RBAC}/v1",
            "ClusterRoleBinding",
            who.user,
            roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "intentctl-archivist"},
            subjects=[{"kind": "User", "name": who.user}],
        )
    )
    eventually(lambda: who.within("").can("prune", "records", names.GROUP))
    return who


@pytest.fixture
def run(team):
    """Three sealed runs. The first has evidence in Records of its own."""
    for number, value in enumerate(("x" * 20_000, "2", "3"), 1):
        run = submit(team, applied("a", config_map("a", v=value)))
        run.reaches("Succeeded")
        eventually(lambda: len(held(team, "ledger")) == number)  # noqa: B023
    return run


@pytest.fixture
def keys(team, cli, tmp_path):
    (file := tmp_path / "keys.pem").write_text(cli(team.viewer, "keys"))
    return file


def held(team, holds):
    return team.admin.list("Record", labelSelector=f"{names.HOLDS_LABEL}={holds}")


@pytest.fixture(scope="module")
def seaweed(tmp_path_factory):
    """A private SeaweedFS. It takes no write for its first 15 s."""
    weed = binaries.cached("seaweedfs-4.18", "seaweedfs==4.18") / "weed"
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(8)]
        free = iter([listener.getsockname()[1] for listener in listeners])
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": next(free) for part in parts for kind in ("", ".grpc")}
    home = tmp_path_factory.mktemp("s3")
    command = [weed, "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=8"]
    command += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-volume.max=30"]
    command += ["-master.raftHashicorp", "-master.electionTimeout=1s"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    options = {"cwd": home, "env": ACCESS | {"HOME": str(home)}}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, **options) as server,
    ):
        try:
            master = f"-master=127.0.0.1:{ports['master.port']}.{ports['master.port.grpc']}"
            yield ports["s3.port"], partial(subprocess.run, [weed, "shell", master], **options)
        finally:
            server.kill()
            for port in ports.values():  # it puts a socket for each service there
                for left in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                    left.unlink()


@pytest.fixture
def bucket(seaweed, monkeypatch):
    """Its credentials are always set, so that none are looked for."""
    port, shell = seaweed
    for name in [n for n in os.environ if n.startswith("AWS_") or n.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    endpoint = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_ALLOW_HTTP": "true"}
    for name, value in (ACCESS | endpoint).items():
        monkeypatch.setenv(name, value)
    eventually(lambda: _listens(port), timeout=60)
    shell(input=b"s3.bucket.create -name audit\n", check=True)
    return "s3://audit/history"


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def test_nothing_is_pruned_unless_its_copy_reads_back(team, cli, run, tmp_path, monkeypatch):
    before, put = team.admin.list("Record"), Folder.put
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "put", lambda s, key, data: put(s, key, data.replace(b"Run", b"Ran")))
        assert "differs" in cli(team.admin, "archive", "--to", tmp_path, "--prune", exits=1)
    assert "differs" in cli(team.admin, "archive", "--to", tmp_path, "--prune", exits=1)
    assert team.admin.list("Record") == before


def test_pruning_with_no_copy_needs_a_yes(team, cli, archivist, run, terminal):
    assert "nothing was deleted" in cli(archivist, "prune", "it", exits=1)
    asked = terminal(archivist, "prune", "it")
    asked.expect("for good?")
    asked.type("")
    assert (asked.finish(), len(held(team, "ledger"))) == (1, 3)
    cli(archivist, "prune", "it", "--yes")
    assert len(held(team, "ledger")) == 1
    assert json.loads(cli(team.viewer, "attest", "it"))["signatures"]


def test_only_the_verb_at_cluster_scope_prunes_and_never_state(team, cli, archivist, run):
    owner = team.admin.as_user("owner")
    team.bind("intentctl-archivist", owner)
    team.grant(owner, ["*"], ["*"], groups=["*"])
    assert "the verb prune" in cli(owner, "prune", "it", "--yes", exits=1)
    state = held(team, "ledger")[0]
    state["metadata"] = {"name": "shelf", "labels": {names.HOLDS_LABEL: "state"}}
    team.admin.as_controller().create(state)
    for kind, name in (("Record", "shelf"), ("CapabilityPlan", "it")):
        with refused("'intentctl-controller-only'"):
            team.admin.delete(kind, name)


@pytest.mark.parametrize("kind", ["folder", pytest.param("s3", marks=pytest.mark.slow)])
def test_a_pruned_history_says_so_and_is_whole_with_its_archive(
    team, cli, archivist, run, keys, tmp_path, request, kind
):
    to = request.getfixturevalue("bucket") if kind == "s3" else tmp_path / "archive"
    assert cli(archivist, "archive", "--to", to, "-o", "json")[0]["pruned"] == 0
    assert "a checkpoint" in cli(None, "verify", "-f", to, "--keys", keys)
    assert "0 new" in cli(archivist, "archive", "--to", to, "--prune")
    assert (len(held(team, "ledger")), held(team, "evidence")) == (1, [])
    assert "was pruned or removed" in cli(team.viewer, "verify", "it", exits=1)
    assert "was pruned or removed" in cli(team.viewer, "history", "it")
    assert "add --archive" in cli(team.viewer, "diff", "it", exits=1)
    assert "Run 1" in cli(team.viewer, "history", "it", "--archive", to)

    run.retry()
    run.reaches("Succeeded", run=4)
    assert "verifies" in cli(team.viewer, "verify", "it", "--archive", to)
    team.author.delete("Intent", "it")
    eventually(lambda: not team.admin.find("CapabilityPlan", "it"))
    cli(archivist, "archive", "it", "--to", to, "--prune")
    assert team.admin.list("Record") == []
    assert "its deletion" in cli(None, "verify", "-f", to, "--keys", keys)
    assert json.loads(cli(None, "attest", "-f", to, "--run", 1))["signatures"]
    if kind == "s3":
        assert "cannot use the archive" in cli(None, "history", "-f", "s3://absent", exits=1)
