"""The local stack starts privately, stops completely, and harms nothing else."""

import json
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from platformdirs import user_cache_path

from intentctl.api.names import SYSTEM_NAMESPACE, account_user
from intentctl.dev import binaries, directory
from intentctl.dev.errors import StackError
from intentctl.dev.http import Http
from intentctl.dev.processes import Daemon
from intentctl.dev.stack import Stack
from tests.support import Api, config_map, eventually

DEV = [sys.executable, "-c", "from intentctl.cli.dev import app; app()"]


def processes_in(root):
    """The ids of the processes that work in `root`, whether or not the stack recorded them."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd() == str(root):
                found.add(process.pid)
    return found


@pytest.fixture
def unstarted(tmp_path):
    stack = Stack(tmp_path / "a stack" / ("long" * 30))
    yield stack
    stack.down()


@pytest.mark.slow
def test_up_twice_down_and_up_again(unstarted, tmp_path):
    root, home = unstarted.root, tmp_path / "home"
    home.mkdir()
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(user_cache_path())}
    environment["KUBECONFIG"] = str(home / "config")

    def dev(*arguments):
        command = [*DEV, *arguments, "--dir", root]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    with ThreadPoolExecutor() as pool:
        printed = list(pool.map(lambda _: dev("up", "--no-controller"), range(2)))
    assert all(str(unstarted.kubeconfig) in text for text in printed)
    assert "To use it" not in printed[0]  # under `eval`, nothing would follow
    started = processes_in(root)
    assert len(started) == 3
    Api(unstarted).create(config_map("kept"))

    assert "stopped" in dev("down")
    assert not processes_in(root)
    assert "No stack is running" in dev("down")

    dev("up", "--no-controller")
    assert Api(unstarted).find("ConfigMap", "kept")
    assert list(home.iterdir()) == []


@pytest.mark.slow
def test_the_controller_can_be_stopped_and_started_alone(new_stack):
    stack = new_stack()
    plane = processes_in(stack.root) - {stack.controller.pid}
    for end, restart in (
        (stack.kill_controller, stack.start_controller),
        (stack.stop_controller, stack.up),
    ):
        end()
        assert processes_in(stack.root) == plane
        restart()
        assert processes_in(stack.root) - plane == {stack.controller.pid}


def test_only_the_api_server_listens_and_only_on_loopback(bare_stack):
    listening = [
        (pid, connection.laddr.ip)
        for pid in processes_in(bare_stack.root)
        for connection in psutil.Process(pid).net_connections("inet")
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening == [(bare_stack.api_server.pid, "127.0.0.1")]
    assert stat.S_IMODE(bare_stack.root.stat().st_mode) == 0o700
    assert stat.S_IMODE(bare_stack.kubeconfig.stat().st_mode) == 0o600


def test_the_controller_has_the_charts_account(bare_stack):
    path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    review = Http(bare_stack.controller_kubeconfig).request("POST", path, {})
    assert review["status"]["userInfo"]["username"] == account_user(SYSTEM_NAMESPACE, "intentctl")


def test_the_audit_log_says_who_did_what_without_bodies(stack):
    Api(stack).create(config_map("audited", key="private"))

    def logged():
        return [line for line in stack.audit_log.read_text().splitlines() if '"audited"' in line]

    (line,) = eventually(logged)
    assert (json.loads(line)["verb"], json.loads(line)["user"]["username"]) == ("create", "admin")
    assert "private" not in line


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda n: n.name)
def test_an_interrupted_up_leaves_no_process(unstarted, number):
    with subprocess.Popen(
        [*DEV, "up", "--dir", unstarted.root],
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # a background job ignores SIGINT
    ) as up:
        eventually(lambda: unstarted.api_server.pid, timeout=120)
        up.send_signal(number)
    assert up.returncode
    assert not processes_in(unstarted.root)


def test_a_failed_up_shows_the_log_and_leaves_no_process(unstarted):
    with pytest.raises(StackError, match=r"(?s)kube-apiserver exited.*no-such-flag"):
        Stack(unstarted.root, flags={"kube-apiserver": ["--no-such-flag"]}).up()
    assert not processes_in(unstarted.root)


def test_a_reused_process_id_is_left_alone(tmp_path):
    directory.claim(tmp_path)
    daemon = Daemon(tmp_path, "etcd")
    daemon.start(["sleep", "60"], os.environ)
    record = tmp_path / "run/etcd.json"
    true = json.loads(record.read_text())
    record.write_text(json.dumps(true | {"birth": true["birth"] - 1}))
    try:
        assert not Stack(tmp_path).down()
        assert processes_in(tmp_path) == {true["pid"]}
    finally:
        record.write_text(json.dumps(true))
        daemon.stop()


def test_a_directory_with_someones_files_is_refused(tmp_path):
    (tmp_path / "kubeconfig").write_text("mine")
    with pytest.raises(StackError, match="already holds kubeconfig"):
        Stack(tmp_path).up()
    assert not Stack(tmp_path).down()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_shared_directory_is_refused(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(StackError, match="shared with other users"):
        directory.claim(tmp_path)


def test_a_stack_keeps_its_kubernetes_version(bare_stack):
    with pytest.raises(StackError, match="choose a new directory for"):
        Stack(bare_stack.root, kubernetes="1.31.4").up()
    assert bare_stack.api_server.pid


def test_without_a_package_installed_programs_serve(tmp_path, monkeypatch):
    async def no_package(*_):
        raise RuntimeError("no candidates")

    def install(folder, *names):
        folder.mkdir(exist_ok=True)
        for name in names:
            (folder / name).touch(0o755)

    assets, path = tmp_path / "assets", tmp_path / "path"
    monkeypatch.setattr(binaries, "_fetch", no_package)
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(assets))
    monkeypatch.setenv("PATH", str(path))
    install(assets, "etcd", "kube-apiserver", "kubectl")
    install(path, "kubectl", "kube-controller-manager")
    with pytest.raises(StackError, match="no candidates\nPut helm in KUBEBUILDER_ASSETS"):
        binaries.find("1.99.0", print)
    install(path, "helm")
    found = binaries.find("1.99.0", print)
    assert (found["kubectl"], found["helm"]) == (assets / "kubectl", path / "helm")
