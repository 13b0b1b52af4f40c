"""Operators made from Python functions: through the real controller, and on the wire."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial

import jsonschema
import pytest
import requests
import yaml
from pydantic import BaseModel

from intentctl.kit import Call, Cancelled, Failed, Operator
from intentctl.kit.journal import JournalError
from tests.support import eventually
from tests.support.checkout import ROOT
from tests.support.runs import submit
from tests.support.world import says

DOCS = ROOT / "docs"
PROTOCOL = json.loads((DOCS / "operator-protocol.schema.json").read_text())
WRITES = ["tickets:write"]


class Ticket(BaseModel):
    number: int


@pytest.fixture
def journal(tmp_path):
    (tmp_path / "journal").touch()
    return tmp_path / "journal"


@pytest.fixture
def serve():
    """Serves a function on a loop in another thread. Gives the operator, with its `url`."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def run(job):
        return asyncio.run_coroutine_threadsafe(job, loop).result(20)

    def start(function, effects=(), token=None, **options):
        operator = Operator(function, provides="done", effects=effects, **options)
        operator.url = run(stack.enter_async_context(operator.serving(port=0, token=token)))
        return operator

    start.stop = lambda: run(stack.aclose())
    yield start
    start.stop()
    loop.call_soon_threadsafe(loop.stop)


@pytest.fixture
def script(tmp_path):
    """Runs `python operator serve` on a free port. Gives the process and its URL."""
    started = []

    def start(source):
        (tmp_path / "tickets.py").write_text(source)
        command = [sys.executable, "tickets.py", "serve", "--port", "0"]
        env = {name: value for name, value in os.environ.items() if name != "OPERATOR_TOKEN"}
        started.append(subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE))
        return started[-1], started[-1].stdout.readline().decode().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()


def offered(tools, operator):
    spec = operator.capability(operator.url)["spec"] | {"verify": ["true"]}
    return tools.offer("it", **spec)


def send(method, url, **options):
    """The result's status or failure code, or else the HTTP status."""
    with requests.Session() as session:
        session.trust_env = False
        response = session.request(method, url, timeout=20, **options)
    if not response.headers["Content-Type"].startswith("application/json"):
        return response.status_code
    jsonschema.validate(result := response.json(), PROTOCOL)
    return result["error"]["code"] if result["error"] else result["status"]


def post(url, invocation, headers=None, **parameters):
    request = {"operator_id": "it", "operator_version": "1", "workspace_id": "shop"}
    request |= {"invocation_id": invocation, "parameters": parameters}
    return send("POST", url, json=request, headers=headers)


def get(url, invocation, **options):
    return send("GET", f"{url}/{invocation}", **options)


def test_the_example_in_the_docs_runs(team, tools, script, tmp_path):
    source = re.search(r"```python\n(.*?)```", (DOCS / "operators.md").read_text(), re.S)[1]
    (tmp_path / "tickets.db").touch()
    process, url = script(source)
    assert url.startswith("http://127.0.0.1:")
    command = [sys.executable, "tickets.py", "capability", "--url", url]
    draft = yaml.safe_load(subprocess.check_output(command, cwd=tmp_path))
    team.admin.create(draft, dryRun="All", fieldValidation="Strict")
    tools.offer("it", **draft["spec"] | {"provides": "done"})
    goal = tools.goal("a", inputs={"title": "Disk full"}, success=["outputs.number == 1"])
    submit(team, goal).approve_until("Succeeded")
    assert (tmp_path / "tickets.txt").read_text() == "Disk full\n"
    process.terminate()
    assert process.wait() == 0


def test_a_long_call_shows_progress_and_a_retryable_failure_runs_again(team, tools, serve):
    go, ids = threading.Event(), []

    async def count(call: Call, schema: int = 2) -> list[int]:
        ids.append(call.request.invocation_id)
        if len(ids) == 1:
            raise Failed("BUSY", retryable=True)
        call.progress = "half way"
        await asyncio.to_thread(go.wait, 20)
        return list(range(schema))

    offered(tools, serve(count, patience=0.01))
    run = submit(team, tools.goal("a", success=["outputs.result == [0, 1]"]))
    says(run, "half way")
    go.set()
    run.reaches("Succeeded")
    assert (len(ids), len(set(ids))) == (2, 1)


def test_a_typed_failure_is_clean_and_an_exception_after_an_effect_is_not(
    team, tools, serve, journal, cli
):
    done = []

    def open_ticket(title: str) -> Ticket:
        if not title:
            raise Failed("NO_TITLE", "give one")
        done.append(title)
        if len(done) == 1:
            raise KeyError("a private detail")
        return Ticket(number=7)

    offered(tools, serve(open_ticket, WRITES, journal=journal))
    run = submit(team, tools.goal("a", inputs={"title": ""}), name="clean")
    assert not run.approve_until("Failed").get("remains")
    assert "NO_TITLE: give one" in run.condition("Stalled")["message"]
    run = submit(team, tools.goal("a", inputs={"title": "Hi"}))
    run.vote()
    message = run.stalls("Blocked", "OutcomeUnknown")
    assert "KeyError" in message and "private" not in message
    assert done == ["Hi"]
    cli(team.approver, "resolve", "it", "--did-not-happen")
    run.approve_until("Succeeded")


def test_a_function_with_effects_is_asked_to_stop(team, tools, serve, journal):
    def wait(call: Call) -> None:
        call.progress = "waiting"
        if call.cancelled.wait(20):
            raise Cancelled

    offered(tools, serve(wait, WRITES, journal=journal, patience=0.05))
    run = submit(team, tools.goal("a"))
    run.vote()
    says(run, "waiting")
    run.desire("Revoked")
    run.reaches("Revoked")
    assert run.condition("WorldReverted")["status"] == "True"


@pytest.mark.parametrize(("effects", "ending"), [([], "cancelled"), (WRITES, "completed")])
def test_only_a_pure_coroutine_is_interrupted(serve, journal, effects, ending):
    async def work(call: Call) -> None:
        await asyncio.to_thread(call.cancelled.wait, 20)

    url = serve(work, effects, journal=journal, patience=0.01).url
    assert post(url, "a") == "running"
    send("DELETE", f"{url}/a")
    eventually(lambda: get(url, "a") == ending)


def test_an_id_runs_once_even_at_the_same_time_or_after_a_restart(serve, journal):
    done, go = [], threading.Event()

    def work(n: int) -> None:
        done.append(n)
        go.wait(20)

    start = partial(serve, work, WRITES, journal=journal, patience=0.05, concurrency=2)
    url = start().url
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: post(url, "a", n=1), range(8))) == {"running"}
    assert (post(url, "b", n=2), post(url, "c", n=3)) == ("running", 429)
    with pytest.raises(JournalError, match="locked"):
        start()
    go.set()
    serve.stop()
    url = start().url
    assert (post(url, "a", n=1), post(url, "a", n=9)) == ("completed", 500)
    assert get(url, "c") == "UNKNOWN_INVOCATION"
    assert (send("DELETE", f"{url}/c"), post(url, "c", n=3)) == ("cancelled", "cancelled")
    assert done == [1, 2]


DIES = """
import os
from intentctl.kit import Operator

def work() -> None:
    with open("effects", "a") as effects:
        effects.write("x")
    os._exit(9)

Operator(work, provides="done", effects=["a:b"], journal="journal").main()
"""


def test_after_dying_in_a_call_it_cannot_tell_and_does_not_run_it_again(script, journal):
    process, url = script(DIES)
    with pytest.raises(requests.ConnectionError):
        post(url, "a")
    process.wait()
    _, url = script(DIES)
    assert (get(url, "a"), send("DELETE", f"{url}/a"), post(url, "a")) == (410, 410, 500)
    assert (journal.parent / "effects").read_text() == "x"


def test_a_forgotten_call_is_never_said_not_to_have_arrived(serve, journal):
    done = []

    def work(n: int) -> None:
        done.append(n)

    durable = serve(work, WRITES, journal=journal, keep=2, concurrency=1).url
    passing = serve(work, WRITES, idempotent=True, keep=2, concurrency=1).url
    for url in (durable, passing):
        assert [post(url, f"i{n}", n=n) for n in range(3)] == ["completed"] * 3
        assert [get(url, f"i{n}") for n in range(3)] == [410, "completed", "completed"]
    assert (post(durable, "i0", n=0), len(done)) == (500, 6)
    assert (get(passing, "never"), send("DELETE", f"{passing}/never")) == (410, 410)
    assert (post(passing, "i0", n=0), len(done)) == ("completed", 7)


@pytest.mark.parametrize(("effects", "ending"), [([], "INTERNAL"), (WRITES, 500)])
def test_a_wrong_return_value_or_an_exit_is_clean_only_without_effects(
    serve, journal, effects, ending
):
    def work(leave: bool) -> Ticket:
        return sys.exit(1) if leave else "seven"

    url = serve(work, effects, journal=journal).url
    assert (post(url, "a", leave=True), post(url, "b", leave=False)) == (ending, ending)


def test_bad_requests_run_nothing(serve):
    done = []

    def work(n: int) -> None:
        done.append(n)

    url, good = serve(work, token="sesame").url, {"Authorization": "Bearer sesame"}
    assert (post(url, "a", n=1), post(url, "a", {"Authorization": "Bearer é"}, n=1)) == (401, 401)
    assert (get(url, "a"), send("DELETE", f"{url}/a")) == (401, 401)
    assert post(url, "a", good, n="one") == post(url, "a", good, n=1, m=2) == "INVALID_INPUTS"
    assert send("POST", url, json=[], headers=good) == post(url, "x" * 200, good, n=1) == 400
    assert post(url, "a", good | {"Content-Type": "text/plain"}, n=1) == 415
    assert not done
    assert post(url, "a", good, n=1) == "completed"


def test_an_unsafe_operator_does_not_start(serve, tmp_path):
    def work() -> None:
        pass

    with pytest.raises(ValueError, match="needs a journal"):
        serve(work, WRITES)
    with pytest.raises(JournalError, match="no journal at"):
        serve(work, WRITES, journal=tmp_path / "lost")
    with pytest.raises(ValueError, match="token is empty"):
        serve(work, token="")
    with pytest.raises(TypeError, match="n needs a type annotation"):
        serve(lambda n: n)
