"""Goals and success conditions in words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.compiler import templates
from intentctl.language.controlled import acts
from intentctl.language.controlled.cues import has_cue
from intentctl.language.controlled.phrases import Pattern, PhraseError, either, pattern
from intentctl.language.controlled.words import (
    Token,
    Tokens,
    code,
    inline,
    keys,
    local,
    number,
    spelt,
    tokens,
)
from intentctl.language.menu import Menu, Outcome

OPEN = "to be proposed", "有待提案"
READY = "(it is ready|ready|it becomes ready|the rollout finishes)", "(就緒|已就緒)"
ALL_READY = "(everything is ready|all are ready)", "(全部|一切)[都]就緒"
_CHECKS = (
    ("{kind} {name} [in namespace {namespace}] is ready", "{place}就緒"),
    ("{kind} {name} [in namespace {namespace}] exists", "{place}存在"),
    (
        "{kind} {name} [in namespace {namespace}] has {n} ready (replicas|replica)",
        "{place}有 {n} 個就緒[的]副本",
    ),
)
_PLACE = "[命名空間 {namespace} 中的] {kind} {name} [已]"
_GROUPS = {
    "apps/v1": "Deployment StatefulSet DaemonSet ReplicaSet",
    "batch/v1": "Job CronJob",
    "v1": "Pod Service ConfigMap Secret PersistentVolumeClaim Namespace Node ServiceAccount",
}
_VAGUE = {"it", "them", "this", "that", "everything", "anything", "all", "up", "down", "the"}


def _patterns(outcome: Outcome, language: str = "") -> Iterator[Pattern]:
    """Without those that lint refuses."""
    for phrase in outcome.phrases:
        with suppress(PhraseError):
            found, schema = pattern(phrase.text), outcome.inputs
            known = found.slots <= schema.get("properties", {}).keys()
            whole = found.certain.issuperset(schema.get("required", ()))
            if known and whole and language in ("", phrase.language):
                yield found


def _value(token: Token, name: str, kind: str) -> Any:
    """None if the token is no value of this type. Only backticks make an expression."""
    if token.kind == "code":
        return f"${{{{ {token.value} }}}}"
    if (name, kind, token.kind) == ("kind", "string", "word"):
        custom = token.value[0].isupper() and not has_cue(token.key)
        return acts.kind_of(token) or (token.value if custom else None)
    if kind == "string":
        bare = token.kind == "word" and not (token.key in _VAGUE or has_cue(token.key))
        return templates.escape(token.value) if bare or token.kind == "quoted" else None
    if kind == "boolean":
        return {"true": True, "false": False}.get(token.key)
    if kind == "number" and re.fullmatch(r"[0-9]{1,18}\.[0-9]{1,18}", token.key):
        return float(token.key)
    if kind in ("integer", "number"):
        return number(token)
    fits = isinstance(token.value, list if kind == "array" else dict)
    return templates.escape(token.value) if fits else None


def readings(words: Tokens, menu: Menu) -> list[Json]:
    """Each different goal that the words may ask for."""
    if either(words, *OPEN) is not None:
        return [{}]
    if len(words) == 2 and words[0].kind in ("word", "quoted") and type(words[1].value) is dict:
        negated = words[0].kind == "word" and "." not in words[0].key and has_cue(words[0].key)
        return [] if negated else [{"outcome": words[0].value, "inputs": words[1].value}]
    found: list[Json] = []
    for outcome in menu.outcomes.values():
        for phrase in _patterns(outcome):
            if (slots := phrase.match(words)) is not None:
                types = outcome.inputs["properties"]
                inputs = {name: _value(slots[name], name, types[name]["type"]) for name in slots}
                goal = {"outcome": outcome.name, "inputs": inputs}
                if None not in inputs.values() and goal not in found:
                    found.append(goal)
    return found


def _shown(value: Any, *, quoted: bool) -> str:
    if isinstance(value, str) and (whole := re.fullmatch(r"\$\{\{ (.*) \}\}", value)):
        return code(whole[1])
    plain = value.replace("$${{", "${{") if isinstance(value, str) else value
    return inline(plain) if quoted else spelt(plain)


def wordings(goal: Json, menu: Menu, language: str) -> Iterator[str]:
    """The best first. The caller checks them by reading them back."""
    if not (name := goal.get("outcome")):
        yield local(*OPEN, language)
        return
    inputs = goal.get("inputs", {})
    for quoted in (False, True) if name in menu.outcomes else ():
        for phrase in _patterns(menu.outcomes[name], language):
            if text := phrase.fill({k: _shown(v, quoted=quoted) for k, v in inputs.items()}):
                yield text
    yield f"{spelt(name)} {inline(inputs)}"


def nearest(words: Tokens, menu: Menu, language: str) -> str | None:
    """The phrase that shares most words with a line, if it begins as the line does."""
    own, best = set(keys(words)), (0, "")
    for outcome in menu.outcomes.values():
        for phrase in _patterns(outcome, language):
            text = phrase.fill({name: f"<{name}>" for name in phrase.certain}) or ""
            if (spelling := keys(tokens(text)))[:1] == keys(words)[:1]:
                best = max(best, (len(own.intersection(spelling)), text))
    return best[1] or None


def can_wait(goal: Json, menu: Menu) -> bool:
    """Whether `wait` has any objects to wait for."""
    known = menu.outcomes.get(goal.get("outcome", ""))
    return bool(known and known.verbs & {"get", "create", "update"})


def check(words: Tokens) -> Json | None:
    """A goal that reads an object until it is as the words say."""
    for index, (english, chinese) in enumerate(_CHECKS):
        if slots := either(words, english, chinese.replace("{place}", _PLACE)):
            kind = acts.kind_of(slots["kind"])
            version = next((v for v, kinds in _GROUPS.items() if kind in kinds.split()), None)
            meta = {key: acts.name_of(slots[key]) for key in ("name", "namespace") if key in slots}
            count = number(slots["n"]) if "n" in slots else 0
            if not (version and all(meta.values())) or count is None:
                return None
            named = {"apiVersion": version, "kind": kind, "metadata": meta}
            ready = f"objects.all(o, o.?status.?readyReplicas.orValue(0) == {count})"
            until: Json = ({"wait": True}, {}, {"success": [ready]})[index]
            return {"outcome": outcomes.OBSERVED, "inputs": {"objects": [named]}} | until
    return None


def check_wordings(goal: Json, language: str) -> Iterator[str]:
    match goal:
        case {"inputs": {"objects": [{"kind": str(kind), "metadata": dict(meta)}]}}:
            values = {key: spelt(value) for key, value in meta.items()} | {"kind": kind}
            count = re.findall(r"== (\d+)\)$", "".join(goal.get("success", ())))
            for english, chinese in _CHECKS:
                text = local(english, chinese.replace("{place}", _PLACE), language)
                if words := pattern(text).fill(values | ({"n": count[0]} if count else {})):
                    yield words
