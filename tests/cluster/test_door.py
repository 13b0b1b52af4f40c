"""No Intent keeps its place at a namespace's door for good, and no namespace starves another."""

import pytest

from intentctl.api.base import version
from intentctl.api.names import GROUP
from intentctl.operators.controller import _LONGEST_STAY, _STARTING
from tests.support import Api, Team, applied, config_map, eventually, intent, manifest
from tests.support.runs import Run, submit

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


@pytest.mark.slow
def test_one_namespaces_flood_does_not_starve_another(borrowed_api):
    flooding, quiet, stack = Team(borrowed_api), Team(borrowed_api), borrowed_api.stack
    for number in range(100):
        goals = (applied(f"g{n}", config_map(f"m{number}-{n}")) for n in range(30))
        flooding.author.create(intent(f"flood{number}", *goals, lifecycle="Once"))
    stack.start_controller()
    eventually(lambda: flooding.admin.list("ConfigMap", limit=2)[1:], timeout=120)
    submit(quiet, applied("a", config_map("a"))).reaches("Succeeded", timeout=120)
    for number in range(100):
        Run(flooding, f"flood{number}").reaches("Succeeded", timeout=120)

    # A resource version is etcd's count of writes.
    served = version(quiet.admin.get("ConfigMap", "a"))
    flood = [version(each) for each in flooding.admin.list("ConfigMap")]
    assert sum(each < served for each in flood) < len(flood) / 4
