"""Tasks that stand for what people supply: answers to open questions, and choices."""

from typing import Any

from intentctl.api import outcomes
from intentctl.api.answers import Prompt
from intentctl.api.intent import IntentSpec, OpenQuestion
from intentctl.api.rules import IntentDecision
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.cel import CARRIED, CHOICE, QUESTION
from intentctl.compiler.goals import Expressions
from intentctl.compiler.graph import (
    DECIDED,
    Inputs,
    Task,
    extended,
    require_goals,
    unique,
    unknown,
)
from intentctl.compiler.hashing import digest
from intentctl.compiler.ordering import downstream


def unanswered(spec: IntentSpec) -> list[OpenQuestion]:
    return [q for q in spec.open_questions if (spec.answers or {}).get(q.id) is None]


def prompts(spec: IntentSpec) -> tuple[Prompt, ...]:
    """The unanswered questions, as they are put to a person."""
    fields = set(Prompt.model_fields)
    return tuple(Prompt(**question.model_dump(include=fields)) for question in unanswered(spec))


def assumptions(spec: IntentSpec) -> tuple[str, ...]:
    stated = (a.statement + (f" ({a.reason})" if a.reason else "") for a in spec.assumptions)
    defaults = (f"{q.question} {q.assume} (not answered)" for q in unanswered(spec) if q.assume)
    return tuple(line[:500] for line in (*stated, *defaults))


def computed(name: str, values: dict[str, Any], **parts: Any) -> Task:
    inputs = Inputs(outcomes.ComputeInputs.parse(values), {}, digest(values))
    return Task(name, outcomes.COMPUTED, inputs=inputs, **parts)


def add_questions(spec: IntentSpec, tasks: dict[str, Task]) -> None:
    """A question that nothing depends on gets no task, and so holds nothing back."""
    unique("open question", spec.open_questions)
    questions = {question.id: question for question in spec.open_questions}
    for name in spec.answers or ():
        if name not in questions:
            fault = unknown(name, questions, "open question")
            raise ProblemError(Reason.INVALID_SPEC, f"spec.answers: {fault}")
    for question in questions.values():
        require_goals(tasks, question.blocks, f"open question {question.id}: blocks")
        for goal in question.blocks or ():
            tasks[goal] = extended(tasks[goal], [QUESTION + question.id])
    for question in questions.values():
        answer = (spec.answers or {}).get(question.id)
        if answer is None and question.assume:
            answer = question.read(question.assume)
        if answer is not None and (wrong := question.fault(answer)):
            raise ProblemError(Reason.INVALID_SPEC, f"open question {question.id}: {wrong}")
        task, values = QUESTION + question.id, {"answer": answer}
        tasks[task] = computed(task, values, definition=digest(values), unanswered=answer is None)


def add_decisions(spec: IntentSpec, tasks: dict[str, Task], expressions: Expressions) -> None:
    unique("decision", spec.reserved_decisions)
    evidence = {}
    for decision in spec.reserved_decisions:
        place = f"decision {decision.id}"
        require_goals(tasks, decision.goals, f"{place}: goals")
        for item in decision.evidence or ():
            expressions.parse(item.value, "input", f"{place}: evidence {item.id}")
        evidence[decision.id] = reads = expressions.take_reads()
        require_goals(
            tasks, (r for r in reads if not r.startswith((CHOICE, CARRIED))), f"{place}: evidence"
        )
        for goal in decision.goals or ():
            if tasks[goal].outcome in outcomes.PURE:
                fault = f"{goal} has no action to decide on; name the goals that use its result"
                raise ProblemError(Reason.INVALID_SPEC, f"{place}: goals: {fault}")
            tasks[goal] = extended(tasks[goal], reads) if reads else tasks[goal]
    for decision in spec.reserved_decisions:
        if decision.options or decision.answers:
            tasks[CHOICE + decision.id] = _choice(decision, tasks, evidence[decision.id])
    if spec.open_questions:
        needed = {need for task in tasks.values() for need in task.needs}.union(*evidence.values())
        for question in spec.open_questions:
            if QUESTION + question.id not in needed:
                del tasks[QUESTION + question.id]


def _choice(decision: IntentDecision, tasks: dict[str, Task], evidence: tuple[str, ...]) -> Task:
    """It is asked for once all that its goals wait for, apart from the choice itself, is done."""
    unique(f"decision {decision.id}: option", decision.options or ())
    unique(f"decision {decision.id}: answer", decision.answers or ())
    name, covered = CHOICE + decision.id, decision.goals or []
    served = [*covered, *(task.id for task in tasks.values() if name in task.needs)]
    later = downstream(tasks.values(), {name, *served})
    before = (need for goal in served for need in tasks[goal].needs if need not in later)
    definition = digest([decision.dump(), [tasks[goal].definition for goal in covered]])
    return Task(name, DECIDED, definition, needs=tuple(dict.fromkeys((*before, *evidence))))
