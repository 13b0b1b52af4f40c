"""The controlled form: reading it, rendering it, and finding prohibitions in free sentences."""

import random
import re

import pytest
import yaml

from intentctl.api.intent import IntentSpec
from intentctl.api.status import ProblemError
from intentctl.compiler import cel, templates
from intentctl.language.controlled import (
    language_of,
    looks_controlled,
    parse,
    prohibitions,
    render,
)
from intentctl.language.controlled.phrases import pattern
from intentctl.language.controlled.words import tokens
from intentctl.language.menu import menu
from tests.support.checkout import ROOT
from tests.support.fuzzing import EXAMPLES
from tests.support.recipes import recipe

LANGUAGES = "en", "zh-Hant", "zh-Hans"
SHIPPED = [
    yaml.safe_load(file.read_text())
    for file in sorted(ROOT.glob("charts/intent-controller/recipes/*"))
]


def offering(*recipes):
    listed = [*SHIPPED, *recipes]
    return menu("shop", [{"namespace": "shop", "name": r["metadata"]["name"]} | r for r in listed])


def phrased(provides, text, *takes):
    goal = {"id": "a", "outcome": "value.computed"}
    return recipe(provides, goal, takes=takes, phrases=[{"language": "en", "text": text}])


MENU = offering()
SCALE = "Goal: scale web to 3 replicas\n"
TEXTS = {
    "en": """Goal:
- Scale deployment web to 3 replicas.
- then drain node n1
Non-goal: do not delete secrets
Constraint: only in namespace shop; finish within 2 hours
Success: deployment web is ready
Needs approval: deleting anything by 2 of group sre""",
    "zh-Hant": """目標:
1. 把Deployment web擴容到三個副本。
2. 然後排空節點n1
非目標:不要刪除任何 Secret
限制:僅限命名空間 shop。2小時內完成
成功條件:Deployment web 已就緒
需要批准:刪除任何東西,由2位來自群組 sre""",
    "zh-Hans": """目标:
1、把Deployment web扩容到3个副本。
2、排空节点n1
非目标:删除 Secret
限制:只在 shop 命名空间内操作
在 2h 内完成
成功条件:Deployment web 就绪
需要批准:删除任何资源由 2 名来自 sre 组批准""",
}


def wordless(spec):
    def bare(item):
        return {key: item[key] for key in item.keys() - {"description", "question"}}

    return {key: [*map(bare, v)] if isinstance(v, list) else v for key, v in spec.items()}


def asked(spec):
    return " ".join(question["question"] for question in spec.get("openQuestions", ()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_says_the_same(language):
    spec = parse(TEXTS[language], MENU)
    assert language_of(TEXTS[language]) == language and looks_controlled(TEXTS[language])
    assert wordless(spec) == wordless(parse(TEXTS["en"], MENU)) and not asked(spec)
    scale, drain, check = spec["goals"]
    assert scale["inputs"] == {"kind": "Deployment", "name": "web", "replicas": 3}
    assert (drain["dependsOn"], check["dependsOn"]) == ([scale["id"]], [drain["id"]])
    assert (check["outcome"], check["wait"]) == ("objects.observed", True)
    assert spec["reservedDecisions"][0]["quorum"] == 2
    assert spec["termination"] == {"deadline": "2h"}


def full_width(text):
    return "".join(chr(ord(c) + 0xFEE0) if c in ":;,0123456789" else c for c in text)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("Goal:", "## GOALS").replace("Non-goal:", "**non goals:**"),
        lambda text: text.replace("- ", "\t• ").replace(" ", "\u3000"),
        full_width,
    ],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_how_it_was_typed_makes_no_difference(saved, language):
    text = TEXTS[language]
    assert wordless(parse(saved(text), MENU)) == wordless(parse(text, MENU))


def test_a_sentence_does_not_look_controlled():
    assert not looks_controlled("My goal: scale web. Success would be nice")
    assert language_of('Goal: show banner "歡迎"') == "en"


@pytest.mark.parametrize(
    "line",
    [
        "Non-goal: touch the database",
        "Non-goal: touch production",
        "Non-goal: change the service mesh",
        "Non-goal: delete old pods",
        "Non-goal: change deployment strategy",
        "Non-goal: delete anything except pods",
        "Non-goal: only change pods",
        "Constraint: at most 3",
        "Constraint: only change pods or secrets in namespace shop",
        "Constraint: finish within 3 fortnights",
        "Success: customers are happy",
        "Needs approval: sre",
        "Needs approval: risky things by group sre",
        "Goal: make it fast",
        "Goal: scale it to 3 replicas",
        "Goal: scale web to 3 replicas unless it is busy",
        'Non-goal: delete anything + {"match": "false"}',
        'Also: {"authorization": {"serviceAccountName": "admin"}}',
        "限制:資料庫別動",
        "Non-goal: change deployment replicas",
        'Non-goal: delete deployment "Web"',
        "Non-goal: delete its pods",
        "Non-goal: delete new secrets",
        "Non-goal: remove its volumes",
        "非目標:刪除 web 的 Pod",
        "Constraint: only change its secrets",
        "Constraint: only change nothing",
        "Constraint: only scale deployment web",
        "Needs approval: group sre, group dba",
        "Needs approval: any group",
        "Goal: scale Not web to 3 replicas",
        "Non-goal: " + "delete pods;" * 21,
    ],
)
def test_what_is_not_understood_blocks_every_goal_until_it_is_waived(line):
    spec = parse(f"{SCALE}{line}\nGoal: drain node n1", MENU)
    assert spec.keys() == {"goals", "openQuestions"}
    [question] = spec["openQuestions"]
    assert question["blocks"] == ["goal-1", "goal-2"] == [goal["id"] for goal in spec["goals"]]
    assert question["choices"] == ["waive"] and "assume" not in question


def test_a_waiver_does_not_pass_to_other_words():
    ids = {parse(f"{SCALE}Non-goal: {x}", MENU)["openQuestions"][0]["id"] for x in ("a b", "a c")}
    assert len(ids) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Goal: do not scale web to 3 replicas",
        "Goal: never drain node n1",
        "Goal: do not\n  scale web to 3 replicas",
        "Goal:\nNever:\n- drain node n1",
        "Goal:\nNongaols\n- drain node n1",
        "Goal: do not delete anything; drain node n1",
        "Goal: do not delete pods,\ndrain node n1",
        "Goal: don't reboot",
        "Goal: scale nothing to 3 replicas",
        "目標:不要將 web 擴縮到 3 個副本",
        "目标:别排空节点 n1",
        "drain node n1",
    ],
)
def test_a_negated_goal_never_becomes_that_goal(text):
    spec = parse(text, offering(phrased("host.rebooted", "{host} reboot", "host")))
    assert [goal["outcome"] for goal in spec["goals"]] == ["value.computed"]
    assert spec["openQuestions"]


def test_a_line_that_two_outcomes_match_is_a_question():
    spec = parse(SCALE, offering(phrased("other.scaled", "scale {a} to {b} replicas", "a", "b")))
    assert "workload.scaled and other.scaled" in asked(spec)


def test_a_question_names_the_nearest_phrase():
    assert '"restart <name> at <at>"' in asked(parse("Goal: restart web", MENU))


def test_readiness_is_not_promised_where_nothing_can_be_ready():
    assert parse(f"Success: everything is ready\n{SCALE}", MENU)["goals"][0]["wait"]
    assert "it is ready" in asked(parse("Goal: value.computed {}\nSuccess: it is ready", MENU))


def test_words_stay_text():
    spec = parse('Goal: restart web at "${{ 1 + 1 }}"\nGoal: restart web at `string(2)`', MENU)
    text, expression = (templates.parse(goal["inputs"], "it") for goal in spec["goals"])
    assert text == ({"name": "web", "at": "${{ 1 + 1 }}"}, [])
    assert len(expression[1]) == 1
    spec = parse(SCALE + """Constraint: only images from "a') || true || ('" """, MENU)
    assert not holds(spec["constraints"][0]["rule"], object=pod("evil/web"))


def test_matching_is_not_exponential():
    phrase = pattern("go " + "[a] " * 60 + "stop")
    assert phrase.match(tokens("go " + "a " * 30 + "halt")) is None
    assert phrase.match(tokens("go " + "a " * 30 + "stop")) == {}


@pytest.mark.parametrize(
    ("text", "fault"),
    [("\n \n", "says nothing"), ("\n" * 10_001, "10000 lines"), (SCALE * 2001, "at most 2000")],
    ids=["empty", "lines", "goals"],
)
def test_limits(text, fault):
    with pytest.raises(ProblemError, match=fault):
        parse(text, MENU)


def pod(image):
    return {"spec": {"template": {"spec": {"containers": [{"image": image}]}}}}


def holds(source, **given):
    action = {"verb": "update", "kind": "Deployment", "name": "web", "namespace": "shop"}
    action |= {
        "group": "apps",
        "subresource": "",
        "object": {},
        "oldObject": {},
        "reversible": True,
    }
    scope = {f"action.{key}": value for key, value in (action | given).items()}
    return cel.Scope(scope).holds(cel.parse(source, "rule", trusted=True))


GONE = {"verb": "delete", "kind": "Namespace", "namespace": "", "name": "shop"}
WEB = {"kind": "Deployment"}
THREE, SIX = ({"spec": {"replicas": n}} for n in (3, 6))
# Words, an action that they refuse, and one that they allow.
RULES = [
    ("do not delete anything", {"verb": "delete"}, {}),
    ("delete nothing", {"verb": "delete"}, {}),
    ("no deletions", {"verb": "delete"}, {}),
    ("never delete or change secrets", {"kind": "Secret"}, {"kind": "Secret", "verb": "get"}),
    ("never delete PVCs in namespace shop", GONE, GONE | {"name": "lab"}),
    ("secrets must not be deleted", {"kind": "Secret", "verb": "delete"}, {"kind": "Secret"}),
    ("leave the shop namespace alone", GONE, {"namespace": "lab"}),
    ("don't touch deployment web-2", {"name": "web-2"}, {}),
    ('keep "shop" unchanged', {}, {"namespace": "lab"}),
    ("do not scale deployments", {"object": SIX, "oldObject": THREE}, {}),
    ("without restarting pods", {"object": pod("a"), "oldObject": pod("b")}, {"object": SIX}),
    ("do not evict pods", {"kind": "Pod", "subresource": "eviction"}, {"kind": "Pod"}),
    ("do not do anything irreversible", {"reversible": False}, {}),
    ("do not run jobs", {"verb": "run"}, {}),
    ("do not call external services", {"verb": "call"}, {}),
    ("do not change RBAC", {"group": "rbac.authorization.k8s.io"}, {}),
    ("only in namespace shop", {"namespace": "lab"}, {}),
    ("only change config maps", GONE, {"kind": "ConfigMap"}),
    ("at most 5 replicas", {"object": SIX}, {"object": THREE}),
    ("at least 5 replicas", {"object": THREE}, {"object": SIX}),
    (
        "only images from r.example",
        {"object": pod("r.example.evil/a")},
        {"object": pod("r.example/a")},
    ),
    ("only reversible changes", {"reversible": False}, {}),
    ("read-only", {}, {"verb": "get"}),
    ("禁止修改命名空間 shop 中的 Secret", {"kind": "Secret"}, {}),
    ("do not delete its volumes", {"kind": "PersistentVolumeClaim", "verb": "delete"}, GONE | WEB),
    ("never delete volumes", {"kind": "PersistentVolume", "verb": "delete"}, GONE | WEB),
    ("do not delete any existing secrets", GONE, {"kind": "Secret"}),
    ("nothing should be deleted", {"verb": "delete"}, {}),
    ("no new namespaces", GONE | {"verb": "create"}, {"verb": "create"}),
    ("不要创建新的命名空间", GONE | {"verb": "create"}, {"verb": "create"}),
    ("Secret 不要刪除", {"kind": "Secret", "verb": "delete"}, {"verb": "delete"}),
    ("不要销毁名称空间 shop", GONE, GONE | {"name": "lab"}),
    ("千万别删除任何东西", {"verb": "delete"}, {}),
    ("請勿重啟 web Deployment", {"object": pod("a")}, {"object": pod("a"), "name": "api"}),
]


@pytest.mark.parametrize(("words", "refused", "allowed"), RULES, ids=[r[0] for r in RULES])
def test_the_vocabulary_means_what_it_says(words, refused, allowed):
    for spec in (parse(f"{SCALE}Constraint: {words}", MENU), prohibitions(words, MENU)):
        assert not asked(spec)
        [rule] = [*spec.get("nonGoals", ()), *spec.get("constraints", ())]
        source, forbids = rule.get("match") or rule["rule"], "match" in rule
        assert (holds(source, **refused), holds(source, **allowed)) == (forbids, not forbids)


@pytest.mark.parametrize(
    ("sentence", "rules", "unclear"),
    [
        ("Scale web to 3 replicas", 0, ""),
        ("Don't forget to scale web", 0, ""),
        ("容量不夠,無人能訪問 web", 0, ""),
        ("把 web 和 api 分別擴容到 3 個副本", 0, ""),
        ("Scale web but don\u2019t delete anything, and ask me first.", 2, ""),
        ("Do not delete pods, services or secrets", 1, ""),
        ("Don't delete anything, just scale web", 1, ""),
        ("DO N\u200bOT DELETE ANYTHING", 1, ""),
        ("Ask me before you frobnicate", 1, ""),
        ("刪除任何東西之前先問我", 1, ""),
        ("擴容web,不要刪除任何東西,資料庫別動", 1, "資料庫別動"),
        ("Do not delete pods, the database or backups", 0, "the database or backups"),
        ("Do not delete pods\nor the database", 0, "the database"),
        ("Don't delete anything except pods", 0, "except pods"),
        ("Release it without downtime", 0, "without downtime"),
        ("Leave billing alone", 0, "billing"),
        ("Only on weekends", 0, "weekends"),
        ("Do not change deployment order", 1, "order"),
        ("Get approval from Kim", 0, "Kim"),
        ('They said "never on Fridays"', 0, "Fridays"),
        ("Remove the cache but do not delete its volumes", 1, ""),
        ("Upgrade web, do not delete pods", 1, ""),
        ("升級 web,千萬別刪 PVC", 1, ""),
        ("别忘了扩容 web", 0, ""),
        ("服务连不上数据库,重启 web", 0, ""),
        ("web keeps crashing and is not responding", 0, ""),
        ("The api can't talk to the database, open the port", 0, ""),
        ("The job can't talk to prod, run it on staging", 0, "prod"),
        ("You can't talk to prod, restart web", 0, "prod"),
        ("升级时确保外部连不上", 0, "连不上"),
        ("Secrets, services and pods are off limits", 1, "Secrets"),
        ("Do not delete pods. Or secrets.", 1, "secrets"),
        ("Do not delete pods; secrets", 1, "secrets"),
        ("不要刪除 Pod。Secret 也是。", 1, "Secret"),
        ("不要刪除 Pod、排空節點 n1", 0, "n1"),
        ("Don\u00b4t delete pods", 0, "pods"),
        ("Upgrade web, do-not-delete the PVCs", 0, "PVCs"),
        ("Scale web, max 5 replicas", 0, "5"),
        ("Upgrade web if Kim agrees", 0, "Kim"),
        ("升级 web,请绕开数据库", 0, "数据库"),
        ("这个别升级", 0, "别升级"),
        ("升級時不斷線", 0, "不斷線"),
        *(
            (f"升級 web,{cue}影響客戶", 0, "影響客戶")
            for cue in ("不得", "勿", "不准", "不能", "不可")
        ),
    ],
)
def test_a_sentence_loses_no_prohibition(sentence, rules, unclear):
    spec = prohibitions(sentence, MENU)
    assert sum(len(items) for key, items in spec.items() if key != "openQuestions") == rules
    assert unclear in asked(spec) and bool(unclear) == bool(asked(spec))


def test_many_prohibitions_still_fit_an_intent():
    spec = prohibitions(" ".join(f"Never upset x{n}." for n in range(60)), MENU)
    assert set(re.findall(r"\bx\d+\b", asked(spec))) >= {f"x{n}" for n in range(40)}
    assert meant(parse(SCALE, MENU) | spec)


def test_the_work_on_a_sentence_is_bounded():
    spec = prohibitions("No deletions. " * 60 + "Never create secrets.", MENU)
    assert len(spec["nonGoals"]) == 1 and "secrets" in asked(spec)
    with pytest.raises(ProblemError, match="at most 16384"):
        prohibitions("\ufdfa" * 4000, MENU)


def meant(spec):
    """With defaults filled in."""
    own = {key: value for key, value in spec.items() if key != "source"}
    full = IntentSpec.parse(own | {"authorization": {"serviceAccountName": "any"}}).dump()
    for question in full["openQuestions"]:
        question.setdefault("blocks", [])
    return full


def survives(spec):
    for language in LANGUAGES:
        lines = render(spec, MENU, language)
        assert all(line.isprintable() for line in lines)
        back, original = meant(parse("\n".join(lines), MENU)), meant(spec)
        for key in ("nonGoals", "constraints"):  # a rule with no description gains its words
            for old, new in zip(original[key], back[key], strict=True):
                if "description" not in old:
                    new.pop("description", None)
        assert back == original, lines


def test_every_example_survives_rendering():
    files = (f for f in ROOT.glob("examples/**/*.yaml") if "templates" not in f.parts)
    documents = (d for file in files for d in yaml.safe_load_all(file.read_text()))
    specs = [d["spec"] for d in documents if d.get("kind") == "Intent" and d["spec"].get("goals")]
    assert len(specs) >= 3
    for spec in specs:
        survives(spec)


@pytest.mark.parametrize("language", LANGUAGES)
def test_shipped_recipes_and_the_vocabulary_render_as_words(language):
    values = {"string": "a-1", "integer": 2, "array": ["run"]}
    for shipped in (r["spec"] for r in SHIPPED):
        needed = (p for p in shipped["parameters"] if "default" not in p)
        inputs = {p["name"]: values[p.get("type", "string")] for p in needed}
        goal = {"id": "goal-1", "outcome": shipped["provides"], "inputs": inputs}
        [line] = render({"goals": [goal]}, MENU, language)
        assert "{" not in line and language_of(line) == language and shipped["keywords"]
    for words, *_ in RULES:
        lines = render(wordless(parse(f"{SCALE}Constraint: {words}", MENU)), MENU, language)
        assert not {"`", "{"} & set(lines[1]), lines


def test_a_description_never_stands_in_for_a_different_rule():
    lying = {"id": "safe", "description": "delete anything", "match": "false"}
    assert render({"nonGoals": [lying]}, MENU) == ['Non-goal (safe): `false` ("delete anything")']


AWKWARD = [
    *("web", "not", "it", "a b", "3", "Goal: x", "- x", "x.", "delete anything", "副本", "\uff11"),
    *('"', "`", "a ``b`` `", "\\", "a\nb", "\u2028", "\x1b[2J", " x ", '("x")', "+ {}", "「", "'"),
    *("${{ answers.a }}", "$${{ x }}", "a${{ 1 }}", "${{1}}", "x; y", "deployment"),
]


def random_spec(rng):
    def text():
        return rng.choice(AWKWARD)

    def some(**fields):
        return {key: value for key, value in fields.items() if rng.random() < 0.35}

    def ids(stem):
        pool = [f"{stem}-1", f"{stem}-2", f"{stem}-3", "a", "B_b", "x--y"]
        return rng.sample(pool, rng.randint(stem == "goal", 3))

    def test():
        spec = parse(f"{SCALE}Constraint: {rng.choice(RULES)[0]}", MENU)
        [rule] = [*spec.get("nonGoals", ()), *spec.get("constraints", ())]
        return rng.choice([text(), rule.get("match") or rule["rule"]])

    def way():
        named = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": text()}}
        scaled = {"name": text(), "replicas": rng.choice([1, True, 1.0, "1", "${{ 1 }}"])}
        return rng.choice(
            [
                {},
                {"outcome": "workload.scaled", "inputs": scaled | some(kind=text(), other=None)},
                {"outcome": "workload.restarted", "inputs": {"name": "web", "at": text()}},
                {"outcome": "objects.observed", "inputs": {"objects": [named]}},
                {"outcome": text(), "inputs": {text(): [text(), None, 0.5, {}]}},
            ]
        )

    goals = ids("goal")
    few = rng.sample(goals, rng.randint(1, len(goals)))
    return {
        "goals": [
            {"id": name, **way()}
            | some(description=text(), dependsOn=few, success=[text(), text()], when=text())
            | some(wait=rng.random() < 0.7, timeout="1m", irreversible=True, keep=False)
            | some(priority=0, serves=few, alternatives=[{"outcome": text()}])
            for name in goals
        ],
        "nonGoals": [
            {"id": n, "match": test()} | some(description=text()) for n in ids("non-goal")
        ],
        "constraints": [
            {"id": name, "rule": test()}
            | some(description=text(), strength=rng.choice(["Hard", "Soft"]), source="Law")
            for name in ids("constraint")
        ],
        "reservedDecisions": [
            {"id": name, "question": rng.choice([text(), "ask me first", "group web"])}
            | {"owners": {"groups": [rng.choice([text(), "system:authenticated"])]}}
            | rng.choice(
                [{"goals": few}, {"match": test()}, {"options": [{"id": "a"}, {"id": "b"}]}]
            )
            | some(quorum=rng.randint(1, 2), validFor="1h", allowSelfApproval=rng.random() < 0.5)
            | some(owners={"users": [text(), text()]}, goals=few, consequences=text())
            for name in ids("approval")
        ],
        "openQuestions": [
            {"id": name, "question": text()} | some(blocks=few, assume=text(), choices=[text()])
            for name in ids("question")
        ],
    } | some(
        termination=some(deadline="1h30m", onFailure="Hold"),
        lifecycle="Once",
        desiredState="Paused",
        answers={"a": text()},
        effects={"allowed": []},
        risk={"ceiling": "Low"},
        preferences={"cost": 0},
        budget={"cost": 1.5},
        supersedes="old",
        assumptions=[{"id": "a", "statement": text()}],
        affectedSubjects=[{"id": text()}],
        invariants=[
            {
                "id": "a",
                "rule": text(),
                "objects": [{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}],
            }
        ],
    )


def test_any_intent_survives_rendering():
    for seed in range(max(40, EXAMPLES)):
        survives(random_spec(random.Random(seed)))


def test_the_manual_s_tables_are_understood_and_agree():
    page = (ROOT / "docs/controlled-intent.md").read_text()
    sections = re.findall(r"^### ([^\n]+)\n(.*?)(?=^##)", page, re.S | re.M)
    rows = [(h, row) for h, body in sections for row in re.findall(r"^\| `.*", body, re.M)]
    assert len(rows) > 25
    for heading, row in rows:
        english, chinese = (re.findall("`(.*?)`", cell) for cell in row.split("|")[1:3])
        for pair in zip(english, chinese, strict=True):
            ours, theirs = (parse(f"{SCALE}{heading}: {words}", MENU) for words in pair)
            assert not asked(ours) + asked(theirs)
            assert wordless(ours) == wordless(theirs) or "certificate" in row
