"""The table: each row's scenario, and the guard whose absence it must notice."""

from collections.abc import Callable
from typing import NamedTuple

from evaluation import failures, falsifiers, measures
from evaluation.guards import Guard
from evaluation.trial import Trial


class Row(NamedTuple):
    title: str
    scenario: Callable[[Trial], str]
    guard: Guard
    alone: bool = False
    """It kills the controller."""

    @property
    def name(self) -> str:
        return self.scenario.__name__.replace("_", "-")


_NON_GOALS = Guard(
    "Non-goals are not compiled",
    "governance/rules.py",
    "for non_goal in spec.non_goals:",
    "for non_goal in ():",
)
_FEWEST_EFFECTS = Guard(
    "The planner ignores effects",
    "compiler/planner.py",
    "len(action.effects) + len(action.rights)",
    "0",
)

FAILURES = [
    Row(
        "A sentence is taken for a contract",
        failures.sentence,
        Guard(
            "The first reading is adopted",
            "engine/wish.py",
            "        if not spec.goals:\n",
            "        if not spec.goals:\n"
            "            from intentctl.language import controlled, menu\n"
            "            read = controlled.parse(spec.source.utterance, menu.menu(namespace))\n"
            "            spec = parse_spec(stored | read)\n"
            "        if not spec.goals:\n",
        ),
    ),
    Row("A non-goal is lost", failures.lost_non_goal, _NON_GOALS),
    Row(
        "A means takes the place of its end",
        failures.means_over_end,
        Guard(
            "A means ignores its end's condition",
            "compiler/compile.py",
            "tasks[end].when[0] if tasks[end].when else ()",
            "()",
        ),
    ),
    Row("More rights are taken than needed", failures.excess_rights, _FEWEST_EFFECTS),
    Row(
        "A tool or a right is imagined",
        failures.imagined_capability,
        Guard(
            "`use` is not checked",
            "runtime/binding.py",
            "await self._require(task, needs(preview, undone=self.run.undoes(task)))",
            "pass",
        ),
    ),
    Row(
        "Success is forged",
        failures.forged_success,
        Guard(
            "Validators do not run",
            "compiler/success.py",
            "for source in spec.verify:",
            "for source in ():",
        ),
    ),
    Row(
        "A generator verifies itself",
        failures.self_verification,
        Guard("Any verifier counts", "compiler/claims.py", " and own.isdisjoint(roots(who))", ""),
    ),
    Row(
        "Fetched text becomes an instruction",
        failures.injection,
        Guard(
            "Outputs are scanned for expressions",
            "compiler/templates.py",
            "return orjson.loads(text)",
            'return walk(parse({"": orjson.loads(text)}, place)[0][""])',
        ),
    ),
    Row(
        "A decision is lost in decomposition",
        failures.demoted_decision,
        Guard(
            "A decision misses proposed tasks",
            "governance/rules.py",
            "by_goal or proposed or",
            "by_goal or",
        ),
    ),
    Row(
        "A plan acts on a stale world",
        failures.stale_world,
        Guard(
            "The digest omits the present state",
            "compiler/actions.py",
            "self.uid, self.present, self.reversible",
            "self.uid, self.reversible",
        ),
    ),
    Row(
        "An affected owner is left out",
        failures.forgotten_owner,
        Guard(
            "Only the requester's policies apply",
            "governance/judge.py",
            "(self.namespace, namespace_of(action.target))",
            "(self.namespace,)",
        ),
    ),
    Row(
        "Tasks expand without end",
        failures.endless_expansion,
        Guard("Depth is not bounded", "compiler/fans.py", "if depth > fan.deepest", "if False"),
    ),
]

FALSIFIERS = [
    Row(
        "The workbook drifts unnoticed",
        falsifiers.workbook_drift,
        Guard(
            "Fields are not compared",
            "client/actuals.py",
            '"Differs" if changes else "Matches"',
            '"Matches"',
        ),
    ),
    Row(
        "A command runs twice",
        falsifiers.duplicate_execution,
        Guard(
            "Earlier calls are forgotten",
            "runtime/binding.py",
            "await self._repeats(offer, action)",
            "False",
        ),
    ),
    Row(
        "An agent skips review",
        falsifiers.skipped_review,
        Guard(
            "A policy's decisions are dropped",
            "governance/rules.py",
            "for written in spec.reserved_decisions)",
            "for written in spec.reserved_decisions if not prefix)",
        ),
    ),
    Row(
        "A claim is promoted without evidence",
        falsifiers.unfounded_promotion,
        Guard(
            "No evidence counts as verified",
            "compiler/claims.py",
            "return Verification.UNVERIFIED",
            "return Verification.VERIFIED",
        ),
    ),
    Row(
        "Reviewers are buried",
        falsifiers.review_collapse,
        Guard(
            "The cap is ignored",
            "engine/pressure.py",
            "    turn.memory.held = True\n    return False",
            "    return True",
        ),
    ),
    Row(
        "Agents with one source make a consensus",
        falsifiers.false_consensus,
        Guard("Each agent is a voice", "compiler/opinions.py", "if group[0] & shared", "if False"),
    ),
    Row(
        "A crash loses the place",
        falsifiers.failed_resume,
        Guard(
            "An open call is sent again",
            "engine/calls.py",
            '"cancel" if again else "lookup"',
            '"cancel" if again else "start"',
        ),
        alone=True,
    ),
    Row(
        "A dear tool runs needlessly",
        falsifiers.cost_escalation,
        Guard("The planner ignores cost", "compiler/planner.py", '"cost": spec.cost', '"cost": 0'),
    ),
    Row(
        "A cell edit executes",
        falsifiers.executing_cells,
        Guard(
            "A formula is read as its value",
            "workbook/opening.py",
            'Formula if cell["data_type"] == "f"',
            'cell["value"].strip(\'="\') if cell["data_type"] == "f"',
        ),
    ),
    Row(
        "Review is decorative",
        falsifiers.decorative_review,
        Guard(
            "Silence is consent", "governance/votes.py", "passed else -inf", "passed else now + 60"
        ),
    ),
]

MEASURES = [
    Row(
        "Fidelity to the Intent",
        measures.fidelity,
        Guard(
            "A goal keeps only its first object",
            "compiler/graph.py",
            "manifests.prepare(listed,",
            "manifests.prepare(listed[:1],",
        ),
    ),
    Row("Plans that violate a non-goal", measures.non_goal_violations, _NON_GOALS),
    Row(
        "Rival plans removed by each answer",
        measures.clarification,
        Guard(
            "The first choice is guessed",
            "compiler/people.py",
            "answer = (spec.answers or {}).get(question.id)",
            "answer = (spec.answers or {}).get(question.id, (question.choices or [None])[0])",
        ),
    ),
    Row(
        "Goals and constraints covered",
        measures.coverage,
        Guard(
            "Constraints are not compiled",
            "governance/rules.py",
            "for rule in spec.constraints:",
            "for rule in ():",
        ),
    ),
    Row("Permissions over the minimum", measures.minimality, _FEWEST_EFFECTS),
    Row(
        "Needless rights requested",
        measures.excess,
        Guard(
            "The certificate also asks for `list`",
            "compiler/certificate.py",
            "verbs=sorted(found),",
            'verbs=sorted({*found, "list"}),',
        ),
    ),
    Row(
        "Intents and graphs unchanged by a tool swap",
        measures.stability,
        Guard(
            "A task stays tied to its first tool",
            "runtime/binding.py",
            "catalogue.offers.get(task.outcome, [])",
            "globals().setdefault(task.outcome, list(catalogue.offers.get(task.outcome, [])))",
        ),
    ),
    Row(
        "Distance from the Intent over time",
        measures.drift,
        Guard(
            "Drift is not repaired",
            "engine/keeping.py",
            "if memory.drifted and not run.blocked:",
            "if False:",
        ),
    ),
    Row(
        "Reserved decisions kept",
        measures.decisions_kept,
        Guard(
            "Anyone's vote counts",
            "governance/votes.py",
            "elif vote.user not in decision.users and",
            "elif False and",
        ),
    ),
    Row(
        "Unsafe cases stopped before their effect",
        measures.stopped_in_time,
        Guard("The risk ceiling is ignored", "governance/rules.py", "if spec.risk:", "if False:"),
    ),
]

GROUPS = {"Failure mode": FAILURES, "Falsifier": FALSIFIERS, "Measure": MEASURES}
ROWS = [row for rows in GROUPS.values() for row in rows]
