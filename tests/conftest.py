"""Real stacks for the tests. Each starts when a test first asks for it.

stack, api, team                 shared, with the controller running and an audit log
bare_stack, bare_api, bare_team  shared, with no controller
each_team                        no controller; runs the test on a new and on an old Kubernetes
each_shared_team                 the same, with one team for a file's tests that change nothing
borrowed_api, borrowed_old_api   one file's alone, to start and kill controllers on
new_stack                        private, for a slow test that breaks the control plane or the chart
"""

import gc
import os
import shutil
from collections import defaultdict
from contextlib import ExitStack, contextmanager

import pytest

from intentctl.dev.stack import Stack
from tests.support import Api, Team, policy
from tests.support.commands import run_command
from tests.support.lending import lent
from tests.support.node import Node
from tests.support.operators import Toolbox

# No test cuts the power, mounts a volume, or reads the warnings that type-checking a policy leaves.
# The tutorial and the demo run on a stack without these flags.
FRUGAL = {
    "etcd": ["--unsafe-no-fsync"],
    "kube-controller-manager": [
        "--controllers=*,-validatingadmissionpolicy-status-controller"
        ",-persistentvolume-attach-detach-controller"
    ],
}


# The tests that use one of a group's fixtures run on one worker, which alone starts its stacks.
GROUPS = {
    "borrowed": {"borrowed_api"},
    "bare": {"bare_stack", "old_api", "each_team", "each_shared_team"},
    "shop": {"shop"},
}
# Long work comes first, so that the workers end together.
ORDER = [*GROUPS, "docs", "cli", "console", "examples", "cluster"]
_STACKS_OF = defaultdict(list)


def _group(item):
    return next((name for name, used in GROUPS.items() if used & {*item.fixturenames}), None)


def pytest_configure():
    gc.set_threshold(50_000, 20, 100)  # as the commands do


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist loadgroup`, each of GROUPS stays on one worker, and so does each other file."""
    places = {}
    for item in items:
        folder, group = item.path.parent.name, _group(item)
        item.add_marker(pytest.mark.xdist_group(group or f"{folder}-{item.path.stem}"))
        places[item] = [*ORDER, folder].index(group or folder)
    items.sort(key=places.get)


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item):
    """A group's stacks end with its last test, as an idle one takes a thirtieth of a core."""
    if (group := _group(item)) in _STACKS_OF:
        later = item.session.items[item.session.items.index(item) + 1 :]
        if group not in map(_group, later):
            for stack in _STACKS_OF.pop(group):
                stack.down()


@pytest.fixture(scope="session", autouse=True)
def _no_other_cluster(tmp_path_factory):
    """Whatever a test runs, it does not find the user's own cluster or SSH agent."""
    foreign = "KUBERNETES_", "HELM_", "SSH_"
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(foreign)]:
            patch.delenv(name)
        patch.setenv("KUBECONFIG", str(tmp_path_factory.getbasetemp() / "no-kubeconfig"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _frugal_go():
    """The API servers, kubectl and Helm collect less garbage, and keep no idle thread spinning."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOGC", "300")
        patch.setenv("GOMEMLIMIT", "1GiB")
        patch.setenv("GOMAXPROCS", "1")
        yield


@pytest.fixture(scope="session")
def running_stack(tmp_path_factory):
    """A context manager for fixtures of any scope. Other options go to the Stack."""

    @contextmanager
    def run(controller=True, group=None, **options):
        stack = Stack(tmp_path_factory.mktemp("stack"), **{"flags": FRUGAL} | options)
        if group:
            _STACKS_OF[group].append(stack)
        try:
            stack.up(controller=controller)
            yield stack
        finally:
            stack.down()
            shutil.rmtree(stack.root / "etcd", ignore_errors=True)  # the logs stay

    return run


@pytest.fixture
def new_stack(running_stack):
    """Starts a private stack, which takes several seconds: `Team(Api(new_stack()))`."""
    with ExitStack() as stacks:
        yield lambda **options: stacks.enter_context(running_stack(**options))


@pytest.fixture(scope="session")
def stack(running_stack):
    with running_stack(audit=True) as stack:
        yield stack


@pytest.fixture(scope="session")
def api(stack):
    return Api(stack)


@pytest.fixture
def team(api, request):
    """On the shared stack its Intents end with the test, or each later change would wake them."""
    yield (team := Team(api))
    if "stack" in request.fixturenames:
        team.admin.delete("Intent", "")


@pytest.fixture
def enact(team):
    """Creates a policy for the team's namespace, unless it is given another scope."""
    made = []

    def create(**spec):
        scope = {} if "namespaceSelector" in spec else {"namespaces": [team.namespace]}
        made.append(f"{team.namespace}-{len(made)}")
        team.admin.create(policy(made[-1], **scope | spec))
        return made[-1]

    yield create
    for name in made:
        if team.admin.find("IntentPolicy", name):
            team.admin.delete("IntentPolicy", name)


@pytest.fixture(scope="session")
def bare_stack(running_stack):
    with running_stack(controller=False, group="bare") as stack:
        yield stack


@pytest.fixture(scope="session")
def bare_api(bare_stack):
    return Api(bare_stack)


@pytest.fixture
def bare_team(bare_api):
    return Team(bare_api)


@pytest.fixture(scope="session")
def old_api(running_stack):
    """The oldest Kubernetes that is supported, with no controller. It has no mutating policies."""
    with running_stack(controller=False, group="bare", kubernetes="1.30.3") as stack:
        yield Api(stack)


@pytest.fixture(scope="session")
def _spare_api(running_stack):
    with running_stack(controller=False, group="borrowed", audit=True) as stack:
        yield Api(stack)


@pytest.fixture(scope="module")
def borrowed_api(_spare_api):
    with lent(_spare_api) as api:
        yield api


@pytest.fixture(scope="module")
def borrowed_old_api(old_api):
    with lent(old_api) as api:
        yield api


@pytest.fixture(params=["bare_api", "old_api"], ids=["new", "old"])
def each_team(request):
    return Team(request.getfixturevalue(request.param))


@pytest.fixture(scope="module", params=["bare_api", "old_api"], ids=["new", "old"])
def each_shared_team(request):
    return Team(request.getfixturevalue(request.param))


@pytest.fixture
def cli():
    """Runs a command in this process as `who`, an Api. A manifest is passed as `-f -`."""
    return run_command


@pytest.fixture
def tools(team):
    toolbox = Toolbox(team)
    yield toolbox
    toolbox.close()


@pytest.fixture
def node(team, tmp_path):
    with Node(team.admin, tmp_path) as node:
        yield node
