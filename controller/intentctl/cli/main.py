"""The command tree. Commands import what they need when they run, so that --help is quick."""

import atexit
import gc
import io
import sys
from pathlib import Path

import typer

from intentctl.cli import (
    adopting,
    auditing,
    authoring,
    browsing,
    calling,
    capability,
    checking,
    completing,
    deciding,
    dev,
    drafting,
    granting,
    graphing,
    keeping,
    phrasing,
    planning,
    running,
    serving,
    sheets,
    watching,
    wrapping,
)
from intentctl.cli.options import client_command

_BRIEF = {"status", "inbox", "plan", "approve", "reject", "apply"}
"""Commands that spend most of their time on starting."""

app = typer.Typer(
    help="Change a cluster through Intents: see the exact change, approve it, and keep it true.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

for _command in (
    wrapping.wrap,
    planning.plan,
    authoring.apply,
    watching.status,
    deciding.inbox,
    deciding.approve,
    deciding.reject,
    authoring.answer,
    adopting.adopt,
    calling.explain,
    calling.resolve,
    authoring.propose,
    authoring.pause,
    authoring.resume,
    authoring.retry,
    authoring.revoke,
    auditing.history,
    auditing.diff,
    auditing.verify,
    auditing.export,
    auditing.attest,
    keeping.keys,
    keeping.archive,
    keeping.prune,
    checking.doctor,
):
    app.command()(client_command(_command))
app.command()(checking.lint)
for _group in (drafting, phrasing, graphing, browsing, serving):
    app.add_typer(_group.app)
app.add_typer(sheets.app, name="sheet")
app.add_typer(granting.app, name="grant")
app.add_typer(capability.app, name="capability")
app.command()(dev.demo)
app.add_typer(dev.app, name="dev")
app.command()(running.run)


def main() -> None:
    brief = not _BRIEF.isdisjoint(sys.argv[1:2])
    # Commands make many small objects, and few cycles.
    gc.set_threshold(1_000_000 if brief else 50_000, 20, 100)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as kubectl does, whatever the locale
    completing.rejoin_words()
    as_plugin = Path(sys.argv[0]).name == "kubectl-intent"
    # A script that completes `kubectl intent` would take the place of kubectl's own.
    as_plugin &= {"--install-completion", "--show-completion"}.isdisjoint(sys.argv)
    app(prog_name="kubectl intent" if as_plugin else "intentctl")
