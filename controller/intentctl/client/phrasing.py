"""Makes an Intent of a controlled intent, with the Recipes of files or of a cluster."""

from collections.abc import Iterable, Sequence

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.client import compiling, conformance, files, given
from intentctl.client.errors import ClientError
from intentctl.client.lines import spelt
from intentctl.client.words import clipped
from intentctl.compiler import manifests
from intentctl.engine.sources import Sources
from intentctl.language import controlled
from intentctl.language.controlled import phrases
from intentctl.language.controlled.reading import MAX_TEXT
from intentctl.language.controlled.sentences import MAX_SENTENCE
from intentctl.language.menu import Menu, menu


def read_text(file: str) -> str:
    if "\0" in (text := given.text(file, MAX_TEXT)):
        raise ClientError(f"{given.name_of(file)}: it holds a NUL; save it as plain UTF-8 text")
    return text


def admitted(manifest: Json, what: str) -> Json:
    """The object as the API server would store it."""
    kind = conformance.KINDS[manifest["kind"]]
    stored = conformance.stored(kind, manifests.content(manifest))
    for path, fault in conformance.faults(kind, stored):
        raise ClientError(": ".join(filter(None, (what, spelt(path), fault))))
    return stored


def recipes_in(paths: Sequence[str], namespace: str) -> list[Json]:
    """As if they were applied to the namespace. Other objects in the files are passed over."""
    found = []
    for document in files.read(paths) if paths else ():
        manifest = document.manifest
        if (manifest["apiVersion"], manifest["kind"]) == (names.API_VERSION, "Recipe"):
            spec = admitted(manifest, str(document))["spec"]
            for _, fault in phrases.faults_of(spec):
                raise ClientError(f"{document}: {fault}")
            found.append(
                {"namespace": namespace, "name": manifest["metadata"]["name"], "spec": spec}
            )
    if paths and not found:
        raise ClientError(f"no Recipe in {', '.join(paths)}")
    return found


def extended(base: Menu, recipes: Iterable[Json]) -> Menu:
    named = {(recipe["namespace"], recipe["name"]): recipe for recipe in (*base.recipes, *recipes)}
    return menu(base.namespace, named.values(), base.offers)


def intent_of(text: str, offered: Menu, name: str, account: str, namespace: str | None) -> Json:
    try:
        spec = controlled.parse(text, offered)
    except ProblemError as error:
        raise ClientError(str(error)) from None
    said = clipped("\n".join(text.strip().splitlines()), MAX_SENTENCE)
    spec = {"source": {"utterance": said}, "authorization": {"serviceAccountName": account}} | spec
    meta = {"name": name} | ({"namespace": namespace} if namespace else {})
    intent = {"apiVersion": names.API_VERSION, "kind": "Intent", "metadata": meta, "spec": spec}
    admitted(intent, "")
    files.checked_size(intent, "the Intent")
    sources = Sources(offered.recipes)
    for flaw in compiling.intent(name, offered.namespace, spec, sources, offered.offers):
        if flaw.certain:
            raise ClientError(flaw.message)
    return intent
