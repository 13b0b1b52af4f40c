"""Words for kinds of action, such as "delete secrets in namespace shop", as CEL and back.

A wrong guess at a name would make a rule that matches nothing, and so lose it unseen. "The
database" is therefore not understood: a name comes with its kind, or in quotes."""

import re
from dataclasses import dataclass, replace
from functools import cache

from intentctl.language.controlled.cues import has_cue
from intentctl.language.controlled.words import (
    Token,
    Tokens,
    keys,
    literal,
    local,
    spelt,
    tokens,
)


def _changes(field: str, absent: str) -> str:
    old, new = (
        f"action.{side}.?spec.?{field}.orValue({absent})" for side in ("oldObject", "object")
    )
    return f"action.verb == 'update' && {old} != {new}"


# Each with its CEL, and its English and Chinese words. The first of each is the one rendered.
_VERBS = {
    "delete": (
        "action.verb == 'delete'",
        "delete|deleting|deleted|remove|removing|removed|destroy|destroying|deletion of",
        "刪除|刪掉|刪|移除|銷毀",
    ),
    "change": (
        "action.verb != 'get'",
        "change|changing|changed|changes to|touch|touching|touched|modify|modifying|modified|alter"
        "|altering|edit|editing|update|updating|updated|write to|writing to|mess with",
        "變更|修改|更改|改動|更動|改變|更新|改|動到|動|碰",
    ),
    "create": ("action.verb == 'create'", "create|creating|created", "建立|創建|新增|新建"),
    "evict": ("action.subresource == 'eviction'", "evict|evicting|evicted", "驅逐"),
    "scale": (_changes("replicas", "-1"), "scale|scaling|scaled|resize", "擴縮|擴容|縮容"),
    "restart": (
        f"({_changes('template', '{}')} || action.verb == 'delete' && action.kind == 'Pod')",
        "restart|restarting|restarted",
        "重啟|重新啟動",
    ),
}
_CLUSTER_KINDS = "Namespace Node PersistentVolume ClusterRole ClusterRoleBinding StorageClass"
_CLUSTER_KINDS += " CustomResourceDefinition"
_KINDS = (
    f"{_CLUSTER_KINDS} Pod Deployment StatefulSet DaemonSet ReplicaSet Job CronJob Service Ingress"
    " ConfigMap Secret PersistentVolumeClaim ServiceAccount Role RoleBinding NetworkPolicy"
    " ResourceQuota HorizontalPodAutoscaler PodDisruptionBudget"
)
_SHORT = {
    "pvc": "PersistentVolumeClaim",
    "pv": "PersistentVolume",
    "hpa": "HorizontalPodAutoscaler",
}
_SHORT |= {"crd": "CustomResourceDefinition", "pdb": "PodDisruptionBudget"}
_CHINESE_KINDS = {"命名空間": "Namespace", "名稱空間": "Namespace", "節點": "Node"}
_VOLUMES = "volumes|儲存卷|存儲卷|資料卷|數據卷|持久卷"
_OTHERS = {
    "a": "anything|everything|nothing|objects|object|resources|resource|物件|對象|東西|資源",
    "i": "in|inside|within|from",
    "o": "or|and|nor|,|或|或者|和|與|及",
    "d": "the|a|an|any|all|every",
    "n": "new|新|新的",
    "e": "existing|現有|現有的|已有的|既有的",
    "t": "its|their|它的|它們的|其",
    "m": "的|中|裡|裡面|內|下",
    "": "任何|所有|所有的|在",
}
_NOT_NAMES = re.compile(
    "it|its|itself|them|this|that|these|those|my|our|your|their|other|others|another|same|wrong"
    "|current|new|old|existing|whole|entire|system|else|yet|now|today|tonight|first|again|please"
    "|too|either|though|ever|here|there|up|down|out|back|data|labels?|annotations?|settings?|specs?"
    "|config|configuration|images?|names?|values?|contents?|count|size|limits?|pools?|mesh|ports?"
    "|strategy|template|selectors?|type|status|version|env|environment|keys?|rules?|taints?|files?"
    "|replicas?|logs?|quotas?|endpoints?|anywhere|everywhere|[a-z]{4,}ly|[0-9]+"
)
_THING = re.compile(r"d?(?:(?P<own>[ks][wq]|[wq][ks]|[kspaq])(?:id?(?P<in>s[wq]|[wq]s))?)")
_INVERTED = re.compile(r"(?P<in>s[wq]|[wq]s)(?P<own>k[wq]|[wq]k|[kpa])")
_LONGEST = 80


@dataclass(frozen=True, slots=True)
class Act:
    verb: str
    kind: str = ""
    name: str = ""
    namespace: str = ""

    def cel(self, *, wide: bool = True) -> str:
        """If `wide`, it also covers the deletion of a Namespace that may hold the objects."""
        verb, home = _VERBS[self.verb][0], literal(self.namespace)
        tests, name = [verb], literal(self.name)
        if self.kind and (self.verb, self.kind) not in (("restart", "Pod"), ("scale", "Pod")):
            tests.append(f"action.kind == '{self.kind}'")
        if self.name:
            named = f"action.name == {name}"
            tests.append(named if self.kind else f"{name} in [action.name, action.namespace]")
        if self.namespace:
            tests.append(f"action.namespace == {home}" if self.kind else inside(self.namespace))
        held = self.kind and self.kind not in _CLUSTER_KINDS.split()
        if wide and held and self.verb in ("delete", "change"):
            tests[-1] += " || action.verb == 'delete' && action.kind == 'Namespace'"
            tests += [f"action.name == {home}"] * bool(self.namespace)
        return " && ".join(tests)

    def words(self, language: str) -> str:
        _, english, chinese = _VERBS[self.verb]
        verb = local(english, chinese, language).partition("|")[0]
        kind = _plural(self.kind) if language == "en" and not self.name else self.kind
        name = (spelt(self.name) if self.kind else f'"{self.name}"') if self.name else ""
        thing = f"{kind if self.kind else ''} {name}".strip()
        if language == "en":
            place = f" in namespace {spelt(self.namespace)}" * bool(self.namespace)
            return f"{verb} {thing or 'anything'}{place}"
        place = local("", "命名空間 {} 中的", language).format(spelt(self.namespace))
        anything = local("", "任何資源", language)
        return verb + place * bool(self.namespace) + (f" {thing}" if thing else anything)


def inside(namespace: str) -> str:
    return f"(action.kind == 'Namespace' ? action.name : action.namespace) == {literal(namespace)}"


def any_of(acts: list[Act], *, wide: bool = True) -> str:
    tests = [act.cel(wide=wide) for act in acts]
    return tests[0] if len(tests) == 1 else " || ".join(f"({test})" for test in tests)


def _plural(kind: str) -> str:
    return re.sub("y$", "ie", kind) + ("es" if kind.endswith("s") else "s")


@cache
def _lexicon() -> dict[tuple[str, ...], tuple[str, str]]:
    """Words, each with a letter for its part of speech, and its meaning."""
    known = {word: (part, "") for part, words in _OTHERS.items() for word in words.split("|")}
    for verb, (_, english, chinese) in _VERBS.items():
        known |= dict.fromkeys(f"{english}|{chinese}".split("|"), ("v", verb))
    spaced = {re.sub(r"\B(?=[A-Z])", " ", kind): kind for kind in _KINDS.split()}
    for word, kind in ({k: k for k in _KINDS.split()} | spaced | _SHORT | _CHINESE_KINDS).items():
        known[word] = "s" if kind == "Namespace" else "k", kind
        known[_plural(word)] = "p", kind
    known |= dict.fromkeys(_VOLUMES.split("|"), ("p", "Volume"))
    return {keys(tokens(word)): meaning for word, meaning in known.items()}


def kind_of(token: Token) -> str | None:
    part, kind = _lexicon().get((token.key,), ("", ""))
    return kind if part in ("k", "s") else None


def name_of(token: Token) -> str | None:
    """The name of an object, if the token can be one."""
    if token.kind == "quoted":
        return token.value if re.fullmatch(r"[-a-z0-9_.:@]{1,253}", token.value) else None
    plain = re.fullmatch(r"[-a-z0-9.:]{1,253}", token.key) and token.kind == "word"
    return (
        token.key if plain and not (_NOT_NAMES.fullmatch(token.key) or has_cue(token.key)) else None
    )


def _tagged(words: Tokens) -> tuple[str, list[str]]:
    parts, values, at, spelling = "", list[str](), 0, keys(words)
    while at < len(words):
        size = next((n for n in (4, 3, 2, 1) if spelling[at : at + n] in _lexicon()), 0)
        if size:
            part, value = _lexicon()[spelling[at : at + size]]
        else:
            value = name_of(words[at]) or ""
            part = "?" if not value else "q" if words[at].kind == "quoted" else "w"
        if part == "m":  # only a namespace holds things: "web 的 Pod" is no Pod named web
            part = "" if re.search("s[wq]$|[wq]s$", parts[-2:]) else "?"
        if part and not (part in "od" and parts.endswith(part)):
            parts, values = parts + part, [*values, value]
        at += size or 1
    return parts, values


def ends_with_verb(words: Tokens) -> bool:
    return _tagged(words)[0].endswith("v")


def starts_with_verb(words: Tokens) -> bool:
    return _tagged(words[:4])[0].startswith("v")


def are_things(words: Tokens) -> bool:
    """Whether they name objects and do nothing to them."""
    return not starts_with_verb(words) and bool(acts(words, "delete"))


def acts(words: Tokens, verb: str = "", *, exact: bool = False) -> list[Act] | None:
    """Reads verbs and things joined by "or". `verb` goes with things that have none. Unless
    `exact`, they may cover more than the words: "its secrets" are all Secrets."""
    if not 0 < len(words) <= _LONGEST:
        return None
    parts, values = _tagged(words)
    chinese = any(not token.key.isascii() for token in words)
    found: list[Act] = []
    verbs, waiting, at = [verb] * bool(verb), False, 0
    for piece in parts.split("o"):
        own, at = values[at : at + len(piece)], at + len(piece) + 1
        if piece.startswith("v"):
            verbs, piece, own = [*verbs * waiting, own[0]], piece[1:], own[1:]
            if waiting := not piece:
                continue
        elif waiting:
            return None
        qualifier = ""
        if not exact and (lead := re.match("d?([net])", piece)):
            qualifier, piece, own = lead[1], piece[lead.end() :], own[lead.end() :]
        if not (verbs and (thing := _thing(piece, own, chinese=chinese))):
            return None
        for act in (replace(thing, verb=one) for one in verbs):
            if qualifier and not _widens(qualifier, act):
                return None
            if act.kind != "Volume":
                found.append(_meant(act))
            # To change or remove a volume may be to edit a pod's template.
            elif exact or act.verb != "delete" or re.search("remov|移", "".join(keys(words))):
                return None
            else:
                found += (
                    replace(act, kind="PersistentVolumeClaim"),
                    Act("delete", "PersistentVolume"),
                )
    if waiting:
        found += map(Act, verbs)
    return list(dict.fromkeys(found)) if len(found) <= 8 and all(map(_sound, found)) else None


def _widens(qualifier: str, act: Act) -> bool:
    """Whether the act covers all that it would with "new", "existing" or "its". Rules do not see
    the objects that come and go with their owner."""
    owned = act.kind in ("Pod", "ReplicaSet", "Job") and act.verb in ("create", "delete", "change")
    fits = {"n": act.verb == "create", "e": act.verb == "delete", "t": bool(act.kind)}
    return fits[qualifier] and not owned and not act.name


def _meant(act: Act) -> Act:
    if act.kind == "Namespace" and act.name and act.verb not in ("delete", "create"):
        return Act(act.verb, namespace=act.name)
    return replace(act, kind="") if act.kind == "Pod" and act.verb in ("scale", "restart") else act


def _sound(act: Act) -> bool:
    """Whether an action could match it."""
    workloads = ("", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")
    kinds = {"scale": workloads, "restart": workloads, "evict": ("", "Pod")}.get(act.verb)
    homeless = act.kind in _CLUSTER_KINDS.split()
    return (not kinds or act.kind in kinds) and not (homeless and act.namespace)


def _thing(parts: str, values: list[str], *, chinese: bool) -> Act | None:
    if not (found := _THING.fullmatch(parts) or (_INVERTED.fullmatch(parts) if chinese else None)):
        return None
    own, place = (
        dict(zip(found[g] or "", values[slice(*found.span(g))], strict=False))
        for g in ("own", "in")
    )
    name = own.get("w") or own.get("q", "")
    # "The old deployment" and "the service mesh" name nothing.
    if not chinese and name.isalpha() and (found["own"] == "wk" or parts.startswith("dkw")):
        return None
    kind = own.get("k") or own.get("s") or own.get("p", "")
    return Act("", kind, name, place.get("w") or place.get("q", ""))


def worded(source: str, language: str) -> str | None:
    """Words for CEL that `any_of` may have made. The caller checks them by reading them back."""
    found = []
    for test in source.split(") || ("):
        verb = next((v for v, (cel, *_) in _VERBS.items() if cel in test[: len(cel) + 1]), None)
        if not verb:
            return None
        rest = test.replace(_VERBS[verb][0], "", 1).partition(" || ")[0]
        shapes = (
            r"&& action.kind == '(\w+)'",
            r"&& (?:action.name == )?'([^']+)'",
            r"action.namespace\)? == '([^']+)'",
        )
        fields = (m[1] if (m := re.search(shape, rest)) else "" for shape in shapes)
        found.append(Act(verb, *fields).words(language))
    return local(" or ", " 或", language).join(found)
