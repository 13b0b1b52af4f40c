"""An example's own files and operators, in a team's namespace; and its README, as it is written."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml

from intentctl.dev.stack import Stack
from tests.support.api import eventually
from tests.support.checkout import ROOT
from tests.support.pages import play
from tests.support.runs import Run


class Example:
    def __init__(self, name, team, log):
        self.folder, self.team, self._log, self.shared = ROOT / "examples" / name, team, log, set()

    def read(self, file):
        text = Path(self.folder, file).read_text().replace("shop", self.team.namespace)
        return list(yaml.safe_load_all(text))

    def install(self, *documents):
        for document in documents:
            self.team.admin.apply(document, force="true")
            if "namespace" not in document["metadata"]:
                self.shared.add((document["kind"], document["metadata"]["name"]))

    def submit(self):
        (intent,) = self.read("intent.yaml")
        self.team.author.apply(intent)
        return Run(self.team, intent["metadata"]["name"])

    def printed(self):
        """The operators' own account of their calls."""
        return self._log.read_text().split("\n")[:-1]


@contextmanager
def running(name, team, folder):
    log, drafts = folder / "calls.log", folder / "capabilities.yaml"
    example = Example(name, team, log)
    command = [sys.executable, example.folder / "operators.py", drafts]
    with log.open("w") as output, subprocess.Popen(command, stdout=output) as operators:
        try:
            example.install(*example.read("setup.yaml"))
            eventually(lambda: drafts.exists() and drafts.read_text())
            example.install(*example.read(drafts))
            yield example
        finally:
            operators.terminate()
            team.admin.delete("Intent", "")
            for kind, shared in example.shared:
                team.admin.delete(kind, shared)


def follow_readme(name, folder, **environment):
    (tidy := folder / "tidy.sh").write_text("trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n")
    environment["BASH_ENV"] = str(tidy)  # a command that fails must not strand the operators
    try:
        play(ROOT / "examples" / name / "README.md", folder, os.environ | environment)
    finally:
        Stack(folder / ".dev").down()
