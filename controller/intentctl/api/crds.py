"""Generates the CRDs, schemas and reference: `python -m intentctl.api.crds CHECKOUT`."""

import json
import sys
from pathlib import Path

import yaml

from intentctl.api import editors, fields, invocation, reference
from intentctl.api.approval import Approval
from intentctl.api.base import Json, Resource
from intentctl.api.capability import Capability
from intentctl.api.graph import TaskGraph
from intentctl.api.intent import Intent
from intentctl.api.names import GROUP, VERSION
from intentctl.api.plan import CapabilityPlan
from intentctl.api.policy import IntentPolicy
from intentctl.api.recipe import Recipe
from intentctl.api.record import Record
from intentctl.api.schema import structural

RESOURCES: tuple[type[Resource], ...] = (
    Intent,
    TaskGraph,
    CapabilityPlan,
    Approval,
    IntentPolicy,
    Record,
    Capability,
    Recipe,
)
_HEADER = "# Generated from controller/intentctl/api by `make crds`. Do not edit.\n"
_AGE = ("Age", "date", ".metadata.creationTimestamp")


def _column(name: str, shown_as: str, path: str) -> Json:
    return {"name": name, "type": shown_as, "jsonPath": path}


def crd(resource: type[Resource]) -> Json:
    kind = resource.__name__
    version: Json = {
        "name": VERSION,
        "served": True,
        "storage": True,
        "additionalPrinterColumns": [
            *(_column(*column) for column in (*resource.columns, _AGE)),
            *(_column(*column) | {"priority": 1} for column in resource.wide_columns),
        ],
        **({"subresources": {"status": {}}} if resource.status_subresource else {}),
        **({"selectableFields": [{"jsonPath": ".status.phase"}]} if resource is Intent else {}),
        "schema": {"openAPIV3Schema": structural(resource)},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{resource.plural}.{GROUP}",
            "annotations": {"helm.sh/resource-policy": "keep"},
        },
        "spec": {
            "group": GROUP,
            "scope": resource.scope,
            "names": {
                "kind": kind,
                "listKind": f"{kind}List",
                "singular": kind.lower(),
                "plural": resource.plural,
                "shortNames": list(resource.short_names),
                # `kubectl get intentctl` must work for people whose rights end at a namespace.
                **({"categories": ["intentctl"]} if resource.scope == "Namespaced" else {}),
            },
            "versions": [version],
        },
    }


def generated() -> dict[str, str]:
    """The text of each generated file, by its path in the checkout."""
    by_users = [resource for resource in RESOURCES if resource.written_by_users]
    manifests = {f"crds/{resource.plural}.yaml": [crd(resource)] for resource in RESOURCES}
    manifests["charts/intent-controller/templates/admission-fields.yaml"] = fields.policy(by_users)
    schemas = {f"schemas/{path}": schema for path, schema in editors.schemas(by_users).items()}
    schemas["docs/operator-protocol.schema.json"] = invocation.schema()
    return {
        **{
            path: _HEADER + yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, width=100)
            for path, documents in manifests.items()
        },
        **{path: json.dumps(schema, indent=2) + "\n" for path, schema in schemas.items()},
        "docs/reference.md": reference.page(RESOURCES),
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


if __name__ == "__main__":
    for relative, text in generated().items():
        target = Path(sys.argv[1], relative)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
