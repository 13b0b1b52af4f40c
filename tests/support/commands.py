"""Client commands in this process, which spares each half a second of imports."""

import functools
import json

import typer.testing
import yaml

from intentctl.cli.main import app

# Typer's runner would build the tree for each call, which costs as much as most commands.
typer.testing._get_command = functools.cache(typer.testing._get_command)


def flags(who):
    if not who:
        return []
    user = ["--as", who.user, *(f"--as-group={g}" for g in who.groups)] if who.user else []
    return ["--kubeconfig", str(who.stack.kubeconfig), "-n", who.namespace, *user]


def run_command(who, *arguments, manifest=None, exits=0):
    given = [*map(str, arguments), *flags(who), *(["-f", "-"] if manifest else [])]
    stdin = json.dumps(manifest) if isinstance(manifest, dict) else manifest
    result = typer.testing.CliRunner().invoke(app, given, input=stdin, catch_exceptions=False)
    assert result.exit_code == exits, result.output
    if "json" in arguments:
        return json.loads(result.stdout)
    return yaml.safe_load(result.stdout) if arguments[0] == "wrap" and not exits else result.output
