"""The options of every client command, and the one place where a failure becomes a message."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from intentctl.api import names
from intentctl.cli.completing import completed
from intentctl.cli.exits import Status, StatusError
from intentctl.client.errors import ClientError
from intentctl.cluster.importing import skip_blocking_client

if TYPE_CHECKING:
    from intentctl.cli.screen import Screen
    from intentctl.client.session import Session

T = TypeVar("T")


class Output(StrEnum):
    TEXT = "text"
    JSON = "json"


Name = Annotated[str, typer.Argument(metavar="NAME", help="The Intent's name.")]
Files = Annotated[
    list[str],
    typer.Option(
        "--filename", "-f", metavar="PATH", help="A file, a directory, or - for stdin. Repeatable."
    ),
]
OutputOption = Annotated[Output, typer.Option("--output", "-o", help="The format.")]
Recursive = Annotated[bool, typer.Option("--recursive", "-R", help="Read subdirectories too.")]
Kubeconfig = Annotated[
    str | None, typer.Option(metavar="FILE", help="The kubeconfig, in place of KUBECONFIG.")
]
Context = Annotated[str | None, typer.Option(metavar="NAME", help="The kubeconfig's context.")]
SystemNamespace = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        envvar="INTENTCTL_SYSTEM_NAMESPACE",
        help="The namespace of the chart's release.",
    ),
]


@dataclass(frozen=True)
class Call:
    """What the caller said about the cluster, themselves and the output."""

    namespace: Annotated[
        str | None, typer.Option("--namespace", "-n", metavar="NAME", help="The namespace.")
    ] = None
    output: OutputOption = Output.TEXT
    kubeconfig: Kubeconfig = None
    context: Context = None
    user: Annotated[
        str | None, typer.Option("--as", metavar="USER", help="A user to impersonate.")
    ] = None
    groups: Annotated[
        list[str] | None,
        typer.Option("--as-group", metavar="GROUP", help="A group to impersonate. Repeatable."),
    ] = None
    system_namespace: SystemNamespace = names.SYSTEM_NAMESPACE

    @property
    def json(self) -> bool:
        return self.output is Output.JSON

    def screen(self) -> "Screen":
        """Where words for people go: beside the JSON, if there is any."""
        from intentctl.cli.screen import Screen

        return Screen(stderr=self.json)

    def run(self, job: Callable[["Session"], Awaitable[T]]) -> T:
        import asyncio

        from intentctl.client.session import open_session

        async def connected() -> T:
            cluster = self.kubeconfig, self.context, self.namespace
            async with open_session(
                *cluster, self.user, self.groups or (), self.system_namespace
            ) as session:
                return await job(session)

        return asyncio.run(connected())


@contextmanager
def explained(*errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        from intentctl.cli.screen import Screen

        Screen(stderr=True).say(("error: ", "bold red"), str(error), hang="  ")
        raise typer.Exit(error.status if isinstance(error, StatusError) else Status.ERROR) from None


def client_command(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the fields of Call as options, and passes it a Call as its first argument."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = dict(inspect.signature(Call).parameters)
    for parameter in own:  # a command may have its own form of an option
        shared.pop(parameter.name, None)
    parameters = [completed(p).replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        skip_blocking_client()
        call = Call(**{name: given.pop(name) for name in shared})
        with explained(ClientError):
            command(call, **given)

    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def warn(warnings: Sequence[str]) -> None:
    from intentctl.cli.screen import Screen

    for warning in warnings:
        Screen(stderr=True).say(("warning: ", "yellow"), warning)
