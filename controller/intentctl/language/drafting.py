"""From a model's answer to candidate Intents. Nothing in the answer is trusted."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from intentctl.api.base import Json, explain
from intentctl.api.draft import Candidate, Drafts
from intentctl.api.names import ANYONE
from intentctl.api.outcomes import COMPUTED
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import manifests, schemas, templates
from intentctl.compiler.graph import unknown
from intentctl.compiler.hashing import canonical, digest, storable
from intentctl.language import comparing, controlled
from intentctl.language.comparing import Profile
from intentctl.language.menu import Menu
from intentctl.language.profiling import leaves, profile
from intentctl.language.readings import Reading, Step, narrowed

MAX_READING = 8 << 10

_MOST_ASSUMED = 12
_ANY_APPROVER = {"groups": [ANYONE]}


def adopted(candidate: Candidate, sentence: str, account: str) -> Json:
    """The whole spec of an Intent."""
    given = {"source": {"utterance": sentence}, "authorization": {"serviceAccountName": account}}
    return given | candidate.spec | given


def parsed(text: str, menu: Menu) -> Drafts:
    """What is understood with no model. Raises ProblemError."""
    spec = controlled.parse(text if controlled.looks_controlled(text) else f"Goal: {text}", menu)
    if all(goal.get("outcome") == COMPUTED and not goal.get("inputs") for goal in spec["goals"]):
        return Drafts(notes=["no goal was understood; without a model, only known phrases are"])
    return Drafts(candidates=[candidate(profile(spec, menu), text, menu)], notes=_waits(spec))


def read(answer: Any, sentence: str, kept: Json, menu: Menu) -> Profile:
    """One of a model's readings, with the sentence's own prohibitions. Raises ProblemError."""
    reading = _checked(answer, narrowed(menu))
    goals = _goals(reading.goals)
    found = profile(_joined({"goals": goals} | _guards(reading), kept), menu, judged=True)
    undo = "may not be reversible" if found.irreversible else "reversible"
    guessed = list(_guesses(goals, sentence, menu))
    skipped = [w for w in reading.left_out[:3] if w.strip() and w.casefold() in sentence.casefold()]
    made = ", ".join(item["id"] for item in goals)
    assumed = [
        (f"The request means: {made}", "Inferred by a model"),
        *((f"This is left undone: {words!r}", "Inferred: no goal covers it") for words in skipped),
        *((guess, "Inferred: the request does not say") for guess in guessed),
        *((default, "the outcome's default") for default in _defaults(goals, menu)),
    ]
    if (more := len(assumed) - _MOST_ASSUMED) > 0:
        assumed[_MOST_ASSUMED:] = [(f"{more} more values are as the goals say", "Inferred")]
    listed = [_assumption(str(n), what, f"{why}; {undo}") for n, (what, why) in enumerate(assumed)]
    doubts = {
        "it has values that the request does not give": guessed,
        "it leaves out part of the request": skipped,
        "the request quotes or hides other text": _quotes(sentence),
    }
    spec = _joined(found.spec, {"assumptions": listed})
    return replace(found, spec=spec, doubts=tuple(doubt for doubt in doubts if doubts[doubt]))


def compared(profiles: Sequence[Profile], sentence: str, menu: Menu) -> Drafts:
    """A model's readings. Those with the same goals become one, which has the guards of all."""
    distinct: dict[str, Profile] = {}
    for found in profiles:
        first = distinct.get(goals := digest(found.spec["goals"]), found)
        lacking = {
            part: [
                guard for guard in found.spec.get(part, ()) if guard not in first.spec.get(part, ())
            ]
            for part in ("constraints", "reservedDecisions")
        }
        distinct[goals] = replace(first, spec=_joined(first.spec, lacking))
    ranked = comparing.safest_first(list(distinct.values()))
    asks = comparing.urgency(ranked) > comparing.THRESHOLD
    if len(ranked) > 1 and not asks:
        why = "Inferred: the others differ too little to ask; reversible"
        taken = _assumption("choice", f"The safest of {len(ranked)} readings is meant", why)
        ranked[0] = replace(ranked[0], spec=_joined(ranked[0].spec, {"assumptions": [taken]}))
    candidates = [candidate(found, sentence, menu) for found in ranked]
    by_id = {made.id: found for made, found in zip(candidates, ranked, strict=True)}
    questions = comparing.questions(by_id) if asks else None
    return Drafts(candidates=candidates, questions=questions, notes=_waits(ranked[0].spec))


def _waits(spec: Json) -> list[str]:
    return [f"it will wait for an answer: {q['question']}" for q in spec.get("openQuestions", ())]


def candidate(found: Profile, sentence: str, menu: Menu) -> Candidate:
    stated = {part: value for part, value in found.spec.items() if part != "assumptions"}
    return Candidate(
        id=digest(found.spec).removeprefix("sha256:")[:12],
        spec=found.spec,
        summary=controlled.render(stated, menu, controlled.language_of(sentence)),
        permissions=list(found.permissions),
        risk=found.risk,
        irreversible=found.irreversible,
        cautions=[*found.hazards[:10], *found.doubts] or None,
    )


def _refused(why: str) -> ProblemError:
    return ProblemError(Reason.INVALID_SPEC, why)


def _checked(answer: Any, menu: Menu) -> Reading:
    """Secrets come before all that might repeat a value in its message."""
    if not storable(answer) or len(text := canonical(answer)) > MAX_READING:
        raise _refused(f"it is over the limit of {MAX_READING >> 10} KiB, or nested too deeply")
    if _has_secret(answer):
        raise _refused("a Secret's values cannot be written in an Intent; create it apart")
    if b"\\u0000" in text:
        raise _refused("it holds a NUL character")
    try:
        reading = Reading.parse(answer)
    except ValidationError as error:
        raise _refused(explain(error, "reading")) from None
    for step in reading.goals:
        if step.outcome not in menu.outcomes:
            raise _refused(unknown(step.outcome[:100], menu.outcomes, "usable outcome"))
        schema = menu.outcomes[step.outcome].inputs
        if fault := (
            schemas.missing(schema, step.inputs)
            if schemas.costly(schema, step.inputs)
            else schemas.fault(schema, step.inputs, "inputs")
        ):
            raise _refused(f"{step.outcome}: {fault}")
    return reading


def _has_secret(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_secret, value))
    if not isinstance(value, dict):
        return False
    if str(value.get("kind")).casefold() == "secret":
        metadata = value["metadata"] if isinstance(value.get("metadata"), dict) else {}
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}
        if manifests.holds_secret_values(value | secret):
            return True
    return any(map(_has_secret, value.values()))


def _goals(steps: Sequence[Step]) -> list[Json]:
    """Each step once, and after the one before it."""
    goals: list[Json] = []
    for step in {digest(step.dump()): step for step in steps}.values():
        name = re.sub("[^a-zA-Z0-9]+", "-", step.outcome)[:50].strip("-") or "goal"
        taken = any(goal["id"] == name for goal in goals)
        goal = {"id": f"{name}-{len(goals) + 1}" if taken else name, "outcome": step.outcome}
        after = {"dependsOn": [goals[-1]["id"]]} if goals else {}
        goals.append(goal | after | {"inputs": templates.escape(step.inputs)})
    return goals


def _guards(reading: Reading) -> Json:
    constraints = [
        {"id": f"inferred-no-{verb}", "rule": f"action.verb != '{verb}'", "source": "Inferred"}
        for verb in sorted(set(reading.forbid))
    ]
    decision = {
        "id": "inferred-approval",
        "question": "Go ahead? (Inferred: a model read the request as asking for approval.)",
        "owners": _ANY_APPROVER,
        "match": "action.verb != 'get'",
    }
    return {"constraints": constraints, "reservedDecisions": [decision] * reading.needs_approval}


def _joined(spec: Json, more: Json) -> Json:
    """A question that was found apart from the goals holds them all back."""
    joined = {part: value for part, value in spec.items() if value}
    for part, value in more.items():
        if part == "openQuestions":
            value = [asked | {"blocks": [g["id"] for g in spec["goals"]]} for asked in value]
        if value:
            joined[part] = [*joined.get(part, ()), *value] if isinstance(value, list) else value
    return joined


def _assumption(name: str, statement: str, reason: str) -> Json:
    return {"id": f"draft-{name}", "statement": statement[:300], "reason": reason}


def _guesses(goals: Sequence[Json], sentence: str, menu: Menu) -> Iterator[str]:
    """The values that are neither in the sentence nor defaults."""
    said = sentence.casefold()
    for goal in goals:
        defaults = _defaults_of(goal, menu)
        for path, value in leaves(goal["inputs"]):
            word = re.escape(templates.as_text(value).casefold())
            named = word and re.search(rf"(?<![-.a-z0-9]){word}(?![-.]?[a-z0-9])", said)
            plain = re.fullmatch(r"objects\[\d+\]\.apiVersion", path)
            if not (named or plain or value == menu.namespace or (path, value) in defaults.items()):
                yield f"{goal['id']}.{path} is {canonical(value).decode()}"


def _defaults_of(goal: Json, menu: Menu) -> Json:
    """Only a Recipe fills them in."""
    outcome = menu.outcomes[goal["outcome"]]
    declared = outcome.inputs["properties"] if outcome.provider == "recipe" else {}
    return {name: part["default"] for name, part in declared.items() if "default" in part}


def _defaults(goals: Sequence[Json], menu: Menu) -> Iterator[str]:
    for goal in goals:
        for name, value in _defaults_of(goal, menu).items():
            if name not in goal["inputs"]:
                yield f"{goal['id']}.{name} is {canonical(value).decode()}"


def _quotes(sentence: str) -> bool:
    """Whether it has several lines or invisible text, or quotes more than a name: each may
    hide instructions."""
    unnamed = re.sub(r"""(["'`])[-.:/@\w]*\1|[“「『][-.:/@\w]*[”」』]""", "", sentence, flags=re.A)
    unseen = any(unicodedata.category(character) == "Cf" for character in sentence)
    return unseen or bool(
        re.search(r"""["“「『`\n]|(?<!\w)['\u2018]""", unnamed.strip(), flags=re.A)
    )
