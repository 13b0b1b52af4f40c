"""Commands between an Intent and its controlled form."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.exits import Status
from intentctl.cli.options import Call, client_command, warn
from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.language.menu import Menu

app = typer.Typer()

Recipes = Annotated[
    list[str] | None,
    typer.Option("--recipes", metavar="PATH", help="Further Recipes, from files. Repeatable."),
]
Cluster = Annotated[
    bool, typer.Option("--cluster", help="Use the cluster's Recipes in place of the shipped ones.")
]


class Language(StrEnum):
    EN = "en"
    TRADITIONAL = "zh-Hant"
    SIMPLIFIED = "zh-Hans"


def _menu(call: Call, recipes: list[str] | None, *, cluster: bool) -> "Menu":
    from intentctl.client import phrasing
    from intentctl.dev.chart import CHART
    from intentctl.language.menu import menu

    if cluster:
        from intentctl.client.menus import read_menu

        unchecked: list[str] = []
        base = call.run(lambda session: read_menu(session, unchecked))
        warn([note for note in unchecked if note.startswith("Recipes")])  # only they have phrases
    else:
        shipped = phrasing.recipes_in([str(CHART / "recipes")], call.system_namespace)
        base = menu(call.namespace or "default", shipped)
    return phrasing.extended(base, phrasing.recipes_in(recipes or [], base.namespace))


@app.command("compile")
@client_command
def compile_text(
    call: Call,
    file: Annotated[
        str, typer.Option("--filename", "-f", metavar="FILE", help="The text, or - for stdin.")
    ],
    name: Annotated[str, typer.Option("--name", help="The Intent's name.")],
    service_account: Annotated[str, typer.Option(help="Whose rights its steps use.")],
    recipes: Recipes = None,
    cluster: Cluster = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Print nothing and exit 3 if a line is not understood.")
    ] = False,
) -> None:
    """Print the Intent for a controlled intent. Needs no cluster and no model.

    The text has lines under the headings Goal, Non-goal, Constraint, Success and Needs approval,
    in English or Chinese. A line that is not understood becomes a question that blocks every goal.
    """
    from intentctl.cli.screen import print_json, print_manifests
    from intentctl.client import phrasing
    from intentctl.language.controlled.questions import is_unread

    text, offered = phrasing.read_text(file), _menu(call, recipes, cluster=cluster)
    intent = phrasing.intent_of(text, offered, name, service_account, call.namespace)
    unread = list(filter(is_unread, intent["spec"].get("openQuestions", ())))
    warn([f"{question['id']}: {question['question']}" for question in unread])
    if strict and unread:
        raise typer.Exit(Status.FAULT)
    if call.json:
        print_json(intent)
    else:
        print_manifests([intent])


@app.command()
@client_command
def render(
    call: Call,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="An Intent in the cluster.")
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("--filename", "-f", metavar="FILE", help="One Intent, or - for stdin."),
    ] = None,
    language: Annotated[
        Language | None,
        typer.Option(case_sensitive=False, help="Default: that of its source.utterance."),
    ] = None,
    recipes: Recipes = None,
    cluster: Cluster = False,
) -> None:
    """Print an Intent as a controlled intent, which `compile` reads back."""
    from intentctl.cli.screen import print_json
    from intentctl.client import files, phrasing
    from intentctl.language import controlled

    if name and not file:
        intent = call.run(lambda session: session.intent(name))
    elif file and not name:
        intent, *others = files.read_intents([file])
        if others:
            raise ClientError(f"{file} holds {len(others) + 1} Intents; render one at a time")
        intent = phrasing.admitted(intent, file)
    else:
        raise ClientError("give either an Intent's NAME or -f FILE")
    spec = intent["spec"]
    if not spec.get("goals"):
        raise ClientError("this Intent has no goals yet, so there is nothing to render")
    said = spec.get("source", {}).get("utterance", "")
    chosen = language.value if language else controlled.language_of(said)
    lines = controlled.render(spec, _menu(call, recipes, cluster=cluster or bool(name)), chosen)
    if call.json:
        print_json({"language": chosen, "lines": lines})
    else:
        typer.echo("\n".join(lines).encode())
