"""New Intents wait at their namespace's door, where none may keep its place for good."""

import pytest

from intentctl.api.names import GROUP
from intentctl.operators.controller import _LONGEST_STAY, _STARTING
from tests.support import Api, Team, applied, config_map, intent, manifest
from tests.support.runs import submit

ADMISSION = "admissionregistration.k8s.io/v1"


@pytest.mark.slow
def test_intents_whose_plans_are_refused_do_not_shut_out_the_next(new_stack):
    team = Team(Api(stack := new_stack(controller=False)))
    plans = {"apiGroups": [GROUP], "apiVersions": ["*"], "resources": ["capabilityplans"]}
    refusing = {
        "matchConstraints": {"resourceRules": [plans | {"operations": ["CREATE"]}]},
        "validations": [{"expression": "!object.metadata.name.startsWith('stuck')"}],
    }
    bound = {"policyName": "stuck", "validationActions": ["Deny"]}
    team.admin.create(manifest(ADMISSION, "ValidatingAdmissionPolicy", "stuck", spec=refusing))
    team.admin.create(manifest(ADMISSION, "ValidatingAdmissionPolicyBinding", "stuck", spec=bound))
    stack.start_controller()
    for number in range(_STARTING):
        team.author.create(intent(f"stuck{number}", applied("a", config_map(f"stuck{number}"))))
    submit(team, applied("a", config_map("a"))).reaches("Succeeded", timeout=_LONGEST_STAY + 45)
    assert [plan["metadata"]["name"] for plan in team.admin.list("CapabilityPlan")] == ["it"]
