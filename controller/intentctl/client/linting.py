"""Checks files with the models and the compiler, and no cluster."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from os.path import isdir
from typing import Any, Literal

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import compiling, conformance, dialect, files, given
from intentctl.client.compiling import Flaw
from intentctl.client.errors import ClientError
from intentctl.client.lines import Lines, Path, spelt
from intentctl.compiler import manifests
from intentctl.compiler.graph import unknown
from intentctl.engine.sources import Sources

_MOST_FAULTS = 100
"""Of one object."""


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    file: str
    line: int
    severity: Literal["error", "warning"]
    object: str
    """Its kind and name; empty if the file could not be parsed."""
    message: str


@dataclass(slots=True)
class Report:
    findings: list[Finding] = field(default_factory=list)
    checked: int = 0
    ignored: int = 0
    """Documents that are not ours."""


@dataclass(slots=True)
class _Object:
    file: str
    lines: Lines
    start: int
    within: Path
    manifest: Json

    def meta(self, key: str) -> str:
        meta = self.manifest.get("metadata")
        return str(meta.get(key) or "") if isinstance(meta, dict) else ""

    def finding(self, flaw: Flaw) -> Finding:
        line = self.lines.of(self.start, (*self.within, *flaw.path))
        title = f"{self.manifest.get('kind', '')} {self.meta('name')}".strip()
        return Finding(self.file, line, "error" if flaw.certain else "warning", title, flaw.message)


def lint(
    paths: Sequence[str], *, recursive: bool, namespace: str | None, system: str, shipped: str
) -> Report:
    """`shipped` is the folder of the chart's Recipes."""
    report = Report()
    objects = list(_read(paths, recursive, report))
    if not (objects or report.findings):
        hint = "; add -R to read subdirectories" * (not recursive and any(map(isdir, paths)))
        raise ClientError(f"no objects of {names.GROUP} in {', '.join(paths)}{hint}")
    sound: list[_Object] = []
    seen: dict[tuple[str, str, str], _Object] = {}
    for one in objects:
        generated = not one.meta("name")
        flaws = list(_admit(one))
        if not any(flaw.certain for flaw in flaws):
            sound.append(one)
            key = one.manifest["kind"], one.meta("namespace"), one.meta("name")
            if (first := seen.setdefault(key, one)) is not one and not generated:
                twice = f"it is also in {first.file}:{first.start}"
                flaws.append(Flaw(("metadata", "name"), twice, certain=False))
        report.findings += map(one.finding, flaws)
    library = _Library(sound, namespace, system, [d.manifest for d in files.read([shipped])])
    for one in sound:
        report.findings += map(one.finding, library.compile(one))
    report.checked, report.findings = len(objects), sorted(set(report.findings))
    return report


def _read(paths: Sequence[str], recursive: bool, report: Report) -> Iterator[_Object]:
    """Unlike `files.read`, it goes on past a bad file, and asks nothing of others' documents."""
    for file in dict.fromkeys(file for path in paths for file in files.files_at(path, recursive)):
        data, source = given.content(file, dialect.MAX_INPUT), given.name_of(file)
        try:
            documents = dialect.load(text := given.decoded(data, ""), "")
        except ClientError as error:
            place, _, fault = str(error).partition(": ")
            report.findings.append(Finding(source, int(place[1:]), "error", "", fault))
        else:
            lines = Lines(text)
            for place, document in documents:
                for within, value in _items(document, ()):
                    if _ours(value):
                        yield _Object(source, lines, int(place[1:]), within, value)
                    else:
                        report.ignored += 1


def _items(value: Any, within: Path) -> Iterator[tuple[Path, Any]]:
    if manifests.flatten([value]) == [value]:
        yield within, value
        return
    for index, item in enumerate(value["items"] or ()):
        yield from _items(item, (*within, "items", index))


def _ours(value: Any) -> bool:
    """Also what was meant to be, so that a misspelt apiVersion does not pass unchecked."""
    if not isinstance(value, dict):
        return False
    lower = {key.lower(): str(item).lower() for key, item in value.items() if isinstance(item, str)}
    version, kinds = lower.get("apiversion", ""), map(str.lower, conformance.KINDS)
    return version.startswith("intentctl") or (
        "/" not in version and lower.get("kind", "") in kinds
    )


def _admit(one: _Object) -> Iterator[Flaw]:
    """Leaves the manifest as the server would store it."""
    manifest = one.manifest
    if manifest.get("apiVersion") != names.API_VERSION:
        yield Flaw(("apiVersion",), f"apiVersion must be {names.API_VERSION}")
    elif not (kind := conformance.KINDS.get(str(manifest.get("kind")))):
        yield Flaw(("kind",), unknown(str(manifest.get("kind", "")), conformance.KINDS, "kind"))
    elif not isinstance(manifest.get("metadata"), dict):
        yield Flaw(("metadata",), "metadata must be a map, with a name")
    else:
        manifest = conformance.stored(kind, manifests.content(manifest))
        if one.meta("generateName") and not one.meta("name"):
            manifest["metadata"]["name"] = one.meta("generateName")[:58] + "xxxxx"
        one.manifest = manifest
        for path, fault in islice(conformance.faults(kind, manifest), _MOST_FAULTS):
            yield Flaw(path, f"{spelt(path)}: {fault}" if path else fault)
        if not kind.written_by_users:
            yield Flaw(("kind",), "only the controller may write this kind", certain=False)
        try:
            files.checked_size(manifest, "it")
        except ClientError as error:
            yield Flaw((), str(error))


class _Library:
    """The Recipes and Capabilities among the files."""

    def __init__(
        self, objects: list[_Object], namespace: str | None, system: str, shipped: Iterable[Json]
    ) -> None:
        self._namespace, self._system = namespace, system
        self._recipes = [one for one in objects if one.manifest["kind"] == "Recipe"]
        self._shipped = {(system, r["metadata"]["name"]): r["spec"] for r in shipped}
        offers = (one.manifest for one in objects if one.manifest["kind"] == "Capability")
        self._provided = {offer["spec"]["provides"] for offer in offers}

    def _sources(self, home: str, user: _Object) -> Sources:
        """A Recipe that names no namespace may be applied to any."""
        found = dict(self._shipped)
        for one in (*self._recipes, *[user] * (user.manifest["kind"] == "Recipe")):
            if (place := one.meta("namespace") or self._namespace or home) in (home, self._system):
                found[place, one.meta("name")] = one.manifest["spec"]
        return Sources(tuple({"namespace": n, "name": m, "spec": s} for (n, m), s in found.items()))

    def compile(self, one: _Object) -> Iterable[Flaw]:
        name, spec = one.meta("name"), one.manifest["spec"]
        home = one.meta("namespace") or self._namespace or "default"
        match one.manifest["kind"]:
            case "Intent":
                return compiling.intent(name, home, spec, self._sources(home, one), self._provided)
            case "Recipe":
                return compiling.recipe(home, spec, self._sources(home, one), self._provided)
            case "IntentPolicy":
                return compiling.policy(name, spec)
            case "Capability":
                return compiling.capability(one.manifest)
        return ()
