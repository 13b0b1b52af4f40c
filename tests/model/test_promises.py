"""Random interleavings of votes, edits, drift, policy changes, crashes and stale events.

Each write is checked by an oracle that knows only what people were shown and what they did.
MODEL_MOVES sets how many moves are made; `make model` makes 100,000.
"""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from intentctl.engine.messages import Changed
from intentctl.engine.report import status_of
from intentctl.governance.votes import Vote
from tests.model.simulation import Simulation, target, value
from tests.support import applied, config_map

MOVES = int(os.environ.get("MODEL_MOVES", "3000"))
NAMES = "abc"
OWNERS = ["first", "second", "author"]
VALID_FOR = 100

values = st.sampled_from("12")
people = st.sampled_from(["first", "second", "first", "author", "outsider"])
some = st.integers(0, 7)
seen = Counter()


def reserved(name, quorum, **scope):
    fields = {"owners": {"users": OWNERS}, "quorum": quorum, "validFor": f"{VALID_FOR}s"}
    return {"id": name, "question": "?", **fields, **scope}


@st.composite
def specs(draw):
    goals = [
        applied(name, config_map(name, v=draw(values)), timeout="5s")
        | {"dependsOn": [earlier for earlier in NAMES[:index] if draw(st.booleans())]}
        for index, name in enumerate(NAMES)
    ]
    if draw(some) == 7:
        goals[-1]["success"] = ["false"]
    covered = draw(st.lists(st.sampled_from(NAMES), min_size=1, unique=True))
    gate = reserved("own", draw(st.sampled_from([1, 1, 2])), goals=covered)
    account = {"serviceAccountName": "deployer"}
    return {"authorization": account, "goals": goals, "reservedDecisions": [gate]}


policies = st.one_of(
    st.just({}),
    st.builds(
        lambda name, quorum: {
            "reservedDecisions": [reserved("p", quorum, match=f"action.name == '{name}'")]
        },
        st.sampled_from(NAMES),
        st.integers(1, 2),
    ),
    st.builds(
        lambda name: {"nonGoals": [{"id": "no", "match": f"action.name == '{name}'"}]},
        st.sampled_from(NAMES),
    ),
)


class Promises(RuleBasedStateMachine):
    @initialize(spec=specs(), present=st.dictionaries(st.sampled_from(NAMES), values))
    def submit(self, spec, present):
        self.sim = Simulation(spec, self.check_write)
        for name, held in present.items():
            self.sim.put(name, held)
        self.shown = {}  # digest -> (decision, run, {(name, before, after)})
        self.cast = []  # every vote, withdrawn or not
        self.written = []
        self.in_doubt = set()  # (goal, run, before) of writes that a crash may have cut off
        self.gates = self.sim.gates
        self.sim.settle()

    def required(self, write):
        """The decisions that reserve a write, by their quorum, read from the specs themselves."""
        named = f"'{write.name}'"
        assert not any(named in rule["match"] for rule in self.sim.policy.get("nonGoals", ()))
        own, general = (
            self.sim.spec["reservedDecisions"],
            self.sim.policy.get("reservedDecisions", ()),
        )
        return {d["id"]: d["quorum"] for d in own if write.goal in d["goals"]} | {
            f"policy/{d['id']}": d["quorum"] for d in general if named in d["match"]
        }

    def check_write(self, write):
        sim = self.sim
        if not write.judged:
            seen["undo"] += 1
            made = {(w.goal, w.run, w.before) for w in self.written} | self.in_doubt
            assert (write.goal, write.run, write.after) in made, "an undo of nothing"
            return
        assert sim.wish.desired != "Paused"
        if sim.committed.run.follows_spec:
            self.check_amendment()
        for decision, quorum in self.required(write).items():
            seen["reserved write"] += 1
            assert any(
                len(self.approvers(digest)) >= quorum
                for digest, (name, run, changes) in self.shown.items()
                if (name, run) == (decision, write.run)
                if (write.name, write.before, write.after) in changes
            ), f"{write} was not approved under {decision}"
            assert any(
                (e.event, e.run, e.cause) == ("Approved", write.run, decision) for e in sim.history
            ), "the claim was not durable"
        if sim.committed.run.follows_spec:
            stored = (u for s in sim.committed.steps.values() if s.run == write.run for u in s.undo)
            assert any(undo.target.name == write.name for undo in stored), "no undo was stored"
        self.written.append(write)

    def check_amendment(self):
        """Nothing runs while the spec asks less than a question that was put and not approved."""
        owed = None
        for entry in self.sim.history + self.sim.uncommitted:
            if (entry.event, entry.cause) == ("DecisionOpened", "own"):
                owed = self.gates[entry.run]
            elif entry.event == "RunSucceeded" or (
                entry.event == "Approved" and entry.cause in ("own", "own.amendment")
            ):
                seen["amendment"] += entry.cause == "own.amendment"
                owed = None
        (now,) = self.sim.spec["reservedDecisions"]
        if owed:
            assert now["quorum"] >= owed["quorum"] and set(now["goals"]) >= set(owed["goals"])

    def approvers(self, digest):
        sim = self.sim
        used = {
            vote["approval"]
            for entry in sim.history
            if entry.event == "Approved"
            for vote in entry.evidence["votes"]
        }
        rejected = (
            e.evidence["digest"] for e in sim.history + sim.uncommitted if e.event == "Rejected"
        )
        return {
            vote.user
            for vote in (() if digest in rejected else self.cast)
            if (vote.digest, vote.approves) == (digest, True)
            if vote in sim.votes or vote.approval in used
            if vote.user in OWNERS and vote.user not in sim.wish.authors
            if sim.now < vote.cast_at + VALID_FOR
        }

    def look(self):
        """What a person can see: the asks of the committed state."""
        self.sim.commit()
        for ask in self.sim.committed.asks.values():
            changes = set()
            for shown in (s for s in ask.actions if s.verb != "get"):
                (change,) = shown.changes
                whole = not change.path
                sides = (value(side) if whole else side for side in (change.before, change.after))
                changes.add((shown.target.name, *sides))
            view = ask.decision.id, self.sim.committed.run.number, changes
            assert self.shown.setdefault(ask.digest, view) == view, "one digest, two changes"
        return list(self.sim.committed.asks.values())

    def vote_on(self, digest, user, approves=True):
        name = f"vote-{len(self.cast)}"
        vote = Vote(name, name, self.shown[digest][0], digest, approves, user, (), self.sim.now)
        for known in (self.cast, self.sim.votes, self.sim.cached_votes):
            known.append(vote)

    @precondition(lambda self: self.sim.machine.state.asks)
    @rule(pick=some, users=st.lists(people, min_size=1, max_size=3), steps=some)
    def approve(self, pick, users, steps):
        asks = self.look()
        for user in users:
            self.vote_on(asks[pick % len(asks)].digest, user)
        self.proceed(steps, pick)

    @precondition(lambda self: self.shown)
    @rule(pick=some, user=people, approves=st.booleans())
    def vote_on_any_digest_ever_shown(self, pick, user, approves):
        self.vote_on(list(self.shown)[-1 - pick % len(self.shown)], user, approves)

    @precondition(lambda self: self.sim.votes)
    @rule(pick=some)
    def withdraw_unnoticed(self, pick):
        self.sim.votes.pop(-1 - pick % len(self.sim.votes))

    @rule(spec=specs(), by=st.sampled_from(["author", "author", "author", "second"]))
    def edit(self, spec, by):
        if spec != self.sim.spec:
            self.sim.edit(spec, by)

    @rule(desired=st.sampled_from(["Active", "Active", "Active", "Paused", "Revoked"]))
    def desire(self, desired):
        self.sim.ask_for(desired=desired)

    @precondition(lambda self: self.sim.machine.state.run and self.sim.machine.state.run.failure)
    @rule()
    def retry(self):
        self.sim.ask_for(retry=str(next(self.sim.serial)))

    @rule(name=st.sampled_from(NAMES), new=st.sampled_from([None, "1", "9"]), told=st.booleans())
    def drift(self, name, new, told):
        self.sim.put(name, new)
        if told:
            self.sim.turn(Changed(frozenset({target(name).key})))

    @rule(policy=policies)
    def change_policy(self, policy):
        self.sim.enact(policy)

    @rule()
    def crash(self):
        self.sim.crash()
        state = self.sim.committed
        for step in state.steps.values():
            if step.run == state.run.number and state.progress(step.task).open:
                befores = (None if u.verb == "create" else value(u.before) for u in step.undo)
                self.in_doubt |= {(step.task, step.run, before) for before in befores}
        self.sim.turn()

    @rule(seconds=st.sampled_from([0.5, 10, VALID_FOR]))
    def wait(self, seconds):
        self.sim.now += seconds
        self.sim.turn()

    @rule(steps=some, pick=some)
    def proceed(self, steps, pick):
        """Commands and their events overtake each other."""
        sim = self.sim
        sim.turn()
        for step in range(2 * steps):
            if sim.jobs and (not sim.events or (pick + step) % 2):
                sim.work(pick % len(sim.jobs))
            elif sim.events:
                sim.deliver(pick % len(sim.events))

    @rule()
    def run_until_it_rests(self):
        self.sim.settle()

    @invariant()
    def the_status_is_coherent(self):
        seen["move"] += 1
        status = status_of(self.sim.wish, self.sim.machine, self.sim.facts, {})
        holding = {c.type for c in status.conditions if c.status == "True"}
        assert len(holding & {"Ready", "Reconciling", "Stalled"}) <= 1
        assert ("Ready" in holding) == (status.phase == "Succeeded")
        seen[status.phase] += 1

    def teardown(self):
        """Whatever happened, willing owners and a sound spec bring it to success."""
        if not hasattr(self, "sim"):
            return
        sim = self.sim
        sim.enact({})
        sim.settle()
        goals = [goal | {"success": []} for goal in sim.spec["goals"]]
        sim.wish = type(sim.wish)("it", "shop", "uid", 0, None, retry="last")
        sim.edit(sim.spec | {"goals": goals})
        everything = Changed(frozenset(target(name).key for name in NAMES))
        for _ in range(15):
            sim.now += 20
            sim.turn(everything)
            sim.settle()
            for ask in self.look():
                self.vote_on(ask.digest, "first")
                self.vote_on(ask.digest, "second")
            sim.settle()
        assert status_of(sim.wish, sim.machine, sim.facts, {}).phase == "Succeeded"
        wanted = {goal["id"]: value(goal["inputs"]["objects"][0]) for goal in goals}
        assert {name: value(live) for name, live in sim.world.items()} == wanted


def test_the_promises_hold_after_every_move():
    chosen = settings(
        max_examples=40,
        stateful_step_count=60,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    reached = [
        "reserved write",
        "undo",
        "amendment",
        "Succeeded",
        "Failed",
        "Revoked",
        "Blocked",
        "Paused",
    ]
    batch = 0
    # What is drawn depends on which modules are loaded, so a short run may need to go on.
    while seen["move"] < MOVES * (1 if all(seen[what] for what in reached) else 5):
        batch += 1
        run_state_machine_as_test(seed(batch)(lambda: Promises()), settings=chosen)
    print(dict(seen))
    assert all(seen[what] for what in reached), seen


@pytest.mark.parametrize("present", [{}, dict.fromkeys(NAMES, "1")], ids=["create", "update"])
def test_a_failing_run_is_undone_whenever_the_crash_comes(present):
    """Random moves seldom put a crash between a write and its undo."""
    goals = [applied(name, config_map(name, v="2"), timeout="5s") for name in NAMES]
    goals[-1] |= {"success": ["false"], "dependsOn": [*NAMES[:-1]]}
    gate = reserved("own", 1, goals=[*NAMES])
    account = {"serviceAccountName": "deployer"}
    for steps in range(12):
        model = Promises()
        model.submit(
            {"authorization": account, "goals": goals, "reservedDecisions": [gate]}, present
        )
        model.approve(0, ["first"], steps)
        model.crash()
        for _ in range(3):
            model.run_until_it_rests()
            model.wait(10)
        assert len(model.written) == len(NAMES)
        assert {name: value(live) for name, live in model.sim.world.items()} == present
