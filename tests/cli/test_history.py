"""history, diff, verify, export, attest and keys, against the real controller."""

import asyncio
import base64
import json
import random

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import SSlibKey

from intentctl.api import names
from intentctl.client import histories
from intentctl.client.keys import published
from intentctl.client.session import open_session
from intentctl.cluster.connection import Connection
from intentctl.governance.verification import faults
from intentctl.runtime.records import Owner
from tests.support import applied, config_map, eventually, intent, manifest
from tests.support.runs import Run, decision, submit
from tests.support.world import all_stored, computed, failing, patched


def site(version, *more, **spec):
    check = [f"objects[0].data.v == '{version}'"]
    return intent(
        "it", applied("site", config_map("site", v=version), success=check), *more, **spec
    )


def predicate(envelope):
    return json.loads(base64.b64decode(envelope["payload"]))["predicate"]


def delete(run):
    run.team.author.delete("Intent", run.name)
    eventually(lambda: not run.admin.find("CapabilityPlan", run.name))


@pytest.fixture
def released(team, cli):
    """Two revisions: the second by another editor, and approved."""
    run = Run(team, "it")
    cli(team.author, "apply", "--reason", "First release", manifest=site("1"))
    run.reaches("Succeeded", run=1)
    second = site("2", reservedDecisions=[decision("go", "site")])
    cli(team.admin, "apply", "--reason", "Fix \x1b[2Jcheckout", manifest=second)
    run.vote(comment="looks right")
    run.reaches("Succeeded", run=2)
    return run


def test_history_tells_who_why_votes_changes_and_undo_after_deletion(team, cli, released):
    cli(team.author, "apply", manifest=site("3", failing("site")))
    released.approve_until("Failed")
    delete(released)
    said = cli(team.viewer, "history", "it")
    for words in (
        "submitted by author",
        "Why: First release",
        "Why: Fix \\x1b[2Jcheckout",
        "release-manager approved go: looks right",
        'data.v: "1" → "2"',
        "site: verified objects[0].data.v == '2'",
        "site: undo: updated ConfigMap",
        'data.v: "3" → "2"',
    ):
        assert words in said
    assert "TaskStarted" not in said
    assert "TaskStarted" in cli(team.viewer, "history", "it", "--all")
    runs = cli(team.viewer, "history", "it", "-o", "json")["runs"]
    assert [run["outcome"] for run in runs] == ["Succeeded", "Succeeded", "Failed"]
    assert "reason" not in runs[2]
    assert "up to its deletion" in cli(team.viewer, "verify", "it")


def test_a_certificate_verifies_with_an_independent_implementation(team, cli, released):
    envelope = json.loads(cli(team.viewer, "attest", "it"))
    listed = cli(team.viewer, "keys", "-o", "json")
    keys = [
        SSlibKey.from_crypto(load_pem_public_key(k["pem"].encode()), k["keyid"]) for k in listed
    ]
    assert Envelope.from_dict(json.loads(json.dumps(envelope))).verify(keys, 1)
    first = json.loads(cli(team.viewer, "attest", "it", "--run", 1))
    with pytest.raises(VerificationError):
        Envelope.from_dict(json.loads(json.dumps(envelope | {"payload": first["payload"]}))).verify(
            keys, 1
        )
    statement, run = json.loads(base64.b64decode(envelope["payload"])), predicate(envelope)
    assert envelope["payloadType"] == "application/vnd.in-toto+json"
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert f"sha256:{statement['subject'][0]['digest']['sha256']}" == run["plan"]["intentHash"]
    live, (change,) = team.admin.get("ConfigMap", "site")["metadata"], run["changes"]
    assert (change["uid"], change["version"]) == (live["uid"], live["resourceVersion"])
    assert change["fields"] == [{"path": "data.v", "before": "1", "after": "2"}]
    assert run["decisions"][0]["votes"][0]["user"] == "release-manager"
    assert (run["complete"], run["verification"][0]["result"]) == (True, "Succeeded")
    assert "no run 3 that has ended" in cli(team.viewer, "attest", "it", "--run", 3, exits=1)


def test_diff_compares_revisions_and_files(team, cli, released):
    said = cli(team.viewer, "diff", "it")
    for words in ("by author", "Why: First release", "site changed", '- "1"', '+ "2"', "go added"):
        assert words in said
    assert "go removed" in cli(team.viewer, "diff", "it", "--from", 2, "--to", 1)
    same = site("2", reservedDecisions=[decision("go", "site")])
    assert cli(team.viewer, "diff", "-o", "json", manifest=same)["differences"] == []
    assert '+ "Once"' in cli(team.viewer, "diff", manifest=site("2", lifecycle="Once"))
    assert "runs 1, 2" in cli(team.viewer, "diff", "it", "--from", 9, exits=1)


def test_a_stale_reason_is_not_passed_on_and_the_latest_editor_is_named(team, cli):
    run = Run(team, "it")

    def version(number, reason=None):
        body = intent("it", computed("n", {"n": number}), desiredState="Paused")
        body["metadata"]["annotations"] = {names.CHANGE_CAUSE: reason} if reason else {}
        return body

    def revise(who, *arguments, body):
        if arguments:
            cli(who, "apply", *arguments, manifest=body)
        else:
            who.apply(body, force="true")
        run.reaches("Paused")

    revise(team.author, "--reason", "bump", body=version(1))
    assert "unchanged" in cli(team.author, "apply", manifest=version(1))
    assert "not recorded" in cli(team.author, "apply", "--reason", "late", manifest=version(1))
    revise(team.agent, "--reason", "bump", body=version(2))
    revise(team.author, body=version(3))
    revise(team.agent, body=version(4, "from Git"))
    revise(team.agent, body=version(5, "from Git"))
    runs, agent = cli(team.viewer, "history", "it", "-o", "json")["runs"], team.agent.user
    assert [(run["editor"], run.get("reason")) for run in runs] == [
        ("author", "bump"),
        (agent, "bump"),
        ("author", None),
        (agent, "from Git"),
        (agent, None),
    ]


def test_intents_that_had_one_name_are_kept_apart(team, cli):
    uids = []
    for goal in (applied("a", config_map("a")), applied("b", config_map("b"), irreversible=True)):
        run = submit(team, goal)
        run.reaches("AwaitingApproval" if uids else "Succeeded")
        uids.append(team.admin.get("Intent", "it")["metadata"]["uid"])
        delete(run)
    assert f"--uid {uids[0][:8]}" in cli(team.viewer, "history", "it")
    assert cli(team.viewer, "history", "it", "--uid", uids[0][:8], "-o", "json")["uid"] == uids[0]
    assert [one["uid"] for one in cli(team.viewer, "verify", "it", "-o", "json")] == uids
    assert predicate(cli(team.viewer, "attest", "it", "-o", "json"))["outcome"] == "Deleted"


def test_an_export_verifies_offline_across_a_rotation(team, cli, released, tmp_path):
    export, old, keys = tmp_path / "it.json", tmp_path / "old.pem", tmp_path / "keys.pem"
    old.write_text(cli(team.admin.as_user("anyone"), "keys"))
    assert "forbidden" in cli(team.author, "keys", "rotate", exits=1)
    current = cli(team.admin, "keys", "rotate", "-o", "json")[-1]["keyid"]

    def signed_anew():
        released.retry()
        released.reaches("Succeeded")
        return current in str(team.admin.get("CapabilityPlan", "it"))

    eventually(signed_anew)
    keys.write_text(cli(team.viewer, "keys"))
    export.write_text(cli(team.viewer, "export", "it"))
    assert "up to a checkpoint, signed at 2" in cli(None, "verify", "-f", export, "--keys", keys)
    assert "not among the trusted" in cli(None, "verify", "-f", export, "--keys", old, exits=1)
    assert "cannot vouch for itself" in cli(None, "verify", "-f", export, exits=1)
    whole = export.read_text()
    for text, words in (
        (whole.replace("First release", "Other release"), "entry 0: altered"),
        (whole[:-50], "cut off"),
        (json.dumps(json.loads(whole) | {"keys": keys.read_text()}), "keys: unknown field"),
        (json.dumps(json.loads(whole) | {"histories": []}), "there is no history"),
    ):
        export.write_text(text)
        assert words in cli(None, "verify", "-f", export, "--keys", keys, exits=1)


def test_the_private_key_stays_in_its_secret(team, released):
    system = team.admin.within(names.SYSTEM_NAMESPACE)
    held = system.get("Secret", names.SIGNING_KEY)["data"]["private.pem"]
    private = base64.b64decode(held).decode().split("\n")[1]
    shown = all_stored(team)
    public = f"{shown}{system.list('ConfigMap')}{team.admin.stack.controller.log.read_text()}"
    assert private not in public
    assert held not in public
    controller = system.as_controller()
    assert not team.admin.as_controller().can("get", "secrets")
    for verb in ("list", "create", "patch"):  # it can get the credentials of Capabilities
        assert not controller.can(verb, "secrets")
        assert not controller.can(verb, "secrets", name="another")
    assert not system.as_user("anyone").can("get", "secrets", name=names.SIGNING_KEY)


def test_no_certificate_holds_a_secrets_values(team, cli):
    team.admin.create(manifest("v1", "Secret", "key", stringData={"k": "hunter2"}))
    labelled = manifest("v1", "Secret", "key")
    labelled["metadata"]["labels"] = {"tier": "web"}
    submit(team, patched("label", labelled)).approve_until("Succeeded")
    said = str(predicate(cli(team.viewer, "attest", "it", "-o", "json")))
    assert "metadata.labels" in said
    assert not any(value in said for value in ("hunter2", base64.b64encode(b"hunter2").decode()))


def test_a_large_intent_keeps_its_commits_small_and_its_evidence_whole(team, cli):
    blobs = [random.Random(n).randbytes(250_000).hex() for n in range(2)]
    goals = [applied(f"g{n}", config_map(f"m{n}", v=blob)) for n, blob in enumerate(blobs)]
    run = submit(team, *goals)
    run.reaches("Succeeded")
    assert len(json.dumps(team.admin.get("CapabilityPlan", "it"))) < 64 << 10
    delete(run)
    cli(team.viewer, "verify", "it")
    changes = predicate(cli(team.viewer, "attest", "it", "-o", "json"))["changes"]
    assert {change["fields"][0]["after"]["data"]["v"] for change in changes} == set(blobs)
    evidence = team.admin.list("Record", labelSelector=f"{names.HOLDS_LABEL}=evidence")
    team.admin.delete("Record", evidence[0]["metadata"]["name"])
    assert "entry 0: its evidence" in cli(team.viewer, "verify", "it", exits=1)


@pytest.mark.parametrize("meanwhile", ["runs", "deletion"])
def test_sealing_between_two_reads_is_no_alarm(team, cli, monkeypatch, meanwhile):
    run, list_items = submit(team, computed("n", {})), Connection.items
    run.reaches("Succeeded")

    async def late(self, path, **options):
        monkeypatch.undo()
        for _ in range(2):
            run.retry()
            run.reaches("Succeeded")
        eventually(lambda: len(team.admin.list("Record")) == 3)
        if meanwhile == "deletion":
            delete(run)
        return await list_items(self, path, **options)

    monkeypatch.setattr(Connection, "items", late)
    assert "verifies" in cli(team.viewer, "verify", "it")


def test_evidence_that_waits_for_the_first_commit_is_no_alarm(bare_team, cli):
    uid = bare_team.author.create(site("1"))["metadata"]["uid"]
    early = {"intent": "it", "intentUid": uid, "first": 0, "digest": "sha256:0", "data": ""}
    record = Owner(bare_team.namespace, "it", uid).object("Record", early)
    bare_team.admin.as_controller().create(record)
    assert "there is no history" in cli(bare_team.viewer, "verify", "it", exits=1)


@pytest.mark.slow
def test_a_long_run_verifies_at_every_moment(team):
    chain = [
        applied(f"s{n}", config_map(f"m{n}"), dependsOn=[f"s{n - 1}"] * (n > 0), success=["true"])
        for n in range(120)
    ]
    run = submit(team, *chain)

    async def check_until_the_end():
        async with open_session(str(team.admin.stack.kubeconfig), None, team.namespace) as session:
            keys, sizes = await published(session, names.SYSTEM_NAMESPACE), set()
            while "RunSucceeded" not in run.events() or not sizes:
                for history in await histories.in_cluster(session, "it"):
                    assert faults(history, keys) == []
                    sizes.add(len(history.records))
            return sizes

    assert max(asyncio.run(check_until_the_end())) > 1
