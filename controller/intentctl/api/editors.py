"""Generates the JSON Schemas that editors and kubeconform read."""

from collections.abc import Sequence

from pydantic import create_model

from intentctl.api.base import Json, Model, Resource
from intentctl.api.names import API_VERSION, GROUP, VERSION
from intentctl.api.outcomes import INPUTS
from intentctl.api.schema import structural

_DRAFT = {"$schema": "http://json-schema.org/draft-07/schema#"}
_EXPRESSION = {"type": "string", "pattern": r"\$\{\{"}
_TEXT = {"type": "string"}
_TEXTS = {"type": "object", "additionalProperties": _TEXT}
_OTHER_METADATA = (
    *("uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp"),
    *("deletionGracePeriodSeconds", "finalizers", "ownerReferences", "managedFields", "selfLink"),
)
_METADATA = {
    "type": "object",
    "properties": dict.fromkeys(("name", "generateName", "namespace"), _TEXT)
    | dict.fromkeys(("labels", "annotations"), _TEXTS)
    | {name: {} for name in _OTHER_METADATA},
    "additionalProperties": False,
}


def schemas(resources: Sequence[type[Resource]]) -> dict[str, Json]:
    """A schema for each kind, named as kubeconform expects, and one that chooses by kind."""
    paths = {r.__name__: f"{GROUP}/{r.__name__.lower()}_{VERSION}.json" for r in resources}
    choice = {
        "title": f"Any {GROUP} manifest",
        "if": _has("apiVersion", {"type": "string", "pattern": f"^{GROUP.replace('.', '[.]')}/"}),
        "then": {
            **_has("kind", {"enum": list(paths)}),
            "allOf": [
                {"if": _has("kind", {"const": kind}), "then": {"$ref": path}}
                for kind, path in paths.items()
            ],
        },
    }
    return {paths[r.__name__]: _of_kind(r) for r in resources} | {"all.json": _DRAFT | choice}


def inputs_schema(model: type[Model]) -> Json:
    """The structural schema of an outcome's inputs, which no CRD holds."""
    holder = create_model("Holder", __base__=Resource, spec=(model, ...))
    schema: Json = structural(holder)["properties"]["spec"]
    return schema


def _of_kind(resource: type[Resource]) -> Json:
    used: Json = {}
    root = _strict(structural(resource), used)
    root["properties"] |= {
        "apiVersion": {"enum": [API_VERSION]},
        "kind": {"enum": [resource.__name__]},
        "metadata": _METADATA,
    }
    root["required"] = ["apiVersion", "kind", "metadata", *root["required"]]
    return _DRAFT | {"title": resource.__name__} | root | ({"definitions": used} if used else {})


def _strict(node: Json, definitions: Json, *, templated: bool = False) -> Json:
    """Refuses unknown fields. In `templated` parts, an expression may stand for any value."""
    result = {key: value for key, value in node.items() if not key.startswith("x-kubernetes-")}
    for key in result.keys() & {"items", "additionalProperties"}:
        result[key] = _strict(node[key], definitions, templated=templated)
    if fields := node.get("properties"):
        result["properties"] = {
            name: _strict(part, definitions, templated=templated) for name, part in fields.items()
        }
        result["additionalProperties"] = False
        if {"outcome", "inputs"} <= fields.keys():
            result["properties"]["outcome"]["examples"] = list(INPUTS)
            result["allOf"] = [_inputs_of(outcome, definitions) for outcome in INPUTS]
    if not templated:
        return result
    about = {key: result.pop(key) for key in ("description", "default") if key in result}
    return about | {"if": _EXPRESSION, "else": result}


def _inputs_of(outcome: str, definitions: Json) -> Json:
    if outcome not in definitions:
        definitions[outcome] = _strict(inputs_schema(INPUTS[outcome]), {}, templated=True)["else"]
    return {
        "if": _has("outcome", {"const": outcome}),
        "then": {"properties": {"inputs": {"$ref": f"#/definitions/{outcome}"}}},
    }


def _has(name: str, value: Json) -> Json:
    return {"type": "object", "required": [name], "properties": {name: value}}
