"""A controlled intent to a spec. Every line ends up in it: as what it says, or as a question."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from pydantic import ValidationError

from intentctl.api import outcomes
from intentctl.api.base import Json, Model, explain
from intentctl.api.intent import MAX_GOALS, Goal, IntentSpec, OpenQuestion
from intentctl.api.rules import Constraint, IntentDecision, NonGoal
from intentctl.api.status import ProblemError, Reason
from intentctl.language.controlled import form, goals, guards
from intentctl.language.controlled.cues import has_cue
from intentctl.language.controlled.form import Line, Section
from intentctl.language.controlled.guards import Guard
from intentctl.language.controlled.phrases import after, either
from intentctl.language.controlled.questions import unread
from intentctl.language.controlled.words import Tokens, fold, local, number, said, split
from intentctl.language.menu import Menu

MAX_TEXT = 2 << 20
MAX_LINES = 10_000
_MOST_STATEMENTS = 20
# For each list of the spec: its model, the stem of an id, and the field that holds its words.
LISTS: dict[str, tuple[type[Model], str, str]] = {
    "goals": (Goal, "goal", "description"),
    "nonGoals": (NonGoal, "non-goal", "description"),
    "constraints": (Constraint, "constraint", "description"),
    "reservedDecisions": (IntentDecision, "approval", "question"),
    "openQuestions": (OpenQuestion, "question", "question"),
}
FIELDS: dict[Section, str] = {
    "goal": "goals",
    "non-goal": "nonGoals",
    "constraint": "constraints",
    "approval": "reservedDecisions",
    "question": "openQuestions",
}
ONCE = "(only once|once|do not repair drift)", "(只執行一次|僅執行一次|只做一次)"
HOLD = "(hold on failure|do not undo on failure)", "失敗時(保持現狀|不要復原|不要撤銷)"
WITHIN = "(finish within|within) {n} [{unit}]", "(在|) {n} [{unit}][鐘|時]內完成"
_UNITS = {"second": "s", "minute": "m", "hour": "h", "秒": "s", "分": "m", "小": "h"}
_NEAREST = 'The nearest phrase is "{}". ', "最接近的說法是「{}」。"
_HINTS: dict[Section | None, tuple[str, str]] = {
    None: ("It needs a heading of its own. ", "這一行需要標題。"),
    "non-goal": (
        'Give a kind, as in "change deployment web". ',
        "請寫明種類。例如「變更 Deployment web」。",
    ),
    "approval": ('Say who, as in "by group sre". ', "請寫明由誰批准。例如「由群組 sre」。"),
}
_ANY_ACCOUNT = {"authorization": {"serviceAccountName": "any"}}


class UnreadError(Exception):
    """Its text, if any, says why."""


def parse(text: str, menu: Menu) -> Json:
    """A spec without `authorization` and `source`. Raises ProblemError only for a text that is
    empty or past a limit."""
    if len(text) > MAX_TEXT or len(text.splitlines()) > MAX_LINES:
        limits = f"{MAX_TEXT} characters and {MAX_LINES} lines"
        raise ProblemError(Reason.LIMIT_EXCEEDED, f"a controlled intent has at most {limits}")
    lines = list(form.lines(text))
    if not any(line.text for line in lines):
        raise ProblemError(Reason.INVALID_SPEC, "the text says nothing; write a line `Goal: ...`")
    draft = _Draft(menu, form.language_of(text), {line.label for line in lines})
    section: Section | None = None
    label = ""
    for line in lines:
        if line.heading:
            section, label = line.heading, line.label
        try:
            if line.text:
                draft.add(section, label, line)
        except UnreadError as error:
            draft.ask(section, line.text, str(error) or draft.hint(section, line))
            if section == "goal" and _may_govern(line):
                section = None
        if section == "goal" and fold(line.text).endswith(",") and has_cue(line.text):
            section = None  # the next line continues a "do not"
    return draft.finished()


def _may_govern(line: Line) -> bool:
    """An unknown heading or a wrapped "do not" may govern the lines below it."""
    headlike = not line.heading and len(line.text) < 16 and len(line.text.split()) < 3
    return headlike or has_cue(line.text) or any(token.key == ":" for token in line.words)


def fresh(stem: str, taken: Iterable[Container[str]], start: int) -> str:
    while any(f"{stem}-{start}" in ids for ids in taken):
        start += 1
    return f"{stem}-{start}"


def setting(words: Tokens) -> Json | None:
    if either(words, *ONCE) is not None:
        return {"lifecycle": "Once"}
    if either(words, *HOLD) is not None:
        return {"termination": {"onFailure": "Hold"}}
    if slots := either(words, *WITHIN):
        unit = _UNITS.get(slots["unit"].key.removesuffix("s"), "?") if "unit" in slots else ""
        deadline = f"{number(slots['n'])}{unit}" if unit else slots["n"].key
        return {"termination": {"deadline": deadline}}
    return None


def meaning(section: Section | None, words: Tokens, menu: Menu) -> Guard | None:
    """What a statement adds to one of the spec's lists."""
    only = words[0] if len(words) == 1 else None
    match section:
        case "goal":
            found = goals.readings(words, menu) or goals.readings(_unled(words), menu)
            if len(found) > 1:
                raise UnreadError(f"It fits {' and '.join(goal['outcome'] for goal in found)}. ")
            if found:
                return Guard("goals", found[0])
        case "non-goal":
            if match := guards.action(words):
                return Guard("nonGoals", {"match": match})
            stated = guards.stated(words)
            return stated if stated and stated.field == "nonGoals" else None
        case "constraint":
            soft = after(words, "(prefer|preferably|最好) [,]")
            rest = soft or words
            coded = rest[0].value if len(rest) == 1 and rest[0].kind == "code" else None
            if rule := coded or guards.limit(rest):
                return Guard("constraints", {"rule": rule} | ({"strength": "Soft"} if soft else {}))
        case "success" if check := goals.check(words):
            return Guard("goals", check)
        case "approval":
            if decision := guards.decision(words):
                return Guard("reservedDecisions", decision)
            stated = guards.stated(words)
            return stated if stated and stated.field == "reservedDecisions" else None
        case "question" if only and only.kind == "quoted":
            return Guard("openQuestions", {"question": only.value})
    return guards.stated(words)


def _unled(words: Tokens) -> Tokens:
    return after(words, "(then|and then|please|請|然後|再|接著) [,]") or words


def entry(found: Guard, words: str, line: Line) -> Json:
    """The item with its words, and the line's further fields. Those cannot contradict it."""
    field, item = found
    worded = LISTS[field][2]
    spoken = field in ("nonGoals", "constraints") and "`" not in words
    if line.note is not None:
        item = {worded: line.note} | item
    elif spoken or field == "reservedDecisions":
        item = {worded: words} | item
    if clash := item.keys() & line.more.keys():
        raise UnreadError(f"{min(clash)}: the words already give it. ")
    return item | line.more


@dataclass
class _Draft:
    menu: Menu
    language: str
    labels: set[str]
    lists: dict[str, dict[str, Json]] = field(default_factory=lambda: {name: {} for name in LISTS})
    rest: Json = field(default_factory=dict)
    latest: Json | None = None
    """The goal that a Success line is about."""
    all_ready: str = ""
    """The words that ask every goal to wait, wherever they stand."""

    def ask(self, section: Section | None, text: str, why: str = "") -> None:
        lead = form.heading(section, "", self.language) if section else ""
        question = unread(lead + text, self.language, why)
        self.lists["openQuestions"][question["id"]] = question
        if section == "goal":
            self.latest = None
        if len(self.lists["openQuestions"]) > 50:
            fault = f"more than 50 lines are not understood; the last: {question['question']}"
            raise ProblemError(Reason.LIMIT_EXCEEDED, fault)

    def hint(self, section: Section | None, line: Line) -> str:
        if section == "goal" and not has_cue(line.text):
            near = goals.nearest(line.words, self.menu, self.language)
            return local(*_NEAREST, self.language).format(near) if near else ""
        return local(*_HINTS[section], self.language) if section in _HINTS else ""

    def add(self, section: Section | None, label: str, line: Line) -> None:
        words, bare = line.words, line.note is None and not line.more
        if not (section and words):
            raise UnreadError
        if len(words) == 1 and isinstance(words[0].value, dict) and bare:
            return self._raw(section, words[0].value)
        parts = [words]
        if bare and not meaning(section, words, self.menu):
            if len(parts := list(split(words, ";."))) > _MOST_STATEMENTS:
                raise UnreadError(f"A line has at most {_MOST_STATEMENTS} statements. ")
            parts = [part for part in parts if not self._adjusts(section, label, part, line)]
        found = [meaning(section, part, self.menu) for part in parts]
        if not all(found) or (section == "goal" and _mixed(found)):
            raise UnreadError
        for guard, part in zip(filter(None, found), parts, strict=True):
            item = entry(guard, said(line.text, part), line)
            self._put(guard.field, label, item, main=section == "goal")
        return None

    def _raw(self, section: Section, fields: Json) -> None:
        if section == "also":
            self._set(fields)
        elif section in FIELDS:
            self._put(FIELDS[section], "", fields, main=section == "goal")
        else:
            raise UnreadError

    def _put(self, name: str, label: str, item: Json, *, main: bool) -> None:
        (model, stem, _), items = LISTS[name], self.lists[name]
        if len(items) >= MAX_GOALS:
            raise ProblemError(
                Reason.LIMIT_EXCEEDED, f"{name}: a list has at most {MAX_GOALS} items"
            )
        if not label and "id" not in item:
            label = fresh(stem, (self.labels, items), len(items) + 1)
        item = {"id": label} | item
        if name == "goals" and items:
            item.setdefault("dependsOn", [next(reversed(items))])
        _checked(model, item)
        if item["id"] in items:
            raise UnreadError(f"{item['id']}: the id is taken. ")
        items[item["id"]] = item
        if main and name == "goals":
            self.latest = item

    def _adjusts(self, section: Section, label: str, words: Tokens, line: Line) -> bool:
        """Carries out a statement that adds no item to a list, if it is one."""
        if section == "constraint" and (fields := setting(words)):
            self._set(fields)
            return True
        if section != "success":
            return False
        goal = self.lists["goals"].get(label) if label else self.latest
        if either(words, *goals.ALL_READY) is not None and not label:
            self.all_ready = said(line.text, words)
        elif goal and either(words, *goals.READY) is not None and goals.can_wait(goal, self.menu):
            goal["wait"] = True
        elif goal and len(words) == 1 and words[0].kind == "code":
            success = [*goal.get("success", ()), words[0].value]
            _checked(Goal, {"id": goal["id"], "success": success})
            goal["success"] = success
        else:
            return False
        return True

    def _set(self, fields: Json) -> None:
        if kept := fields.keys() & {*LISTS, "authorization", "source"}:
            raise UnreadError(f"{min(kept)} cannot be set here. ")
        _checked(IntentSpec, fields | _ANY_ACCOUNT | {"goals": [{"id": "any"}]})
        merged = dict(self.rest)
        for key, value in fields.items():
            old = merged.get(key, value)
            both = old | value if isinstance(old, dict) and isinstance(value, dict) else value
            if both != (value | old if both is not value else old):
                raise UnreadError(f"{key}: an earlier line says otherwise. ")
            merged[key] = both
        self.rest = merged

    def finished(self) -> Json:
        planned, asked = self.lists["goals"], self.lists["openQuestions"]
        if self.all_ready:
            waiting = [goal for goal in planned.values() if goals.can_wait(goal, self.menu)]
            for goal in waiting:
                goal["wait"] = True
            if not waiting:
                self.ask("success", self.all_ready)
        if not planned:
            if not asked:
                self.ask("goal", local("(none)", "(無)", self.language))
            planned["nothing"] = {"id": "nothing", "outcome": outcomes.COMPUTED}
        for question in asked.values():
            question.setdefault("blocks", list(planned))
        spec = {name: list(items.values()) for name, items in self.lists.items() if items}
        try:
            _checked(IntentSpec, spec | _ANY_ACCOUNT)
        except UnreadError as error:
            raise ProblemError(Reason.LIMIT_EXCEEDED, str(error).strip()) from None
        return spec | self.rest


def _mixed(found: list[Guard | None]) -> bool:
    """Whether a goal follows a prohibition on one line, where it may be part of it."""
    fields = "".join("g" if guard and guard.field == "goals" else "-" for guard in found)
    return bool(re.search("-g", fields))


def _checked(model: type[Model], item: Json) -> None:
    try:
        model.parse(item)
    except ValidationError as error:
        raise UnreadError(explain(error, "") + ". ") from None
