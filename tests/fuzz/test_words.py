"""People's words and models' answers: any input gives a result or a refusal."""

import json
from contextlib import suppress

from intentctl.api.connectors import Chat
from intentctl.api.intent import IntentSpec
from intentctl.api.status import ProblemError
from intentctl.compiler.chat import Completion, UnusableError
from intentctl.compiler.hashing import canonical
from intentctl.language import controlled, drafting
from intentctl.language.controlled import phrases
from intentctl.language.controlled.words import tokens
from intentctl.language.recognition import recognise
from tests.support import config_map
from tests.support.drafts import completion, on, reading, shipped, step
from tests.support.fuzzing import fuzz, mangled, reshaped

MENU = shipped()
ACCOUNT = {"authorization": {"serviceAccountName": "deployer"}}
TEXTS = [
    'Goal (a): scale web to 3 replicas ("why") + {"timeout": "1m"}\nSuccess: `true`',
    "Goal: drain node n1\nNon-goal: do not delete secrets\nConstraint: finish within 2 hours",
    "Goal: restart web\nNeeds approval: deleting anything by 2 of group sre",
    'Goal: {"id": "a", "outcome": "value.computed"}\nAlso: {"budget": {"cost": 1}}\nQuestion: "?"',
    "目標:把Deployment web擴容到三個副本。\n限制:僅限命名空間 shop",
    "目標:排空節點n1\n需要批准:刪除任何東西、由群組 sre",
]
SENTENCES = [
    "Scale web to 3, but do not delete secrets or pods in namespace shop; ask me before restarts.",
    "把 web 擴容到三個副本,不要刪除任何 Secret、Pod,也不要動資料庫。",
]
WORDS = [
    " not ",
    " and ",
    " or ",
    " in ",
    " by ",
    " any ",
    " except ",
    " only ",
    "\nGoal: ",
    "不要",
]
WORDS += ["\nSuccess: ", "「", "」", "、", " + {", '"id": [], ', '"success": 1, ', " 0 ", "\\ud800"]


@fuzz(mangled(TEXTS, WORDS), cost=2)
def test_a_controlled_intent_gives_a_valid_spec_that_survives_rendering(text):
    try:
        spec = controlled.parse(text, MENU)
    except ProblemError:
        return
    lines = controlled.render(spec, MENU, controlled.language_of(text))
    again = controlled.parse("\n".join(lines), MENU)
    assert canonical(spec) and IntentSpec.parse(again | ACCOUNT) == IntentSpec.parse(spec | ACCOUNT)


@fuzz(mangled(SENTENCES, WORDS), cost=2)
def test_a_sentence_gives_valid_rules_and_known_outcomes(sentence):
    found = controlled.prohibitions(sentence, MENU)
    assert IntentSpec.parse(found | ACCOUNT | {"goals": [{"id": "a"}]})
    assert set(recognise(sentence, MENU).outcomes) <= set(MENU.outcomes)


@fuzz(mangled(["(scale|resize) [{kind}] {name} to {n} [replicas]"], ["{name}", "[|]", "(|)"]))
def test_a_recipes_phrase(text):
    with suppress(phrases.PhraseError):
        slots = phrases.either(tokens("scale web to 3"), text)
        assert set(slots or ()) <= phrases.pattern(text).slots


CHAT = Chat.parse(
    {
        "url": "https://model.example/v1",
        "model": "m",
        "modelVersion": "1",
        "promptContract": "p",
        "tools": [{"name": "t"}],
    }
)
CALL = {"tool_calls": [{"function": {"name": "t", "arguments": '{"a": [1]}'}}]}
ANSWERS = [completion({"a": [1]}), {"choices": [{"message": CALL}], "usage": {"total_tokens": 1}}]


@fuzz(
    reshaped(ANSWERS).map(json.dumps) | mangled([*map(json.dumps, ANSWERS)], ["\\ud800", "1e999"])
)
def test_a_chat_answer_gives_json(text):
    with suppress(UnusableError):
        answer = Completion.read(text.encode())
        assert canonical([answer.served(), answer.proposal(CHAT, {"type": "object"})])


READINGS = [
    reading(step("workload.scaled", name="web", replicas=3), forbid=["delete"], leftOut=["a"]),
    reading(on("applied", config_map("a", k="v")), on("deleted", config_map("b"))),
]


@fuzz(reshaped(READINGS, ["${{ 1 }}"]), cost=2)
def test_a_models_reading_gives_a_valid_spec(answer):
    with suppress(ProblemError):
        found = drafting.read(answer, "scale web to 3", {}, MENU)
        assert IntentSpec.parse(drafting.candidate(found, "scale web to 3", MENU).spec | ACCOUNT)
