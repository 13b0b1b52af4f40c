"""examples/incident-diagnosis, judged by what its operators print and by the audit log."""

import pytest

from tests.support.examples import follow_readme, running
from tests.support.runs import data, settle
from tests.support.world import writes

DIAGNOSES = ["alert-reader", "change-reader", "log-reader"]


@pytest.fixture
def example(team, tmp_path):
    with running("incident-diagnosis", team, tmp_path) as example:
        yield example


def written(team):
    return [name for _, _, name in writes(team)]


def dissenters(team):
    return sorted(line.split()[0] for line in data(team, "checkout-errors")["dissent"].split("\n"))


def test_a_person_overrules_two_that_share_a_model(example, team, cli):
    run = example.submit()
    ask = run.asks("review.diagnose")
    assert [option["description"] for option in ask["options"][:2]] == [
        '"database", from alert-reader, log-reader (1 independent voice)',
        '"release", from change-reader (1 independent voice)',
    ]
    settle(team)
    assert written(team) == []
    shown = cli(team.approver, "approve", run.name, "--digest", ask["digest"], "--option", "p2")
    assert "restsOn: keyword-model, alerts" in shown and "may act on it" in shown
    run.reaches("Succeeded")
    assert sorted(example.printed()) == DIAGNOSES
    assert written(team) == ["checkout", "checkout-errors"]
    assert data(team, "checkout") == {"version": "1.9"}
    report = data(team, "checkout-errors")
    assert (report["cause"], report["decidedBy"]) == ("release", "release-manager")
    assert dissenters(team) == ["alert-reader", "log-reader"]
    told = cli(team.viewer, "history", run.name)
    assert '"database", from alert-reader, log-reader' in told
    cli(team.viewer, "verify", run.name)


@pytest.mark.slow
def test_the_other_remedy_cannot_be_undone_and_waits_for_its_own_vote(example, team):
    run = example.submit()
    run.vote(run.asks("review.diagnose"), option="p1")
    ask = run.asks("intentctl-default/irreversible")
    assert sorted(example.printed()) == DIAGNOSES
    run.vote(ask)
    run.reaches("Succeeded")
    assert example.printed()[3:] == ["fail-over db-2"]
    assert (written(team), dissenters(team)) == (["checkout-errors"], ["change-reader"])


@pytest.mark.slow
def test_no_remedy_runs_if_no_position_stands(example, team):
    run = example.submit()
    run.vote(run.asks("review.diagnose"), option="unresolved")
    run.reaches("Succeeded")
    assert sorted(example.printed()) == dissenters(team) == DIAGNOSES
    assert written(team) == ["checkout-errors"]
    assert data(team, "checkout-errors")["cause"] == "unknown"


@pytest.mark.slow
def test_with_a_model_each_the_same_two_answers_are_a_consensus(example, team):
    team.admin.patch("Capability", "alert-reader", {"spec": {"basis": ["another-model"]}})
    settle(team)
    example.submit().approve_until("Succeeded")
    report = data(team, "checkout-errors")
    assert (report["verdict"], report["cause"]) == ("Consensus", "database")
    assert dissenters(team) == ["change-reader"]


@pytest.mark.slow
def test_the_readme(tmp_path):
    follow_readme("incident-diagnosis", tmp_path)
