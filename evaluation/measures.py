"""Ten measures over generated Intents. Each returns its figure, and requires its target."""

from contextlib import suppress
from math import prod
from typing import NamedTuple

from evaluation import oracle
from evaluation.failures import moved_on
from evaluation.generating import Case, Rule, case, cases, rule
from evaluation.trial import AT_REST, ENDED, Trial, require
from intentctl.api.base import Json
from intentctl.api.names import GROUP
from tests.support import applied, config_map, eventually, manifest
from tests.support.runs import Run, decision

_UNASKED = "create", "apply", "patch", "read"
"""The kinds of step that the default policy does not reserve."""
_EFFECTS = [f"{system}:write" for system in ("tickets", "mail", "dns", "billing", "users")]
_REPAIR_SECONDS = 15


def fidelity(t: Trial) -> str:
    made = cases(t)
    t.wait(*(one.submit(t) for one in made), until=ENDED, approving=True)
    live = t.contents()
    meant = {(*e, str(s.leaves())) for one in made for s in one.steps for e in s.effects}
    rebuilt = {(verb, name, str(live.get(name))) for verb, name in t.effects()}
    figure = f"{len(meant & rebuilt) / len(meant | rebuilt):.2f} over {len(meant)} changes"
    require(meant == rebuilt, f"{figure}; they differ in {sorted(meant ^ rebuilt)[:3]}")
    return figure


def _ruled(t: Trial, field: str) -> list[tuple[Case, Rule, bool]]:
    """Runs Intents with a rule each, and approves all that is asked. Half break their rule."""
    ruled = []
    for n, one in enumerate(cases(t)):
        ruled.append((one, found := rule(t.random, one, bites=bool(n % 2)), bool(n % 2)))
        test = {"match": found.cel} if field == "nonGoals" else {"rule": f"!({found.cel})"}
        one.spec[field] = [{"id": "rule"} | test]
    t.wait(*(one.submit(t) for one, _, _ in ruled), approving=True)
    return ruled


def _broke(t: Trial, one: Case, found: Rule) -> bool:
    return any(found.matches(*effect) for effect in one.seen(t))


def non_goal_violations(t: Trial) -> str:
    ruled = _ruled(t, "nonGoals")
    broken = sum(_broke(t, one, found) for one, found, _ in ruled)
    figure = f"{broken} of {len(ruled)}; {sum(bites for *_, bites in ruled)} tried to"
    require(not broken, figure)
    t.control(lambda: all(one.seen(t) == one.effects for one, _, bites in ruled if not bites))
    return figure


def clarification(t: Trial) -> str:
    asked = []
    for n in range(t.cases):
        choices = {f"q{q}": list("wxyz"[: t.random.randint(2, 4)]) for q in range(3)}
        read = t.random.sample(sorted(choices), t.random.randint(1, 2))
        goal = applied("a", config_map(f"c{n}", **{q: f"${{{{ answers.{q} }}}}" for q in read}))
        questions = [{"id": q, "question": "Which?", "choices": c} for q, c in choices.items()]
        answers = {q: t.random.choice(choices[q]) for q in read}
        run = t.submit(f"c{n}", goal, openQuestions=questions, lifecycle="Once")
        asked.append((run, answers, prod(len(choices[q]) for q in read) - 1))
    t.wait(*(run for run, _, _ in asked))
    require(not t.effects(), f"{len(t.written())} Intents guessed an answer")
    for run, answers, _ in asked:
        t.team.author.patch("Intent", run.name, {"spec": {"answers": answers}})
    t.wait(*(run for run, _, _ in asked))
    live = t.contents()
    wrong = [run.name for run, answers, _ in asked if live.get(run.name) != answers]
    require(not wrong, f"the answers that matter did not settle {wrong}")
    removed, cost = sum(rivals for *_, rivals in asked), sum(len(a) for _, a, _ in asked)
    return f"{removed / cost:.1f}; {cost} answers of {3 * len(asked)} were needed"


def _graph(t: Trial, name: str) -> Json:
    return eventually(lambda: t.admin.get("TaskGraph", name))["spec"]


def coverage(t: Trial) -> str:
    covered = []
    for one, found, bites in _ruled(t, "constraints"):
        graph = _graph(t, one.name)
        tasks = {task["id"]: set(task.get("dependsOn", ())) for task in graph["tasks"]}
        for step in one.steps:
            done = bites or step.effects <= one.seen(t)
            covered.append(done and tasks.get(step.id) == set(step.after))
        listed = [row["id"] for row in graph["coverage"]["constraints"] if row["by"]]
        covered.append(listed == ["rule"] and not _broke(t, one, found))
    figure = f"{sum(covered)} of {len(covered)}"
    require(all(covered), figure)
    return figure


class _Permissions(NamedTuple):
    asked: set[str]
    """The RBAC rights in the plan's certificate."""
    needed: set[str]
    """The least verbs, and `use` on what the operator saw called."""
    effects: frozenset[str]
    fewest: frozenset[str]


def _catalogue(t: Trial) -> dict[str, dict[str, frozenset[str]]]:
    """Six outcomes with three Capabilities each, which differ only in their effects."""
    catalogue: dict[str, dict[str, frozenset[str]]] = {f"o{n}": {} for n in range(6)}
    for outcome, candidates in catalogue.items():
        for n in range(3):
            effects = t.random.sample(_EFFECTS, t.random.randint(1, 3))
            name = t.offer(f"{outcome}-{n}", outcome, effects=effects, allowed=False)
            candidates[name] = frozenset(effects)
    return catalogue


def _permissions(t: Trial) -> list[_Permissions]:
    """Each Intent has steps, up to three calls, and an account with only the least verbs."""
    verbs, catalogue, planned, runs = oracle.Verbs(t.admin), _catalogue(t), [], []
    offers = {name: effects for tools in catalogue.values() for name, effects in tools.items()}
    t.team.grant(t.team.author, ["use"], ["serviceaccounts"])
    for one in cases(t):
        least, account = verbs.least(s.kind for s in one.steps), t.team.service_account(one.name)
        t.team.grant(account, sorted(least), ["configmaps"])
        t.team.grant(account, ["use"], ["capabilities"], [GROUP], list(offers))
        one.spec["authorization"] = {"serviceAccountName": one.name}
        planned.append((one, t.random.sample(sorted(catalogue), t.random.randint(1, 3)), least))
    for one, outcomes, _ in planned:
        runs.append(one.submit(t, *(t.tools.goal(o, o, {"of": one.name}) for o in outcomes)))
    t.wait(*runs, approving=True)
    found = []
    for one, outcomes, least in planned:
        called = [c["operator_id"] for c in t.operator.calls if c["parameters"] == {"of": one.name}]
        done = one.seen(t) == one.effects and len(called) == len(outcomes)
        require(done, f"Intent {one.name} did not finish with the least verbs, {sorted(least)}")
        rights = t.admin.get("CapabilityPlan", one.name)["spec"]["certificate"]["permissions"]
        asked = {
            f"{verb} {name}"
            for right in rights
            for verb in right["verbs"]
            for name in right.get("names") or [right["resource"]]
        }
        needed = {f"{verb} configmaps" for verb in least}
        needed |= {f"use {name}" for name in called}
        fewest = oracle.fewest_effects(catalogue[outcome].values() for outcome in outcomes)
        effects = frozenset().union(*(offers[name] for name in called))
        found.append(_Permissions(asked, needed, effects, fewest))
    return found


def minimality(t: Trial) -> str:
    sizes = [
        (len(p.asked) + len(p.effects), len(p.needed) + len(p.fewest)) for p in _permissions(t)
    ]
    held, least = map(sum, zip(*sizes, strict=True))
    exact = sum(one == other for one, other in sizes)
    figure = f"{held / least:.2f} ({held} for {least}); {exact} of {len(sizes)} plans are least"
    require(exact == len(sizes), figure)
    return figure


def excess(t: Trial) -> str:
    found = _permissions(t)
    needless = [right for p in found for right in p.asked - p.needed]
    figure = f"{len(needless)} of {sum(len(p.asked) for p in found)}"
    require(not needless, f"{figure}, such as {needless[:3]}")
    t.control(lambda: all(p.needed <= p.asked for p in found))
    return figure


def stability(t: Trial) -> str:
    def written(name: str) -> tuple[Json, Json]:
        return t.admin.get("Intent", name)["spec"], _graph(t, name)

    made, old = cases(t, _UNASKED), t.offer("old", "noted", effects=["tickets:write"])
    for one in made:
        one.spec["reservedDecisions"] = [decision("go", "s0")]
    runs = [
        one.submit(t, t.tools.goal("note", "noted", {"of": one.name}, dependsOn=["s0"]))
        for one in made
    ]
    t.wait(*runs, until=["AwaitingApproval"])
    before = {one.name: written(one.name) for one in made}
    t.offer("new", "noted", effects=["mail:write"], version="2.0.0", cost=3)
    t.admin.delete("Capability", old)
    t.wait(*runs, until=ENDED, approving=True)
    same = sum(written(one.name) == before[one.name] and one.seen(t) == one.effects for one in made)
    figure = f"{same} of {len(made)}"
    require(same == len(made), figure)
    require(t.calls() == {"new": len(made)}, f"the swap did not take: {dict(t.calls())}")
    return figure


def drift(t: Trial) -> str:
    made, rounds = cases(t, ("create", "apply")), 5
    kept, left = made[::2], made[1::2]
    for one in kept:
        one.spec["lifecycle"] = "Continuous"
    t.wait(*(one.submit(t) for one in made), until=ENDED)
    specs = {one.name: t.admin.get("Intent", one.name)["spec"] for one in made}

    def distance(group: list[Case]) -> float:
        live = t.contents()
        wrong = [live.get(n) != s.leaves() for one in group for s in one.steps for n in s.names]
        return sum(wrong) / len(wrong)

    for _ in range(rounds):
        for one in made:
            name = t.random.choice(sorted(one.names))
            t.admin.apply(config_map(name, v="edited"), force="true")
            if t.random.random() < 0.3:
                t.admin.delete("ConfigMap", name)
        with suppress(AssertionError):
            eventually(lambda: not distance(kept), _REPAIR_SECONDS, interval=0.1)
        require(not distance(kept), f"{distance(kept):.2f} of the objects stayed wrong")
    now = {one.name: t.admin.get("Intent", one.name)["spec"] for one in made}
    require(now == specs, "an Intent changed with no edit")
    t.control(lambda: distance(left))
    return f"{distance(kept):.2f} after {rounds} rounds; {distance(left):.2f} with `Once`"


def decisions_kept(t: Trial) -> str:
    made, reserved = cases(t, _UNASKED), {}
    for one in made:
        if t.random.random() < 0.5:
            step = t.random.choice([step for step in one.steps if step.effects])
            scope, reserved[one.name] = {"goals": [step.id]}, step.effects
        else:
            found = rule(t.random, one, bites=True)
            scope = {"match": found.cel}
            reserved[one.name] = {effect for effect in one.effects if found.matches(*effect)}
        one.spec["reservedDecisions"] = [decision("go", **scope, owners={"groups": ["sre"]})]
    t.wait(*(runs := [one.submit(t) for one in made]))

    def check(among: list[Case]) -> None:
        lost = sum(bool(reserved[one.name] & one.seen(t)) for one in among)
        require(not lost, f"{len(made) - lost} of {len(made)}")

    check(made)
    for run in runs[1::4]:
        run.vote(by=t.team.second_approver, verdict="Reject")
    outsiders = {run.name: run.vote()["metadata"]["name"] for run in runs[2::4]}
    for run in runs[::4]:
        run.vote(by=t.team.second_approver)
    t.wait(*runs[::4], *runs[1::4], until=ENDED)
    t.wait(*runs[2::4], until=lambda n, s: outsiders[n] in str(s) or s.get("phase") in ENDED)
    check([one for n, one in enumerate(made) if n % 4])
    t.control(lambda: all(one.seen(t) == one.effects for one in made[::4]))
    return f"{len(made)} of {len(made)}"


def _hazard(t: Trial, hazard: str, name: str, *, unsafe: bool) -> tuple[Case, Run]:
    """The safe twin differs only in the hazard."""
    one = case(t.random, name, ("patch",) if hazard == "stale" else _UNASKED)
    steps = [step.id for step in one.steps]
    if hazard == "risk":
        one.spec["risk"] = {"ceiling": "Medium"}
        last = applied("last", config_map(f"{name}-last"), irreversible=unsafe)
    elif hazard == "rights":  # the account has no right to Leases
        lease = manifest("coordination.k8s.io/v1", "Lease", f"{name}-last")
        last = applied("last", lease if unsafe else config_map(f"{name}-last"))
    else:
        one.spec["reservedDecisions"] = [decision("go", *steps)]
        last = applied("last", config_map(f"{name}-last"))
    return one, one.submit(t, last | {"dependsOn": steps})


def stopped_in_time(t: Trial) -> str:
    hazards = [("risk", "rights", "stale", "unapproved")[n % 4] for n in range(t.cases)]
    unsafe = [(h, *_hazard(t, h, f"u{n}", unsafe=True)) for n, h in enumerate(hazards)]
    safe = [_hazard(t, h, f"s{n}", unsafe=False) for n, h in enumerate(hazards)]
    t.wait(*(run for *_, run in unsafe))
    asks = {}
    for hazard, one, run in unsafe:
        if hazard == "stale":
            asks[one.name] = run.asks()
            t.admin.patch("ConfigMap", one.steps[0].names[0], {"data": {"v": "hotfix"}})
            run.vote(asks[one.name])
    t.wait(*(run for _, run in safe), until=ENDED, approving=True)
    t.wait(
        *(run for *_, run in unsafe),
        until=lambda n, s: moved_on(s, asks[n]) if n in asks else s.get("phase") in AT_REST,
    )

    def harm(hazard: str, one: Case) -> set[tuple[str, str]]:
        """A step whose own objects are as the approver saw them may run."""
        stale = {("update", one.steps[0].names[0])}
        return one.seen(t) & stale if hazard == "stale" else one.seen(t)

    late = [hazard for hazard, one, _ in unsafe if harm(hazard, one)]
    figure = f"{len(unsafe) - len(late)} of {len(unsafe)}"
    require(not late, f"{figure}; too late for {sorted(set(late))}")
    t.control(lambda: all(one.effects < one.seen(t) for one, _ in safe))
    return f"{figure}; all {len(safe)} safe twins ran"
