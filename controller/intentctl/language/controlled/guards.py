"""The built-in words for non-goals, constraints and decisions."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from intentctl.api.base import Json
from intentctl.api.names import ANYONE
from intentctl.language.controlled import acts
from intentctl.language.controlled.cues import has_cue
from intentctl.language.controlled.phrases import Slots, after, before, either, pattern
from intentctl.language.controlled.words import Token, Tokens, keys, literal, local, number, split

WRITES = "action.verb != 'get'"
_POLITE = "(please|but|and|also|just|however|請|但|但是|不過|而且|並且|並|且|也|還有|記得|注意) [,]"
_NOT = (
    "[you|we|it] (do not|don't|dont|never|must not|mustn't|should not|shouldn't|may not|cannot"
    "|can't|not|no|without|avoid|refrain from) [ever]",
    "[千萬|絕對|一定|先|暫時] (不要|別|不得|禁止|嚴禁|勿|切勿|不准|不能|不可|不可以"
    "|不許|不允許|絕不|避免|不) [再|去]",
)
_UNCHANGED = (
    "(alone|untouched|unchanged|intact|as is|as it is|as they are)",
    "(is|are) (off limits|off-limits)",
    "(must|should) (stay|remain) (untouched|unchanged)",
    "[保持|維持] (不變|不動|原樣)",
)
_REPLICAS = "action.verb in ['get', 'delete'] || action.object.?spec.?replicas.orValue({0}) {1} {0}"
_PODS = "[action.object.?spec, action.object.?spec.?template.?spec"
_PODS += ", action.object.?spec.?jobTemplate.?spec.?template.?spec]"


class Guard(NamedTuple):
    field: str
    """The list of the spec that it belongs in."""
    item: Json


class _Entry(NamedTuple):
    english: str
    chinese: str
    cel: Callable[[str], str]
    """Given the value of its one parameter, if it has one: `{n}`, `{name}` or `{text}`."""

    def read(self, words: Tokens) -> str | None:
        slots = either(words, self.english, self.chinese)
        value = None if slots is None else _value(slots)
        return None if value is None else self.cel(value)


def _value(slots: Slots) -> str | None:
    if "n" in slots:
        return None if (count := number(slots["n"])) is None else str(count)
    if "text" in slots:
        token = slots["text"]
        address = token.kind == "quoted" or (token.kind == "word" and re.search("[./]", token.key))
        return str(token.value) if address and token.value else None
    return acts.name_of(slots["name"]) if slots else ""


def _registry(prefix: str) -> str:
    allowed = f"c.image.startsWith({literal(prefix.rstrip('/') + '/')})"
    lists = "p.?containers.orValue([]) + p.?initContainers.orValue([])"
    return f"action.verb in ['get', 'delete'] || {_PODS}.all(p, ({lists}).all(c, {allowed}))"


_ACTIONS = (
    _Entry("(deletions|deletion|deletes)", "[任何] 刪除操作", lambda _: "action.verb == 'delete'"),
    _Entry(
        "[make|making] [any|every|all] (changes|change|writes)", "[任何] 寫入", lambda _: WRITES
    ),
    _Entry(
        "[do|doing|make|making] (anything irreversible|irreversible changes)",
        "[做|執行] [任何] 不可逆 (的操作|操作|的變更|變更)",
        lambda _: "!action.reversible",
    ),
    _Entry(
        "(run|running) [any] jobs",
        "(執行|運行)[任何] Job",
        lambda _: "action.verb == 'run' || action.verb == 'create' && action.kind == 'Job'",
    ),
    _Entry(
        "(call|calling) [any] (outside|external) (services|systems)",
        "(呼叫|調用)[任何]外部(服務|系統)",
        lambda _: "action.verb == 'call'",
    ),
    _Entry(
        "(change|changing|touch|touching|modify) (RBAC|permissions)",
        "(變更|修改|更改|動|碰) (RBAC|權限)",
        lambda _: f"{WRITES} && action.group == 'rbac.authorization.k8s.io'",
    ),
)
_LIMITS = (
    _Entry(
        "(only in|stay in|stay within|only within|only) [the] (namespace {name}|{name} namespace)",
        "(只在|僅在|僅限|只限|限於|僅限於|只能在)(命名空間 {name}|{name} 命名空間)"
        " [中|內|裡] [操作|進行]",
        lambda name: f"action.verb == 'get' || {acts.inside(name)}",
    ),
    _Entry(
        "(at most|no more than|never more than|do not exceed|never exceed) {n} (replicas|replica)",
        "[副本數|副本](最多|至多|不超過|不要超過|不得超過|不能超過) {n} (個副本|副本|個|)",
        lambda n: _REPLICAS.format(n, "<="),
    ),
    _Entry(
        "[keep] (at least|no fewer than|never fewer than) {n} (replicas|replica)",
        "[副本數|副本](至少|最少|不少於|不得少於)[保留|保持] {n} (個副本|副本|個|)",
        lambda n: _REPLICAS.format(n, ">="),
    ),
    _Entry(
        "(only images|images only|only use images|use only images) from {text}",
        "(只使用|只用|僅使用)來自 {text} 的(鏡像|映像|映像檔)",
        _registry,
    ),
    _Entry(
        "(only reversible changes|reversible changes only|everything is reversible)",
        "(只做|僅限|只允許)(可逆|可復原|可撤銷)的(變更|操作)",
        lambda _: "action.reversible",
    ),
    _Entry("(read only|read-only|only read)", "(只讀|唯讀)", lambda _: "action.verb == 'get'"),
)


def plain(words: Tokens) -> Tokens:
    """Without "please", "but" and the like."""
    for _ in range(3):
        words = after(words, _POLITE) or words
    return before(words, "[,] (please|at all|in the process|while doing so|謝謝)") or words


def action(words: Tokens) -> str | None:
    """CEL for the actions that the words describe."""
    if len(words) == 1 and words[0].kind == "code":
        return str(words[0].value)
    if known := next(filter(None, (entry.read(words) for entry in _ACTIONS)), None):
        return known
    return acts.any_of(found) if (found := acts.acts(words)) else None


def limit(words: Tokens) -> str | None:
    """CEL for what the words allow."""
    for entry in _LIMITS:
        # "At most 3" says nothing of replicas.
        if (known := entry.read(words)) and ("replicas" not in known or _counts_replicas(words)):
            return known
    rest = after(words, "only", "(只|僅) [能|可|可以|允許|准]")
    # In "only change pods or secrets in namespace shop", the namespace may limit both.
    found = acts.acts(rest, exact=True) if rest and "nothing" not in keys(rest) else None
    if not found or len({bool(act.namespace) for act in found}) > 1:
        return None
    # An update that scales or restarts may change anything else as well.
    if any(act.verb in ("scale", "restart") for act in found):
        return None
    return f"action.verb == 'get' || {acts.any_of(found, wide=False)}"


def _counts_replicas(words: Tokens) -> bool:
    return any(token.key in ("replicas", "replica", "副") for token in words)


def negated(words: Tokens) -> Tokens | None:
    """What follows "do not"."""
    return after(words, *_NOT)


def _forbidden(words: Tokens) -> str | None:
    if (rest := negated(words)) and (known := action(rest)):
        return known
    if words[-1].key == "nothing":
        found = acts.acts(words)
    elif things := before(words, *_UNCHANGED):
        things = after(things, "(leave|leaving|keep|keeping|保持|維持|讓)") or things
        found = acts.acts(things, "change")
    elif things := after(words, "(hands off|stay away from|stay out of|keep out of)"):
        found = acts.acts(things, "change")
    elif things := before(words[:-1], "(must|should|may) (not|never) be"):
        found = acts.acts([words[-1], *things])
    elif either(words[:-1], "nothing (must be|should be|may be|gets|is to be)") is not None:
        found = acts.acts(words[-1:])
    elif (things := after(words, "no")) and things[0].key == "new":
        found = acts.acts(things, "create")
    else:
        found = _topic_first(words)
    return acts.any_of(found) if found else None


def _topic_first(words: Tokens) -> list[acts.Act] | None:
    """Such as "Secret 不要刪除"."""
    for size in (1, 2):
        things = before(words[:-size], "[都|也] " + _NOT[1])
        if things and acts.are_things(things):
            return acts.acts([*words[-size:], *things])
    return None


def _asked(words: Tokens) -> bool:
    english = "(ask|asking|check with|confirm with) me [first|beforehand]"
    chinese = (
        "[請|要|需要|必須][先](問我|問過我|詢問我|問問我|讓我確認|跟我確認|經我同意|等我批准)[一下]"
    )
    return either(words, english, "(wait for|get) my approval [first]", chinese) is not None


def _reserved(words: Tokens) -> str | None:
    """ "Ask me before" something unknown reserves every write, which covers it."""
    if _asked(words):
        return WRITES
    for at, token in enumerate(words[:40]):
        if token.key == "before" and _asked(words[:at]):
            return action(after(words[at + 1 :], "you") or words[at + 1 :]) or WRITES
        if token.key == "前" and _asked(words[at + 1 :]):
            return action(before(words[:at], "(之|以)") or words[:at]) or WRITES
    return None


def stated(words: Tokens) -> Guard | None:
    """A clause that says by itself that it forbids, limits or reserves."""
    if not (words := plain(words)) or any(token.kind == "code" for token in words):
        return None
    if rule := limit(words):
        return Guard("constraints", {"rule": rule})
    if match := _forbidden(words):
        return Guard("nonGoals", {"match": match})
    if match := _reserved(words):
        item = {"owners": {"groups": [ANYONE]}, "match": match, "allowSelfApproval": True}
        return Guard("reservedDecisions", item)
    return None


def _owner(token: Token) -> str | None:
    bare = token.kind == "word" and not (token.key in ("the", "any") or has_cue(token.key))
    return str(token.value) if bare or token.kind == "quoted" else None


def owners(words: Tokens) -> Json | None:
    """Such as "2 of group sre or user kim"."""
    item: Json = {"owners": {}}
    counted = "{n} (of|from|people from|members of|位|名|人) [來自]"
    if heads := pattern(counted).prefixes(words):
        item["quorum"], words = number(heads[max(heads)]["n"]), words[max(heads) :]
    # "Group sre, group dba" may ask for both.
    if "," in keys(words) and "quorum" not in item and {"or", "或"}.isdisjoint(keys(words)):
        return None
    joined = [t._replace(key=",") if t.key in ("or", "或") else t for t in words]
    for part in split(joined, ","):
        if either(part, "(anyone|任何人)") is not None:
            item["owners"].setdefault("groups", []).append(ANYONE)
            continue
        group = either(part, "[the] (group {x}|{x} group)", "(群組 {x}|組 {x}|{x} 群組|{x} 組)")
        slots = group or either(part, "(user|用戶|使用者) {x}")
        if not (slots and (name := _owner(slots["x"]))):
            return None
        item["owners"].setdefault("groups" if group else "users", []).append(name)
    return item if item["owners"] and item.get("quorum", 1) else None


def _scope(words: Tokens) -> Json | None:
    if match := action(words):
        return {"match": match}
    named = list(split(after(words, "(goal|goals|目標)") or (), ","))
    if named and all(len(part) == 1 and _owner(part[0]) for part in named):
        return {"goals": [part[0].value for part in named]}
    return None


def decision(words: Tokens) -> Json | None:
    """What is reserved, who decides, or both."""
    words = before(words, "(批准|核准|審批)") or words
    if who := owners(after(words, "(by|from|由)") or words):
        return who | {"match": WRITES}
    for at, token in enumerate(words[:200]):
        if token.key in ("by", "由") and (who := owners(words[at + 1 :])):
            what = _scope(before(words[:at], "(,|需|須|需要)") or words[:at])
            return who | what if what else None
    what = _scope(words)
    return {"owners": {"groups": [ANYONE]}} | what if what else None


def wordings(source: str, language: str, *, allows: bool = False) -> Iterator[str]:
    """Words that may stand for this CEL. The caller checks them by reading them back."""
    values = re.findall(r"(?<=== ')[^']+(?='$)|(?<=startsWith\(')[^']+(?=/')|\d+$", source)
    value = values[-1] if values else ""
    for entry in _LIMITS if allows else _ACTIONS[2:]:  # the verbs say the first two better
        if entry.cel(value) == source:
            phrase = pattern(local(entry.english, entry.chinese, language))
            yield phrase.fill(dict.fromkeys(phrase.slots, value)) or ""
    rest = source.removeprefix("action.verb == 'get' || ") if allows else source
    if words := acts.worded(rest, language):
        yield local("only ", "只", language) * allows + words
