"""`intentctl grant`: prints RBAC, and applies nothing."""

from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.exits import Status
from intentctl.cli.options import Call, Files, client_command, explained, warn
from intentctl.cli.options import Output as Format
from intentctl.client.errors import ClientError
from intentctl.client.naming import checked_name

if TYPE_CHECKING:
    from intentctl.api.base import Json

app = typer.Typer(
    help="Print the RBAC for an agent, an approver or an Intent.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


def _name(text: str) -> str:
    try:
        return checked_name(text, "an object")
    except ClientError as error:
        raise typer.BadParameter(str(error)) from None


Namespace = Annotated[
    str,
    typer.Option("--namespace", "-n", metavar="NAME", parser=_name, help="Where the Intents are."),
]
Output = Annotated[Format, typer.Option("--output", "-o", help="The format; text is YAML.")]


def _print(manifests: list["Json"], output: Format) -> None:
    from intentctl.cli.screen import print_manifests

    print_manifests(manifests, as_json=output is Format.JSON)


@app.command()
def agent(
    name: Annotated[
        str, typer.Argument(metavar="[NAMESPACE/]NAME", help="The agent's own service account.")
    ],
    namespace: Namespace,
    accounts: Annotated[
        list[str],
        typer.Option(
            "--service-account",
            metavar="NAME",
            parser=_name,
            help="One that its Intents may run as. Repeatable.",
        ),
    ],
    output: Output = Format.TEXT,
) -> None:
    """Let an agent write Intents, and change nothing by itself. Needs no cluster."""
    from intentctl.client import roles

    home, _, own = name.rpartition("/")
    subject = roles.account(_name(home or namespace), _name(own))
    with explained(ClientError):
        _print(roles.agent(namespace, subject, accounts), output)


@app.command()
def approver(
    namespace: Namespace,
    users: Annotated[
        list[str] | None, typer.Option("--user", metavar="NAME", help="A person. Repeatable.")
    ] = None,
    groups: Annotated[
        list[str] | None, typer.Option("--group", metavar="NAME", help="A group. Repeatable.")
    ] = None,
    intents: Annotated[
        list[str] | None,
        typer.Option("--intent", metavar="NAME", parser=_name, help="Only this one. Repeatable."),
    ] = None,
    output: Output = Format.TEXT,
) -> None:
    """Let people review changes, and vote on decisions that they own. Needs no cluster."""
    from intentctl.client import roles

    named = [*(("User", user) for user in users or ()), *(("Group", g) for g in groups or ())]
    if not named:
        raise typer.BadParameter("name the approver with --user or --group")
    with explained(ClientError):
        subjects = [roles.person(*who) for who in dict.fromkeys(named)]
        _print([m for s in subjects for m in roles.approver(namespace, s, intents or ())], output)


@app.command()
@client_command
def intent(
    call: Call,
    files: Files,
    watch: Annotated[
        bool, typer.Option(help="Let it list and watch for drift. If not, it polls its objects.")
    ] = True,
    capabilities: Annotated[
        list[str] | None,
        typer.Option("--capability", metavar="NAME", help="Of several, only this one. Repeatable."),
    ] = None,
) -> None:
    """Give an Intent's service account the least that it needs. Exit 5 if that is not known."""
    from functools import partial

    from intentctl.client import privileges
    from intentctl.client.files import read_with_bundles

    manifests, parts = read_with_bundles(files)
    least = partial(
        privileges.least,
        parts=parts,
        watch=watch,
        capabilities=capabilities or (),
    )
    grants = [call.run(partial(least, manifest=manifest)) for manifest in manifests]
    printed = [manifest for grant in grants for manifest in grant.manifests]
    gaps = [f"not covered: {gap}" for grant in grants for gap in grant.gaps]
    _print(printed, call.output)
    warn([*(note for grant in grants for note in grant.notes), *gaps])
    warn(["it needs no rights, so there is nothing to apply"] * (not (printed or gaps)))
    raise typer.Exit(Status.UNKNOWN if gaps else Status.OK)
