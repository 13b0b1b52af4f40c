"""Large outputs go to the object store by digest."""

import json

import pytest

from intentctl.compiler.hashing import digest
from tests.support import Team
from tests.support.operators import completed
from tests.support.runs import submit

pytest.importorskip("obstore")

REPORT = "r" * (3 << 20)


@pytest.fixture(scope="module")
def api(borrowed_api, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTCTL_OBJECT_STORE", tmp_path_factory.mktemp("store").as_uri())
        borrowed_api.stack.start_controller()
    return borrowed_api


def test_a_large_output_reaches_the_next_call_and_no_other_namespace(team, tools, api):
    maker, reader = tools.operator(lambda _: completed(report=REPORT, pages=3)), tools.operator()
    tools.offer("maker", maker, verify=["size(outputs.report) > 1000000"])
    tools.offer("reader", reader, provides="read")
    passed = tools.goal("b", "read", {"text": "${{ goals.a.outputs.report }}"})
    submit(team, tools.goal("a", success=["outputs.pages == 3"]), passed).reaches("Succeeded")
    (call,) = reader.calls
    assert (call["parameters"]["text"] == REPORT, call["input_refs"]) == (True, [digest(REPORT)])
    assert len(json.dumps(team.admin.list("CapabilityPlan") + team.admin.list("Record"))) < 100_000

    other = Team(api)
    other.grant(other.deployer, ["use"], ["capabilities"], ["intentctl.dev"])
    guess = tools.goal("b", "read", {"text": {"$stored": digest(REPORT)}})
    assert "missing" in submit(other, guess).stalls("Failed", "CallFailed")
    assert len(reader.calls) == 1
