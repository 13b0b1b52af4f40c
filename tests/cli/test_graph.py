"""intentctl graph."""

import json
import re
import shutil
import subprocess

import pytest

from tests.support import applied, config_map, intent
from tests.support.runs import decision, submit

AWKWARD = [
    'a"] x -> y [label="b',
    "ends in \\",
    "\\N \\G &lt; <b>bold</b> `c`",
    '"}} click t0 href "x" %%{init}%%',
    "#quot; direction TB",
    "$$x$$ _i_ fa:fa-car",
    "部署到生产环境吗",
]
STEPS = applied("first", config_map("a")), applied("live", config_map("b"), dependsOn=["first"])


def asking(question):
    return intent("it", *STEPS, reservedDecisions=[decision("go", "live", question=question)])


def test_a_running_intent_has_its_states_and_decisions(cli, team, enact):
    policy = enact(reservedDecisions=[decision("ops", match="action.name == 'b'")])
    last = applied("last", config_map("c"), dependsOn=["live"])
    run = submit(team, *STEPS, last, reservedDecisions=[decision("go", "last")])
    run.asks(f"{policy}/ops")
    said = cli(team.viewer, "graph", "it")
    assert 't0("first<br>objects.applied<br>#10003; done"):::green' in said
    assert 't1("live<br>objects.applied<br>? awaiting approval"):::yellow' in said
    assert f'{{{{"decision {policy}/ops, pending<br>ops?"}}}}:::yellow' in said
    assert {"  t0 --> t1", "  t1 --> t2", "  d0 -.-> t2", "  d1 -.-> t1"} < set(said.splitlines())
    tasks = cli(team.viewer, "graph", "it", "-o", "json")["tasks"]
    assert [(task["state"], task["decisions"]) for task in tasks] == [
        ("Done", []),
        ("AwaitingApproval", [f"{policy}/ops"]),
        ("Pending", ["go"]),
    ]
    assert "there is no Intent other" in cli(team.viewer, "graph", "other", exits=1)


def test_a_file_is_expanded_with_the_clusters_recipes(cli, team):
    spec = {"provides": "pair.made", "version": "1.0.0", "goals": list(STEPS)}
    head = {"apiVersion": "intentctl.dev/v1alpha1", "kind": "Recipe"}
    team.admin.create(head | {"metadata": {"name": "pair"}, "spec": spec})
    goal = {"id": "two", "outcome": "pair.made"}
    manifest = intent("it", goal, reservedDecisions=[decision("go", "two")])
    tasks = cli(team.viewer, "graph", "-o", "json", manifest=manifest)["tasks"]
    assert {"two.first": ["go"], "two.live": ["go"]}.items() <= {
        task["id"]: task["decisions"] for task in tasks
    }.items()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
@pytest.mark.parametrize("question", AWKWARD)
def test_dot_draws_users_text_as_it_is(cli, question):
    source = cli(None, "graph", "-o", "dot", manifest=asking(question))
    drawn = json.loads(subprocess.check_output(["dot", "-Tjson"], input=source, text=True))
    assert (len(drawn["objects"]), len(drawn["edges"])) == (3, 2)
    rows = [step["text"] for step in drawn["objects"][2]["_ldraw_"] if "text" in step]
    assert " ".join(rows[1:]) == question


@pytest.mark.parametrize("question", AWKWARD)
def test_mermaid_gets_nothing_of_users_text_but_words_and_entities(cli, question):
    said = cli(None, "graph", manifest=asking(question))
    (label,) = re.findall(r'(?m)^  d0\{\{"decision go<br>(.*)"\}\}:::dim$', said)
    assert re.fullmatch(r"(#\d+;|[^\W_]|[ /-])*", label)
    assert "direction TB" not in label
    shown = re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label)
    assert not re.search(r"\$\$|:fa-", shown)
    assert shown.replace("\N{WORD JOINER}", "") == question


@pytest.mark.parametrize("form", ["mermaid", "dot"])
def test_control_characters_are_spelt_out(cli, form):
    said = cli(None, "graph", "-o", form, manifest=asking("a\x1b[2J\u202e\nb"))
    assert "x1b" in said
    assert said.replace("\n", "").isprintable()


def test_it_says_when_mermaid_would_refuse_the_size(cli):
    goals = [{"id": f"t{n}", "outcome": "value.computed"} for n in range(40)]
    for n, goal in enumerate(goals):
        goal["dependsOn"] = [earlier["id"] for earlier in goals[:n]]
    assert "try -o dot" in cli(None, "graph", manifest=intent("it", *goals))
    assert "warning" not in cli(None, "graph", manifest=intent("it", *goals[:9]))


def test_bad_input_is_refused_with_its_cause(cli):
    assert "either" in cli(None, "graph", exits=2)
    assert "either" in cli(None, "graph", "it", manifest=asking("?"), exits=2)
    loop = intent("it", applied("a", dependsOn=["b"]), applied("b", dependsOn=["a"]))
    assert "cycle" in cli(None, "graph", manifest=loop, exits=1)
    two = "\n---\n".join([json.dumps(asking("?"))] * 2)
    assert "one Intent at a time" in cli(None, "graph", manifest=two, exits=1)
