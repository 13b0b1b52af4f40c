"""`intentctl wrap`: plain manifests to an Intent."""

from enum import StrEnum
from typing import Annotated

import typer

from intentctl.cli.options import Call, Files, Recursive


class Lifecycle(StrEnum):
    CONTINUOUS = "Continuous"
    ONCE = "Once"


def wrap(
    call: Call,
    files: Files,
    name: Annotated[str, typer.Option("--name", help="The Intent's name.")],
    service_account: Annotated[str, typer.Option(help="Whose rights its steps use.")],
    recursive: Recursive = False,
    utterance: Annotated[str | None, typer.Option(help="Why, in words for approvers.")] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Succeed only once the objects are ready.")
    ] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete objects that a later revision drops.")
    ] = False,
    take_ownership: Annotated[
        bool, typer.Option("--take-ownership", help="Overwrite fields that others manage.")
    ] = False,
    lifecycle: Annotated[
        Lifecycle | None, typer.Option(help="Continuous, the default, repairs drift.")
    ] = None,
) -> None:
    """Print an Intent that applies plain manifests. Needs no cluster.

    Manifests that are too large for one Intent go into compressed ConfigMaps, printed before it.
    """
    from intentctl.cli.screen import print_json, print_manifests
    from intentctl.client import wrapping
    from intentctl.client.files import read

    wrapped = wrapping.wrap(
        read(files, recursive=recursive),
        name,
        service_account,
        namespace=call.namespace,
        utterance=utterance,
        wait=wait,
        prune=prune,
        take_ownership=take_ownership,
        lifecycle=lifecycle.value if lifecycle else None,
    )
    if call.json and not wrapped.parts:
        print_json(wrapped.intent)
    else:
        print_manifests([*wrapped.parts, wrapped.intent], as_json=call.json)
