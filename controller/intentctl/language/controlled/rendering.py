"""A spec to a controlled intent. Words are used only if they read back as the same thing, so a
description can never stand in for a rule that says something else."""

from collections.abc import Iterator
from contextlib import suppress

from intentctl.api.base import Json
from intentctl.api.names import ANYONE
from intentctl.compiler.hashing import canonical
from intentctl.language.controlled import form, goals, guards, reading
from intentctl.language.controlled.form import Section
from intentctl.language.controlled.phrases import pattern
from intentctl.language.controlled.words import code, inline, local, spelt
from intentctl.language.menu import Menu

# What the API server fills in.
_DEFAULTS: dict[str, Json] = {
    "goals": {"inputs": {}, "dependsOn": [], "success": []},
    "constraints": {"strength": "Hard"},
    "reservedDecisions": {"quorum": 1, "validFor": "24h", "allowSelfApproval": False},
    "termination": {"onFailure": "Compensate"},
    "spec": {"lifecycle": "Continuous", "desiredState": "Active", "termination": {}}
    | {name: [] for name in ("invariants", "affectedSubjects", "assumptions")},
}


def render(spec: Json, menu: Menu, language: str = "en") -> list[str]:
    """Every field but `authorization` and `source`."""
    lines: list[str] = []
    ids = [goal["id"] for goal in spec.get("goals") or ()]
    for section, name in reading.FIELDS.items():
        for index, written in enumerate(spec.get(name) or ()):
            item = _lean(written, name)
            label = "" if item["id"] == f"{reading.LISTS[name][1]}-{index + 1}" else item["id"]
            if section == "goal":
                lines += _goal(item, ids[index - 1 : index], label, menu, language)
                continue
            if section == "question":
                item = _unless(item, "blocks", ids)
            elif section == "approval":
                item["owners"] = {k: v for k, v in item["owners"].items() if v}
            lines.append(
                _line(section, label, item, _wordings(name, item, language), menu, language)
            )
    return lines + list(_rest(spec, language))


def _lean(item: Json, name: str) -> Json:
    defaults = _DEFAULTS.get(name, {})
    return {k: v for k, v in item.items() if v is not None and v != defaults.get(k)}


def _unless(item: Json, key: str, implied: list[str]) -> Json:
    """Leaves out a list that the form implies, and spells out any other."""
    value = item.get(key, [])
    return _without(item, key) if value == implied else item | {key: value}


def _without(item: Json, *names: str) -> Json:
    return {key: value for key, value in item.items() if key not in names}


def _phrased(phrases: tuple[str, str], language: str, **values: str) -> str:
    return pattern(local(*phrases, language)).fill(values) or ""


def _line(
    section: Section, label: str, item: Json, wordings: Iterator[str], menu: Menu, language: str
) -> str:
    return _worded(section, label, item, wordings, menu, language) or (
        form.heading(section, "", language) + inline(item)
    )


def _worded(
    section: Section, label: str, item: Json, wordings: Iterator[str], menu: Menu, language: str
) -> str | None:
    name = reading.FIELDS.get(section, "goals")
    worded, lead = reading.LISTS[name][2], form.heading(section, label, language)
    for words in filter(str.isprintable, wordings):
        line = form.line(lead + words)
        if line.said != words or not words:
            continue
        with suppress(reading.UnreadError):
            found = reading.meaning(section, line.words, menu)
            if not found or found.field != name:
                continue
            given = _lean(found.item, name)
            if canonical(given) != canonical({k: item.get(k) for k in given}):
                continue
            more = _without(item, "id", worded, *found.item)
            if any(item.get(k) for k in found.item.keys() - given):
                continue
            implied = reading.entry(found, words, line).get(worded)
            note = f" ({inline(item[worded])})" if item.get(worded, implied) != implied else ""
            if section != "success" or not more.keys() & {"wait", "success"}:
                return lead + words + note + (f" + {inline(more)}" if more else "")
    return None


def _goal(item: Json, previous: list[str], label: str, menu: Menu, language: str) -> list[str]:
    item = _unless(item, "dependsOn", previous)
    checks = goals.check_wordings(item, language)
    if check := _worded("success", label, item, checks, menu, language):
        return [check]
    lead, after = form.heading("success", "", language), []
    if item.get("wait") and goals.can_wait(item, menu):
        item, after = _without(item, "wait"), [lead + _phrased(goals.READY, language)]
    success = item.get("success", ())
    if all(source.isprintable() and source == source.strip() for source in success):
        item, after = _without(item, "success"), after + [lead + code(s) for s in success]
    wordings = goals.wordings(item, menu, language)
    return [_line("goal", label, item, wordings, menu, language), *after]


def _wordings(name: str, item: Json, language: str) -> Iterator[str]:
    own = item.get(reading.LISTS[name][2], "")
    if name == "openQuestions":
        yield inline(own)
        return
    if form.language_of(own) == language:
        yield own
    if name == "nonGoals":
        yield from _tests(item["match"], language)
    elif name == "constraints":
        soft = local("prefer ", "最好", language) * (item.get("strength") == "Soft")
        yield from (soft + words for words in _tests(item["rule"], language, allows=True))
    else:
        yield from _decisions(item, language)


def _tests(source: str, language: str, *, allows: bool = False) -> Iterator[str]:
    yield from guards.wordings(source, language, allows=allows)
    yield code(source)


def _decisions(item: Json, language: str) -> Iterator[str]:
    who = [
        local("anyone", "任何人", language)
        if (kind, name) == ("groups", ANYONE)
        else f"{local(*words, language)} {spelt(name)}"
        for kind, words in (("groups", ("group", "群組")), ("users", ("user", "用戶")))
        for name in item["owners"].get(kind, ())
    ]
    count = (
        local("{} of ", " {} 位來自", language).format(item["quorum"]) if "quorum" in item else ""
    )
    owners = local(" by ", " 由", language) + count + local(" or ", " 或", language).join(who)
    if "goals" in item:
        yield local("goal ", "目標 ", language) + ", ".join(map(spelt, item["goals"])) + owners
    if "match" in item:
        yield from (words + owners for words in _tests(item["match"], language))


def _rest(spec: Json, language: str) -> Iterator[str]:
    rest = _without(spec, *reading.LISTS, "authorization", "source")
    ending = _lean(rest.get("termination") or {}, "termination")
    lead = form.heading("constraint", "", language)
    if rest.get("lifecycle") == "Once":
        yield lead + _phrased(reading.ONCE, language)
    if ending.get("onFailure") == "Hold":
        yield lead + _phrased(reading.HOLD, language)
    if deadline := ending.get("deadline"):
        yield lead + _phrased(reading.WITHIN, language, n=deadline)
    for key, value in _lean(_without(rest, "lifecycle", "termination"), "spec").items():
        yield form.heading("also", "", language) + inline({key: value})
