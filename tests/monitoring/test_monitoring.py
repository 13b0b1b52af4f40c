"""The metrics of real controllers, and the alerts and dashboard that read them."""

import json
import math
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from intentctl.api.base import moment
from intentctl.dev import binaries
from intentctl.dev.chart import CHART
from intentctl.dev.processes import Daemon
from intentctl.engine.state import State
from intentctl.governance.ledger import Entry
from intentctl.runtime import metrics, publisher  # noqa: F401  (it registers the rest)
from tests.support import Api, Team, applied, config_map, eventually
from tests.support.checkout import ROOT
from tests.support.operators import Toolbox, failed
from tests.support.receivers import Hook, write_receivers
from tests.support.replicas import Replica
from tests.support.runs import decision, submit
from tests.support.world import failing, patched

ALERTS = CHART / "monitoring/alerts.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
PANELS = json.loads((CHART / "monitoring/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", ())]
PAGE = (ROOT / "docs/monitoring.md").read_text()


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool: Debian's prometheus")
def test_alerts_fire_for_lasting_faults_and_not_for_passing_ones():
    cases = Path(__file__).with_name("alerts.test.yaml")
    for command in (["check", "rules", ALERTS], ["test", "rules", cases]):
        done = subprocess.run(["promtool", *command], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_manual_lists_every_metric_and_alert():
    ours = [family.name for family in REGISTRY.collect() if family.name.startswith("intentctl_")]
    names = [name.removeprefix("intentctl_") for name in ours] + [rule["alert"] for rule in RULES]
    assert ours and [name for name in names if f"`{name}" not in PAGE] == []


def test_a_retry_costs_nothing_more_and_capabilities_past_the_limit_share_a_label(monkeypatch):
    def cost(name):
        return REGISTRY.get_sample_value("intentctl_cost_total", {"capability": name})

    monkeypatch.setattr(metrics, "_capabilities", set())
    entries = [
        Entry(0, 1, "Invoked", f"c{number}", evidence={"invocation": f"i{number}", "cost": 2})
        for number in range(60)
    ]
    metrics.Meter(State()).committed(State(), entries * 2)
    assert (cost("c49"), cost("c50"), cost("(other)")) == (2, None, 20)


def samples(replica):
    families = text_string_to_metric_families(replica.page("/metrics")[1])
    return {
        " ".join([sample.name.removeprefix("intentctl_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def shows(replica, expected):
    def check():
        found = samples(replica)
        assert {name: found.get(name) for name in expected} == expected
        return found

    return eventually(check, timeout=30, interval=0.2)


def work(team, tools):
    """Returns a decision that is left pending, with a stale vote."""
    tools.offer("flaky", tools.operator(lambda _: failed("BUSY", True)), attempts=3, cost=4)
    submit(team, tools.goal("a"), name="dead").reaches("Failed", "DeadLettered")
    usage = {"prompt_tokens": 20, "completion_tokens": 5}
    answer = {"choices": [{"message": {"content": "hi"}}], "usage": usage}
    server = tools.operator(lambda _: lambda handler: handler.say(200, answer))
    model = {"url": server.url, "model": "m", "modelVersion": "1", "promptContract": "Greet."}
    tools.offer("chat", provides="chat", executor={"model": model})
    submit(team, tools.goal("a", "chat"), name="chat").reaches("Succeeded")
    submit(team, applied("a", config_map("undone")), failing("a"), name="undo").reaches("Failed")
    goals = applied("a", config_map("a")), applied("b", config_map("b"), dependsOn=["a"])
    gate = [decision("go", "a", "b")]
    submit(team, *goals, name="gated", reservedDecisions=gate).approve_until("Succeeded")
    submit(team, tools.goal("a", "nothing"), name="stuck").reaches("Blocked", "NoCapability")
    team.admin.create(config_map("web", version="1"))
    gate = [decision("go", "web", quorum=2)]
    run = submit(team, patched("web", config_map("web", version="2")), reservedDecisions=gate)
    run.vote(first := run.asks())
    team.admin.patch("ConfigMap", "web", {"data": {"version": "1.5"}})
    return run.asks(other_than=first)


COUNTED = {
    "runs_total Submitted Succeeded": 2,
    "runs_total Submitted Failed": 2,
    "run_failures_total DeadLettered": 1,
    "run_failures_total VerificationFailed": 1,
    "run_duration_seconds_count Succeeded": 2,
    "tasks_total DeadLettered": 1,
    "tasks_total Undone": 1,
    "task_retries_total": 2,
    "calls_total Failed": 3,
    "calls_total Succeeded": 1,
    "model_tokens_total prompt": 20,
    "model_tokens_total completion": 5,
    "decisions_opened_total": 3,
    "decisions_total Approved": 1,
    "decisions_total Voided": 1,
    "decision_wait_seconds_count Approved": 1,
    "notifications_total Sent bus": 7,
    "internal_errors_total": 0,
}
WAITING = {
    "leader default": 1,
    "pending_decisions": 1,
    "stale_votes Changed": 1,
    "unfinished_intents AwaitingApproval": 1,
    "blocked_intents NoCapability": 1,
}


class Prometheus:
    def __init__(self, root, targets):
        job = {"job_name": "any", "static_configs": [{"targets": targets}]}
        every = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        settings = {"global": every, "rule_files": [str(ALERTS)], "scrape_configs": [job]}
        (file := root / "prometheus.yaml").write_text(yaml.safe_dump(settings))
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        program = binaries.cached("prometheus", "prometheus") / "prometheus"
        options = f"--web.listen-address={self.address}", f"--storage.tsdb.path={root}/series"
        self.daemon = Daemon(root, "prometheus")
        self.daemon.start([program, f"--config.file={file}", *options], {})

    def get(self, path, **query):
        url = f"http://{self.address}/api/v1/{path}?{urlencode(query)}"
        with build_opener(ProxyHandler({})).open(url) as reply:
            return json.load(reply)["data"]

    def numbers(self, query):
        query = re.sub(r"\$__(range|rate_interval)", "5m", query)
        with suppress(OSError):
            values = (float(row["value"][1]) for row in self.get("query", query=query)["result"])
            return [value for value in values if not math.isnan(value)]
        return []

    def has_data(self, query):
        assert self.numbers(query), query
        return True


@pytest.mark.slow
def test_metrics_are_exact_fill_the_dashboard_and_survive_a_takeover(
    new_stack, tmp_path, monkeypatch, request
):
    monkeypatch.setenv("INTENTCTL_NOTIFY_FILE", str(file := tmp_path / "notify.yaml"))
    team = Team(Api(stack := new_stack(controller=False)))
    request.addfinalizer((tools := Toolbox(team)).close)
    with Hook() as bus:
        write_receivers(file, bus.machines())
        replicas = []
        for name in ("leader", "standby"):
            replicas.append(replica := Replica(stack, name))
            request.addfinalizer(replica.daemon.stop)
            replica.started()
        leader, standby = replicas
        prometheus = Prometheus(stack.root, [replica.address for replica in replicas])
        request.addfinalizer(prometheus.daemon.stop)
        eventually(lambda: len(prometheus.numbers("intentctl_leader")) == 2, timeout=60)

        pending = work(team, tools)
        cost = {f"cost_total {tools.name('flaky')}": 4}
        found = shows(leader, COUNTED | WAITING | cost)
        assert [name for name in found if team.namespace in name] == list(cost)
        shows(standby, dict.fromkeys(WAITING, 0))

        for query in QUERIES:
            eventually(partial(prometheus.has_data, query))
        eventually(lambda: prometheus.numbers("sum(intentctl_pending_decisions)") == [1])
        named = {name for rule in RULES for name in re.findall(r"intentctl_\w+", rule["expr"])}
        assert [name for name in named if not prometheus.numbers(name)] == []
        firing = 'ALERTS{alertstate="firing"%s}'
        eventually(lambda: prometheus.numbers(firing % ', alertname="IntentctlDeadLetters"'))
        assert len(prometheus.numbers(firing % "")) == 1

        leader.daemon.stop()
        age = time.time() - moment(pending["since"])
        found = shows(standby, WAITING | {"decisions_opened_total": 0})
        assert found["oldest_pending_decision_seconds"] >= age
        team.admin.delete("Intent", "it")
        shows(standby, {"pending_decisions": 0, "oldest_pending_decision_seconds": 0})
    assert len(bus.bodies) == 7
