"""approve --sign and reject --sign."""

import subprocess

import pytest
import yaml

from tests.support import applied, config_map, eventually
from tests.support.keys import Key
from tests.support.runs import decision, submit


@pytest.fixture
def run(team):
    return submit(team, applied("a", config_map("a")), reservedDecisions=[decision("go", "a")])


def test_a_viewer_signs_and_only_the_manifest_reaches_stdout(team, run, enact, tmp_path):
    key, comment = Key(tmp_path, "-t", "ecdsa"), "yes: \x1b[2J\u2028é\n"
    enact(approvers=[key.listed()])
    options = "--sign", key.path, "--digest", run.asks()["digest"], "--comment", comment
    done = team.viewer.intentctl("approve", "it", *options, "-o", "yaml")
    assert "The change" in done.stderr
    assert key.fingerprint in done.stderr
    assert (team.admin.list("Approval"), "\x1b" in done.stdout) == ([], False)
    assert yaml.safe_load(done.stdout)["spec"]["comment"] == comment
    team.deliverer().kubectl("apply", "-f", "-", stdin=done.stdout)
    run.reaches("Succeeded")


def test_a_rejection_is_signed_through_an_agent(cli, team, run, enact, tmp_path, monkeypatch):
    key, socket = Key(tmp_path), tmp_path / "agent"
    enact(approvers=[key.listed()])
    monkeypatch.chdir(tmp_path)  # the path of a socket must be short
    monkeypatch.setenv("SSH_AUTH_SOCK", socket.name)
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket.name]) as agent:
        try:
            eventually(lambda: not subprocess.run(["ssh-add", key.path]).returncode)
            key.path.unlink()
            options = "--sign", f"{key.path}.pub", "--digest", run.asks()["digest"], "-o", "json"
            team.deliverer().create(cli(team.viewer, "reject", "it", *options))
        finally:
            agent.terminate()
    run.stalls("Failed", "Rejected")
    assert "verifies" in cli(team.viewer, "verify", "it")


def test_a_choice_is_signed_as_the_server_will_store_it(cli, team, enact, tmp_path):
    key, share = Key(tmp_path), {"id": "share", "question": "How much?", "type": "number"}
    enact(approvers=[key.listed()])
    asked = decision("go", "a", options=[{"id": "some"}, {"id": "all"}], answers=[share])
    run = submit(team, applied("a", config_map("a")), reservedDecisions=[asked])
    options = "--digest", run.asks()["digest"], "--option", "some", "--answer", "share=2.0"
    signed = cli(team.viewer, "approve", "it", "--sign", key.path, *options, "-o", "json")
    team.deliverer().kubectl("create", "-f", "-", stdin=signed)
    run.reaches("Succeeded")
    assert "verifies" in cli(team.viewer, "verify", "it")


def test_a_terminal_is_asked_for_consent_and_then_for_the_passphrase(team, run, terminal, tmp_path):
    phrase = tmp_path.name
    key = Key(tmp_path, "-t", "ed25519", "-a", "1", passphrase=phrase)
    session = terminal(team.viewer, "approve", "it", "--sign", str(key.path))
    session.expect("[y/N]")
    session.type("y")
    session.expect("Enter passphrase")
    session.type(phrase)
    assert session.finish() == 0
    assert "BEGIN SSH SIGNATURE" in session.output


def test_what_cannot_sign_is_explained(cli, team, run, tmp_path, monkeypatch):
    weak = Key(tmp_path, "-t", "rsa", "-b", "1024")
    (tmp_path / "notes").write_text("no key")

    def said(*options, exits=1):
        digest = run.asks()["digest"]
        return cli(team.viewer, "approve", "it", "--digest", digest, *options, exits=exits)

    assert "would be ignored: an RSA key must have" in said("--sign", weak.path)
    assert "ssh-keygen could not sign" in said("--sign", tmp_path / "notes")
    assert "does not exist" in said("--sign", tmp_path / "absent", exits=2)
    assert "add --sign KEY" in said("-o", "yaml", exits=2)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install OpenSSH" in said("--sign", weak.path)
