"""Run the commands of a Markdown page. The rules are in tests/docs/test_pages.py."""

import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support.checkout import ROOT

SHELLS = ("sh", "bash", "shell")
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")
NEXT_BLOCK = "<next block>"


def blocks(page, *languages):
    fences = [token for token in MarkdownIt().parse(page.read_text()) if token.type == "fence"]
    return [fence for fence in fences if not languages or fence.info in languages]


def play(page, folder, environment, shells=SHELLS, programs=()):
    """`programs` are folders to search before that of the installed commands."""
    (folder / "examples").symlink_to(ROOT / "examples")
    scripts = [f"echo '{NEXT_BLOCK}'\n{block.content}" for block in blocks(page, *shells)]
    make = f'make() {{ command make --dry-run --no-print-directory -C "{ROOT}" "$@"; }}\n'
    path = os.pathsep.join([*programs, str(Path(sys.executable).parent), environment["PATH"]])
    ours, theirs = pty.openpty()
    output, answered = b"", 0
    with subprocess.Popen(
        ["bash", "-euo", "pipefail", "-c", make + "".join(scripts)],
        cwd=folder,
        env=environment | {"PATH": path, "TERM": "xterm", "COLUMNS": "200"},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    ) as shell:
        os.close(theirs)
        try:
            with suppress(OSError):
                while data := os.read(ours, 65536):
                    output += data
                    if output.count(b"[y/N]:") > answered:
                        answered += 1
                        os.write(ours, b"y\n")
            shell.wait()
        finally:
            if shell.poll() is None:
                os.killpg(shell.pid, signal.SIGKILL)
            os.close(ours)
    said = ESCAPES.sub("", output.decode())
    assert shell.returncode == 0, said

    printed, fences = iter(said.split(NEXT_BLOCK)[1:]), blocks(page)
    for block, after in zip(fences, [*fences[1:], None], strict=True):
        if block.info in shells:
            actual = next(printed)
            between = page.read_text().splitlines()[block.map[1] : after.map[0]] if after else []
            if after and after.info == "text" and not any(line[:1] == "#" for line in between):
                parts = (re.escape(part.strip("\n")) for part in after.content.split("…"))
                assert re.search(".*".join(parts), actual, re.S), f"{after.content}\n{actual}"
