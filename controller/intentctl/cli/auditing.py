"""Commands for those who read and check history."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.options import Call, Name
from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.client.session import Session
    from intentctl.governance.history import History

_SEALING_SECONDS = 30

AnyName = Annotated[
    str | None, typer.Argument(metavar="NAME", help="The Intent's name. Optional with -f.")
]
Uid = Annotated[
    str | None, typer.Option(metavar="PREFIX", help="Which of the Intents that had this name.")
]
Archived = Annotated[
    str | None, typer.Option(metavar="DIR|URL", help="An archive that has the pruned Records.")
]
Offline = Annotated[
    str | None,
    typer.Option(
        "--filename", "-f", metavar="PATH", help="Read this export or archive, and no cluster."
    ),
]


def _find(call: Call, name: str | None, archive: str | None, file: str | None) -> list["History"]:
    """For a command that reads evidence with no signature checked."""
    from intentctl.client import bulk

    found = _gather(call, name, archive, file)
    for one in found if file or archive else ():
        bulk.check_evidence(one)
    return found


def _gather(call: Call, name: str | None, archive: str | None, file: str | None) -> list["History"]:
    from intentctl.client import histories
    from intentctl.client.archive import Archive
    from intentctl.governance.history import merged

    async def online(session: "Session") -> tuple[str, list["History"]]:
        return session.namespace, await histories.in_cluster(session, name or "")

    namespace = call.namespace
    if file is not None:
        found, where = histories.in_file(file, namespace, name), file
    elif name:
        namespace, found = call.run(online)
        where = f"namespace {namespace}" + ("" if archive else "; if it was pruned, add --archive")
    else:
        raise typer.BadParameter("name an Intent, or an export with -f")
    if archive is not None:
        wanted = {(h.namespace, h.intent) for h in found} if file else {(namespace, name)}
        copies = Archive(archive)
        found = merged([*found, *(h for key in wanted for h in copies.read(*key))])
    if not found:
        raise ClientError(f"there is no history{f' of Intent {name}' if name else ''} in {where}")
    return found


def _one(found: list["History"], uid: str | None, *, quiet: bool = False) -> "History":
    """The latest Intent of a name, unless `uid` chooses another."""
    from intentctl.api.base import timestamp
    from intentctl.cli.screen import Screen
    from intentctl.client import histories

    *others, chosen = histories.with_uid(found, uid)
    if len(known := sorted({f"{h.namespace}/{h.intent}" for h in (*others, chosen)})) > 1:
        raise ClientError(f"choose an Intent with NAME and -n, among: {', '.join(known[:20])}")
    for other in () if quiet else others:
        with_it = f"until {timestamp(other.latest)}; add --uid {other.intent_uid[:8]} for that one"
        Screen(stderr=True).say(("note: ", "yellow"), f"another Intent had this name {with_it}")
    return chosen


def _warn_of_flaws(history: "History") -> None:
    from intentctl.cli.screen import Screen
    from intentctl.governance.verification import flaws

    for fault in flaws(history)[:5]:
        Screen(stderr=True).say(("warning: ", "yellow"), str(fault))


def history(
    call: Call,
    name: AnyName = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every run and every entry, with its evidence.")
    ] = False,
    uid: Uid = None,
    archive: Archived = None,
    file: Offline = None,
) -> None:
    """Show an Intent's runs: who, why, votes and changes. Also once it is deleted."""
    from intentctl.cli.screen import print_json
    from intentctl.cli.views import history as view
    from intentctl.client.reading import readable
    from intentctl.governance import attestation
    from intentctl.governance.verification import flaws

    found = _find(call, name, archive, file)
    chosen = _one(found, uid)
    with readable(chosen):
        if not call.json:
            view.show(call.screen(), chosen, flaws(chosen), everything=everything)
            return
        entries = list(chosen.entries.values())
        print_json(
            chosen.subject._asdict()
            | {"otherUids": [other.intent_uid for other in found if other is not chosen]}
            | {"faults": [str(fault) for fault in flaws(chosen)]}
            | {"runs": [attestation.summary(run) for run in attestation.runs(entries)]}
            | ({"entries": entries} if everything else {})
        )


def verify(
    call: Call,
    name: AnyName = None,
    key_file: Annotated[
        str | None,
        typer.Option("--keys", metavar="FILE", help="The public keys to trust. Needed with -f."),
    ] = None,
    uid: Uid = None,
    archive: Archived = None,
    file: Offline = None,
) -> None:
    """Check that a history is whole and signed. Exit 1 if it is not."""
    from intentctl.cli.screen import print_json
    from intentctl.cli.views import history as view
    from intentctl.client import histories, keys
    from intentctl.client.reading import readable
    from intentctl.governance.proofs import faults
    from intentctl.governance.verification import ending

    if file is not None and key_file is None:
        how = "add --keys FILE, with what `intentctl keys` printed on the cluster"
        raise ClientError(f"a history cannot vouch for itself; {how}")
    found = histories.with_uid(_gather(call, name, archive, file), uid)
    if key_file is None:  # after the history, so that a rotation meanwhile is no alarm
        trusted = call.run(lambda session: keys.published(session, session.system))
    else:
        trusted = keys.from_file(key_file)
    verdicts = []
    for one in found:
        with readable(one):
            wrong = faults(one, trusted)
            end = None if wrong else ending(one)
        verdicts.append(
            one.subject._asdict()
            | {"verified": not wrong, "entries": len(one.lines), "end": end}
            | {"faults": [fault._asdict() for fault in wrong]}
        )
        if not call.json:
            view.verdict(call.screen(), one, wrong, end)
    if call.json:
        print_json(verdicts)
    raise typer.Exit(not all(verdict["verified"] for verdict in verdicts))


def export(call: Call, name: Name, uid: Uid = None, archive: Archived = None) -> None:
    """Print a history as JSON, for `verify -f` to check offline."""
    from intentctl.cli.screen import print_json
    from intentctl.client import histories
    from intentctl.governance.history import Export

    found = histories.with_uid(_find(call, name, archive, None), uid)
    print_json(Export(histories=found))
    for one in found:
        _warn_of_flaws(one)


def attest(
    call: Call,
    name: AnyName = None,
    run: Annotated[
        int | None, typer.Option(metavar="N", help="The run. The default is the last that ended.")
    ] = None,
    uid: Uid = None,
    archive: Archived = None,
    file: Offline = None,
) -> None:
    """Print a run's certificate: an in-toto Statement in a DSSE envelope."""
    from intentctl.cli.screen import print_json
    from intentctl.client import reading

    deadline, again = time.monotonic() + _SEALING_SECONDS, False
    while True:
        chosen = _one(_find(call, name, archive, file), uid, quiet=again)
        with reading.readable(chosen):
            if envelope := reading.certificate(chosen, run):
                return print_json(envelope)
        if file is not None:
            raise ClientError(f"the run was not sealed yet when {file} was made; make it again")
        if time.monotonic() > deadline:
            raise ClientError(
                "the run has ended, but is not sealed yet; is the controller running?"
            )
        uid, again = chosen.intent_uid, True
        time.sleep(0.25)


def diff(
    call: Call,
    name: AnyName = None,
    first: Annotated[
        int | None,
        typer.Option("--from", metavar="N", help="The revision of run N. Default: the one before."),
    ] = None,
    last: Annotated[
        int | None,
        typer.Option("--to", metavar="M", help="The revision of run M. Default: the latest."),
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("--filename", "-f", metavar="PATH", help="Compare with this manifest."),
    ] = None,
    uid: Uid = None,
    archive: Archived = None,
) -> None:
    """Show what changed between two revisions of an Intent, who changed it, and why."""
    from dataclasses import replace

    from intentctl.cli.screen import print_json
    from intentctl.cli.views import history as view
    from intentctl.client import reading
    from intentctl.client.files import read_intents

    spec = None
    if file is not None:
        if last is not None:
            raise typer.BadParameter("give --to or -f, not both")
        listed = [m for m in read_intents([file]) if name in (None, m["metadata"]["name"])]
        if len(listed) != 1:
            named = f" named {name}" if name else ""
            raise ClientError(f"diff takes one Intent, and {file} has {len(listed)}{named}")
        meta, spec = listed[0]["metadata"], listed[0]["spec"]
        name, call = meta["name"], replace(call, namespace=call.namespace or meta.get("namespace"))
    chosen = _one(_find(call, name, archive, None), uid)
    _warn_of_flaws(chosen)
    with reading.readable(chosen):
        compared = reading.compare(chosen, first, last, spec)
    if call.json:
        print_json(compared)
    else:
        view.comparison(call.screen(), compared)
