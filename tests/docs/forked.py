"""An `intentctl` for shell scripts that spends no time on imports, which are most of a command.

`python forked.py FOLDER` imports the client once, writes the commands into the folder, and runs
until its stdin closes. Each command hands over its arguments, environment, directory and streams,
and a fork runs the real `main` with them.
"""

import gc
import importlib
import marshal
import os
import pkgutil
import select
import socket
import sys
import threading
from pathlib import Path

from intentctl.cli.main import main

COMMAND = """#!/bin/sh
'''exec' "{python}" -IS "$0" "$@" #'''
import _socket, marshal, os, struct, sys
server = _socket.socket(_socket.AF_UNIX)
server.connect({address!r})
server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("3i", 0, 1, 2))])
server.sendall(marshal.dumps((sys.argv, dict(os.environ), os.getcwd())))
sys.exit(server.recv(1)[0])
"""


def preload():
    for package in ("intentctl.client", "intentctl.cli.views", "intentctl.workbook"):
        for module in pkgutil.walk_packages(
            importlib.import_module(package).__path__, f"{package}."
        ):
            importlib.import_module(module.name)
    gc.freeze()


def fork_for_each_caller(listener):
    """Returns only in a fork, with its caller."""
    forks = []
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        caller, _ = listener.accept()
        if not (fork := os.fork()):
            return caller
        caller.close()
        forks.append(fork)
    for fork in forks:
        os.waitpid(fork, 0)
    sys.exit()


def fork_and_report_to(caller):
    """Returns only in the fork, whose exit status goes to the caller."""
    if child := os.fork():
        try:
            caller.send(bytes([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256]))
        finally:
            os._exit(0)


def take_the_place_of(caller):
    """From here on, this process ends if the caller does."""
    _, streams, _, _ = socket.recv_fds(caller, 1, 3)
    sys.argv, environment, directory = marshal.load(caller.makefile("rb"))
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdout.reconfigure(line_buffering=sys.stdout.isatty())
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(directory)
    threading.Thread(target=lambda: caller.recv(1) or os._exit(1), daemon=True).start()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    address = str(folder / "socket")
    preload()
    for name in ("intentctl", "kubectl-intent"):
        (folder / name).write_text(COMMAND.format(python=sys.executable, address=address))
        (folder / name).chmod(0o700)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        caller = fork_for_each_caller(listener)
    fork_and_report_to(caller)
    take_the_place_of(caller)
    main()
