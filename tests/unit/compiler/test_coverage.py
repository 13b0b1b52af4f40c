from dataclasses import replace

from intentctl.compiler.compile import compile_graph, parse_spec
from intentctl.compiler.coverage import prove, task_graph
from intentctl.compiler.expansion import Expansion
from intentctl.compiler.graph import Graph
from tests.support import applied, config_map, intent
from tests.support.runs import decision
from tests.support.world import computed

SPEC = parse_spec(
    intent(
        "it",
        applied("write", config_map("a"), dependsOn=["sum"], success=["size(objects) == 1"]),
        computed("sum", {}),
        nonGoals=[{"id": "keep", "match": "action.verb == 'delete'"}],
        constraints=[{"id": "home", "rule": "action.namespace == 'home'"}],
        reservedDecisions=[decision("go", "write"), decision("any", match="true")],
    )["spec"]
)
GRAPH = compile_graph(SPEC, "home")


def test_every_part_names_what_takes_care_of_it():
    published = task_graph("it", "revision", Expansion(SPEC), GRAPH).dump()
    assert [(t["id"], t["dependsOn"]) for t in published["tasks"]] == [
        ("sum", []),
        ("write", ["sum"]),
    ]
    assert published["coverage"] == {
        "goals": [{"id": "write", "by": ["write"]}, {"id": "sum", "by": ["sum"]}],
        "nonGoals": [{"id": "keep", "by": ["*"]}],
        "constraints": [{"id": "home", "by": ["*"]}],
        "decisions": [{"id": "go", "by": ["write"]}, {"id": "any", "by": ["*"]}],
        "invariants": [],
        "success": [{"id": "write[0]", "by": ["write"]}],
        "uncovered": [],
    }


def test_a_lost_task_uncovers_all_that_rested_on_it():
    lost = "goals/write nonGoals/keep constraints/home decisions/go decisions/any success/write[0]"
    assert prove(SPEC, Graph({"sum": GRAPH.tasks["sum"]})).uncovered == lost.split()


def test_a_lost_success_condition_is_uncovered():
    tasks = GRAPH.tasks | {"write": replace(GRAPH.tasks["write"], success=())}
    assert prove(SPEC, Graph(tasks)).uncovered == ["success/write[0]"]
