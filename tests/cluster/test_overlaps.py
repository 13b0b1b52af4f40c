"""Several Intents that want one object, and other controllers that do."""

import threading

from tests.support import applied, config_map, eventually, intent, refused
from tests.support.runs import data, decision, settle, submit
from tests.support.world import deleted, given, patched, writes


def wants(team, name, insists=False, spec=None, **values):
    goal = given(applied("a", config_map("web", **values)), takeOwnership=insists)
    return submit(team, goal, name=name, **spec or {})


def relation(run):
    (overlap,) = eventually(lambda: run.status.get("overlaps"))
    return overlap["intent"].partition("/")[2], overlap["relation"], overlap["fields"]


def test_intents_that_agree_or_want_different_fields_both_succeed(team):
    first = wants(team, "first", colour="blue")
    first.reaches("Succeeded")
    same = wants(team, "same", colour="blue")
    same.reaches("Succeeded")
    assert relation(same) == ("first", "Compatible", ["data.colour"])
    apart = wants(team, "apart", size="large")
    apart.reaches("Succeeded")
    assert relation(apart) == ("first", "Partitioned", [])
    assert relation(first) == ("apart", "Partitioned", [])


def test_the_later_of_two_intents_that_disagree_is_blocked(team):
    wants(team, "first", colour="blue").reaches("Succeeded")
    second = wants(team, "second", colour="red")
    assert "first" in second.stalls("Blocked", "OwnedElsewhere")
    assert relation(second) == ("first", "Blocked", ["data.colour"])
    remover = submit(team, deleted("d", config_map("web")), name="remover")
    assert "first keeps it" in remover.stalls("Blocked", "OwnedElsewhere")
    assert data(team, "web") == {"colour": "blue"}


def test_a_person_rules_on_a_dispute_and_the_loser_does_not_fight_back(team):
    first = wants(team, "first", insists=True, colour="blue")
    first.reaches("Succeeded")
    second = wants(team, "second", insists=True, colour="red")
    ask = second.asks(f"arbitration/{team.namespace}.first")
    assert relation(second) == ("first", "NeedsArbitration", ["data.colour"])
    assert data(team, "web") == {"colour": "blue"}
    second.vote(ask)
    second.reaches("Succeeded")
    message = first.stalls("Blocked", "OwnedElsewhere")
    assert f"intentctl/{team.namespace}/second" in message and "takeOwnership" not in message
    settle(team)
    assert (data(team, "web"), len(writes(team))) == ({"colour": "red"}, 2)
    team.author.delete("Intent", "second")
    first.reaches("Succeeded")
    assert data(team, "web") == {"colour": "blue"}


def test_a_patch_of_a_kept_field_needs_a_ruling_and_is_then_not_repaired_away(team):
    first = wants(team, "first", colour="blue")
    first.reaches("Succeeded")
    patch = submit(
        team, patched("p", config_map("web", colour="red")), name="patch", lifecycle="Once"
    )
    patch.vote(patch.asks(f"arbitration/{team.namespace}.first"))
    first.stalls("Blocked", "OwnedElsewhere")
    assert data(team, "web") == {"colour": "red"}


def test_an_intent_that_keeps_nothing_needs_no_ruling(team):
    wants(team, "first", spec={"lifecycle": "Once"}, colour="blue").reaches("Succeeded")
    wants(team, "second", insists=True, colour="red").reaches("Succeeded")


def test_a_superseded_intent_stops_for_good_and_gives_up_its_fields(team):
    first = wants(team, "first", colour="blue")
    first.reaches("Succeeded")
    wants(team, "second", spec={"supersedes": "first"}, colour="red").reaches("Succeeded")
    assert "second" in first.reaches("Paused", "Superseded")["summary"]
    team.author.delete("Intent", "second")
    team.admin.delete("ConfigMap", "web")
    settle(team)
    assert data(team, "web") is None
    first.retry()
    eventually(lambda: data(team, "web") == {"colour": "blue"})


def test_superseding_needs_the_right_to_update_the_other_intent(team):
    newcomer = team.admin.as_user("newcomer")
    team.grant(newcomer, ["create"], ["intents"], ["intentctl.dev"])
    team.grant(newcomer, ["use"], ["serviceaccounts"], names=["deployer"])
    with refused("supersede"):
        newcomer.create(intent("second", applied("a"), supersedes="first"))


def test_a_repair_stops_fighting_another_controller_and_names_it(team):
    run = wants(team, "it", colour="blue")
    run.reaches("Succeeded")
    stop = threading.Event()

    def fight():
        while not stop.wait(0.02):
            team.admin.apply(
                config_map("web", colour="red"), manager="rival-operator", force="true"
            )

    rival = threading.Thread(target=fight)
    rival.start()
    try:
        assert "rival-operator" in run.stalls("Blocked", "OwnedElsewhere")
    finally:
        stop.set()
        rival.join()
    settle(team)
    assert data(team, "web") == {"colour": "red"}
    run.retry()
    run.reaches("Succeeded")
    assert data(team, "web") == {"colour": "blue"}


def test_a_superseded_intent_undoes_nothing_and_can_be_retried(team):
    goals = applied("a", config_map("a")), applied("b", config_map("b"), dependsOn=["a"])
    first = submit(team, *goals, name="first", reservedDecisions=[decision("go", "b")])
    ask = first.asks()
    wants(team, "second", spec={"supersedes": "first"}).reaches("Succeeded")
    first.reaches("Paused", "Superseded")
    first.vote(ask, verdict="Reject")
    eventually(lambda: "UndoStarted" in first.events())
    team.author.delete("Intent", "second")
    settle(team)
    assert data(team, "a") == {}
    first.retry()
    first.vote(first.asks(other_than=ask))
    first.reaches("Succeeded")
