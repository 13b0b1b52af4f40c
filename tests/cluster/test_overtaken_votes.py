"""An ask that later steps have still to use does not keep an earlier step from asking."""

from tests.support import applied, config_map
from tests.support.runs import data, decision, submit
from tests.support.world import patched


def test_a_step_whose_object_changed_as_the_vote_came_is_asked_about_again(team):
    team.forbid_watching("configmaps")  # so the vote is seen first
    team.admin.create(config_map("a", v="1"))
    goals = patched("a", config_map("a", v="2")), applied("b", config_map("b"), dependsOn=["a"])
    run = submit(team, *goals, reservedDecisions=[decision("go", "a", "b")])
    ask = run.asks()
    team.admin.patch("ConfigMap", "a", {"data": {"v": "hotfix"}})
    run.vote(ask)
    again = run.asks(other_than=ask)
    assert (data(team, "a"), data(team, "b")) == ({"v": "hotfix"}, None)
    run.vote(again)
    run.reaches("Succeeded")


def test_a_step_that_is_resolved_late_is_asked_about_before_one_that_waits_for_it(team):
    late = config_map("b", uid="${{ goals.a.outputs.objects[0].metadata.uid }}")
    run = submit(
        team,
        applied("a", config_map("a")),
        applied("b", late),
        applied("c", config_map("c"), dependsOn=["b"]),
        reservedDecisions=[decision("go", "a", "b", "c")],
    )
    run.vote(ask := run.asks())
    again = run.asks(other_than=ask)
    assert data(team, "b") is None
    run.vote(again)
    run.reaches("Succeeded")


def test_two_decisions_whose_steps_wait_for_each_others_late_steps_are_both_asked_again(team):
    uid = "${{ goals.a.outputs.objects[0].metadata.uid }}"
    run = submit(
        team,
        applied("a", config_map("a")),
        applied("late-x", config_map("late-x", uid=uid)),
        applied("late-y", config_map("late-y", uid=uid)),
        applied("last-x", config_map("last-x"), dependsOn=["late-y"]),
        applied("last-y", config_map("last-y"), dependsOn=["late-x"]),
        reservedDecisions=[decision(d, "a", f"late-{d}", f"last-{d}") for d in "xy"],
    )
    first = {d: run.asks(d) for d in "xy"}
    for ask in first.values():
        run.vote(ask)
    again = [run.asks(d, other_than=ask) for d, ask in first.items()]
    assert (data(team, "late-x"), data(team, "late-y")) == (None, None)
    for ask in again:
        run.vote(ask)
    run.reaches("Succeeded")
