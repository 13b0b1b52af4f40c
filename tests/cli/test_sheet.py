"""intentctl sheet, against a real cluster."""

import json
import shutil
import subprocess
import zipfile
from datetime import datetime

import pytest
from openpyxl import load_workbook

from intentctl.workbook import exporting, importing
from tests.cli.book import REVIEWS, Book
from tests.support import applied, config_map, eventually, manifest
from tests.support.runs import data, decision, settle, submit


@pytest.fixture
def book(cli, team, tmp_path):
    return Book(cli, team, tmp_path / "ops.xlsx")


def plain(team, name, **spec):
    return submit(team, applied("a", config_map(name, v="1")), name=name, **spec)


def gated(team, name, value="2", **fields):
    goals = applied("a", config_map(name, v=value)), applied("b", dependsOn=["a"])
    return submit(team, *goals, name=name, reservedDecisions=[decision("go", "a", **fields)])


def test_the_sheets_show_the_cluster_with_text_as_text_and_no_secret(team, book):
    secret = manifest("v1", "Secret", "key", stringData={"k": "hunter2-value"})
    team.admin.kubectl("apply", "-f", "-", stdin=secret)  # which copies it into an annotation
    label = manifest("v1", "Secret", "key") | {"metadata": {"name": "key", "labels": {"a": "b"}}}
    patch = {"id": "a", "outcome": "objects.patched", "inputs": {"objects": [label]}}
    submit(team, patch, name="secret").asks()
    words = '=HYPERLINK("x")\x07\u202e _x0041_'
    plain(team, "once", lifecycle="Once", source={"utterance": words}).reaches("Succeeded")
    asked = gated(team, "gate", question="@ready?").asks()
    team.admin.patch("ConfigMap", "once", {"data": {"v": "drifted"}})
    assert "3 Intents, 2 decisions waiting" in book.export()

    once = next(row for row in book.rows("Intents") if row["Intent"] == "once")
    assert (once["Phase"], type(once["Created (UTC)"])) == ("Succeeded", datetime)
    assert once["Author's own words (unchecked)"] == r'=HYPERLINK("x")\x07\u202e _x005F_x0041_'
    reviews = {row["Intent"]: row for row in book.rows(REVIEWS)}
    assert (reviews["gate"]["Question"], reviews["gate"]["Digest"]) == ("@ready?", asked["digest"])
    assert "v: '2'" in reviews["gate"]["Change"].replace('"', "'")
    assert "Secret" in reviews["secret"]["Cannot be undone"]
    edge = [(r["Task"], r["Waits for"], r["Holds up"]) for r in book.rows("Frontier")]
    assert edge[0] == ("a", "decision go", "b") and len(edge) == 2
    assert [row["Needs"] for row in book.rows("Task ledger")][:2] == [None, "a"]
    actual = next(row for row in book.rows("Intent against actual") if row["Intent"] == "once")
    assert actual["Verdict"] == "Differs" and "drifted" in actual["Actual (-) and wanted (+)"]
    assert {r["Result"] for r in book.rows("Evidence") if r["Kind"] == "History"} == {"Verifies"}
    assert ("once", "RunSucceeded") in {(r["Intent"], r["Event"]) for r in book.rows("Audit")}
    assert {r["Measure"]: r["Value"] for r in book.rows("Health")}["Decisions waiting"] == 2

    sheet = load_workbook(book.path)["Intents"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("C2", "A1:N4")
    assert "pause" in sheet.data_validations.dataValidation[0].formula1
    with zipfile.ZipFile(book.path) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    for absent in (b"<f>", b"hunter2", b"aHVudGVyMi"):
        assert absent not in everything


def test_commands_on_intents_act_once(team, book, tmp_path):
    names = "pause", "run", "retry", "cancel", "reverify", "archive"
    runs = {name: plain(team, name) for name in names}
    for run in runs.values():
        run.reaches("Succeeded")
    runs["run"].desire("Paused")
    book.export()
    for name in names:
        book.write("Intents", name, Command=f" {name.title()} ")
    preview = book.cli(team.author, "sheet", "import", book.path, exits=3)
    assert "UNDONE" in preview and "add --archive-to" in preview and "Nothing was sub" in preview
    assert "not imported, or were refused (archive in Intents row 2" in book.export(exits=1)
    assert team.admin.get("Intent", "pause")["metadata"]["generation"] == 1
    said = book.take(by=team.viewer, exits=3)
    assert "intentctl-author" in said["cancel"] and said["reverify"].startswith("unknown")

    team.grant(team.author, ["get"], ["configmaps"])
    said = book.take("--archive-to", tmp_path / "kept")
    assert {result.partition(":")[0] for result in said.values()} == {"done"}
    assert "its history verifies; objects that match: 1 of 1" in said["reverify"]
    assert list((tmp_path / "kept" / team.namespace / "archive").rglob("*.json"))
    desired = {i["metadata"]["name"]: i["spec"]["desiredState"] for i in team.admin.list("Intent")}
    assert [desired[name] for name in ("pause", "run", "cancel")] == ["Paused", "Active", "Revoked"]
    runs["retry"].reaches("Succeeded", run=2)

    def written():
        return [(i["spec"], i["metadata"]["annotations"]) for i in team.admin.list("Intent")]

    runs["pause"].desire("Active")
    before = written()
    assert book.take("--archive-to", tmp_path / "kept")["pause"].startswith("already")
    book.forget()
    said = book.take("--archive-to", tmp_path / "kept", exits=3)
    assert said["pause"].startswith("refused: stale: Intent pause has changed")
    assert {said[name].partition(":")[0] for name in ("run", "retry", "cancel")} == {"already"}
    assert written() == before
    assert "(pause in Intents row 4)" in book.export(exits=1)
    book.export("--force")
    assert book.take() == {}


def test_rows_that_are_stale_or_do_not_apply_are_refused(team, book, bare_team, monkeypatch):
    names = "remade", "active", "status", "drift", "raced"
    runs = [plain(team, name, lifecycle="Once") for name in names]
    for run in runs:
        run.reaches("Succeeded")
    gated(team, "waiting").asks()
    book.export()
    team.admin.delete("Intent", "remade")
    plain(team, "remade", lifecycle="Once")
    team.admin.delete("ConfigMap", "drift")
    commands = {"remade": "cancel", "active": "run", "drift": "reverify", "waiting": "retry"}
    for name, command in (commands | {"raced": "cancel"}).items():
        book.write("Intents", name, Command=command)
    book.write("Intents", "status", Phase="Paused", Desired="Paused")
    elsewhere = book.cli(bare_team.admin, "sheet", "import", book.path, "--yes", exits=1)
    assert "another cluster" in elsewhere

    team.grant(team.author, ["get"], ["configmaps"])
    submitting = importing.Import.submit

    def after_the_preview(*arguments):
        runs[-1].desire("Paused")
        return submitting(*arguments)

    monkeypatch.setattr(importing.Import, "submit", after_the_preview)
    said = book.take(exits=3)
    assert "stale: Intent remade was deleted and made again" in said["remade"]
    assert "stale: Intent raced has changed" in said["raced"]
    assert "is not paused; for a new run, use retry" in said["active"]
    assert "is AwaitingApproval, and has not ended" in said["waiting"]
    assert said["drift"].startswith("fault") and "Missing" in said["drift"]
    assert [edit["column"] for edit in book.said["edits"]] == ["Phase", "Desired"]
    assert team.admin.get("Intent", "status")["metadata"]["generation"] == 1


def test_a_vote_is_the_callers_and_counts_once(team, book, terminal):
    answers = [{"id": "share", "question": "Which share?", "type": "integer"}]
    run = gated(team, "it", quorum=2, options=[{"id": "canary"}, {"id": "full"}], answers=answers)
    run.asks()
    book.export(by=team.approver)
    book.write(REVIEWS, "it", Command="APPROVE")
    assert "not yours" in book.take(exits=3)["it"]
    assert "must name an option: canary, full" in book.take(by=team.approver, exits=3)["it"]
    book.write(REVIEWS, "it", Option="Canary ", Answers="Share = 10", Comment="Looks right")
    preview = book.cli(team.approver, "sheet", "import", book.path, exits=4)
    assert f"create ConfigMap {team.namespace}/it" in preview and not team.admin.list("Approval")

    screen = terminal(team.approver, "sheet", "import", str(book.path))
    screen.expect("Submit 1 command (1 approve)?")
    screen.type("y")
    assert screen.finish() == 0 and "still needed: 1" in screen.output
    book.forget()
    assert book.take(by=team.approver)["it"].startswith("already: your vote is Approval it-")
    (vote,) = team.admin.list("Approval")
    stated = [vote["spec"][key] for key in ("option", "answers", "comment")]
    assert stated == ["canary", {"share": 10}, "Looks right"]
    assert vote["spec"]["approver"]["username"] == "release-manager"

    team.approver.delete("Approval", vote["metadata"]["name"])
    assert book.take(by=team.approver)["it"].startswith("already")
    assert not team.admin.list("Approval")
    run.vote(option="canary", answers={"share": 10})
    assert book.take(by=team.second_approver)["it"].startswith("done")
    run.reaches("Succeeded")
    book.export()


def test_only_the_change_that_its_row_shows_in_full_can_be_approved(team, book):
    moved, long = gated(team, "moved"), gated(team, "long", "x" * 20_000)
    asked, _ = moved.asks(), long.asks()
    book.export()
    gated(team, "moved", "3").asks(other_than=asked)
    for name in ("moved", "long"):
        book.write(REVIEWS, name, Command="approve")
    cut = next(row["Change"] for row in book.rows(REVIEWS) if row["Intent"] == "long")
    assert cut.startswith("CUT: THIS CANNOT BE APPROVED")
    said = book.take(by=team.approver, exits=3)
    assert "stale: Intent moved no longer waits for the change" in said["moved"]
    assert "does not show the whole change" in said["long"]
    assert not team.admin.list("Approval")
    book.write(REVIEWS, "long", Command="reject")
    assert book.take(by=team.approver, exits=3)["long"].startswith("done")
    long.reaches("Failed", "Rejected")


def test_an_approval_waits_for_the_pause_beside_it(team, book):
    run = gated(team, "it")
    run.asks()
    book.export()
    book.write("Intents", "it", Command="pause")
    book.write(REVIEWS, "it", Command="approve")
    assert "the pause of its Intent was refused" in book.take(by=team.approver, exits=3)["it"]
    team.grant(team.approver, ["patch"], ["intents"], groups=["intentctl.dev"])
    team.grant(team.approver, ["use"], ["serviceaccounts"], names=["deployer"])
    assert book.take(by=team.approver)["it"].startswith("done")
    run.reaches("Paused")
    settle(team)
    assert data(team, "it") is None


def test_a_pause_of_a_paused_intent_holds_back_no_approval(team, book):
    run = gated(team, "it")
    run.asks()
    run.desire("Paused")
    run.reaches("Paused")
    book.export()
    book.write("Intents", "it", Command="pause")
    book.write(REVIEWS, "it", Command="approve")
    book.take(by=team.approver)
    assert [command["result"] for command in book.said["commands"]] == ["already", "done"]
    settle(team)
    assert data(team, "it") is None


def test_export_lists_and_replaces_nothing_else(team, book, monkeypatch):
    maps = [config_map(f"c{n}", v="1") for n in range(30)]
    once = {"lifecycle": "Once"}
    for run in [submit(team, applied("a", *maps[n::3]), name=f"i{n}", **once) for n in range(3)]:
        run.reaches("Succeeded")
    team.admin.delete("ConfigMap", "c29")
    team.grant(team.viewer, ["get", "list"], ["configmaps"])
    sent, sending = [], exporting.Session.__init__

    def counted(session, connection, *rest):
        sending(session, connection, *rest)
        object.__setattr__(connection, "fence", lambda: sent.append(1))

    monkeypatch.setattr(exporting.Session, "__init__", counted)
    book.export(by=team.viewer)
    verdicts = [row["Verdict"] for row in book.rows("Intent against actual")]
    assert verdicts == ["Matches"] * 29 + ["Missing"]
    assert 10 < len(sent) / 2 < 30  # each request asks the fence twice

    (lock := book.path.with_name("~$ops.xlsx")).touch()
    assert "is open in a spreadsheet program" in book.export(exits=1)
    lock.unlink()
    book.path.write_text("my own notes")
    assert "add --force" in book.export(exits=1)
    assert book.path.read_text() == "my own notes"
    assert list(book.path.parent.iterdir()) == [book.path]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_round_trip_through_libreoffice(team, book, tmp_path):
    words = "=1+1\n\t-2 _x0041_ _x9_ \x1b ß " + "long " * 800
    plain(team, "007", source={"utterance": words}).reaches("Succeeded")
    run = gated(team, "it", "=SUM(A1)\n+2", question="+cmd|' /C calc'!A0")
    run.asks()
    book.export()
    book.write("Intents", "007", Command="pause")
    book.write(REVIEWS, "it", Command="approve")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved"
    subprocess.run(["soffice", profile, *convert, book.path], check=True, capture_output=True)
    book.path = tmp_path / "saved/ops.xlsx"
    cells = (cell for sheet in load_workbook(book.path) for row in sheet for cell in row)
    assert not [cell for cell in cells if cell.data_type == "f"]
    both = team.admin.as_user("release-manager", ["release-managers", "system:masters"])
    said = book.take(by=both)
    assert book.said["edits"] == [] and said["007"] == "done: paused", json.dumps(book.said)
    assert eventually(lambda: data(team, "it")) == {"v": "=SUM(A1)\n+2"}
