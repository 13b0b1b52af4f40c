"""Turns a model into the structural schema that a CRD needs."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from intentctl.api.base import Json, Model, Resource

PRESERVE = "x-kubernetes-preserve-unknown-fields"
RULES = "x-kubernetes-validations"
_COPIED = (
    *("type", "enum", "pattern", "minLength", "maxLength", "minimum", "maximum"),
    *("minItems", "maxItems", "maxProperties", "required", RULES),
)
# pydantic checks the keys of a map; a CRD cannot.
_DROPPED = ("title", "propertyNames")


class _Generator(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        found = super().model_schema(schema)
        if rules := schema["cls"].rules:
            found[RULES] = [{"rule": rule, "message": message} for rule, message in rules]
        return found

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """An optional field is absent, never null."""
        return self.generate_inner(schema["schema"])

    def get_default_value(self, schema: core_schema.WithDefaultSchema) -> Any:
        factory: Any = schema.get("default_factory")
        if isinstance(factory, type) and issubclass(factory, Model):
            return factory().dump()
        return super().get_default_value(schema)


def structural(resource: type[Resource]) -> Json:
    """The openAPIV3Schema of a kind."""
    source = resource.model_json_schema(by_alias=True, schema_generator=_Generator)
    definitions = source.pop("$defs")
    root = _convert(source, definitions, by_users=resource.written_by_users)
    parts = root["properties"]
    parts["metadata"] = {"type": "object"}
    root["required"] = [n for n in root["required"] if n not in ("apiVersion", "kind", "metadata")]
    for name in ("status",) if resource.written_by_users else ("spec", "status"):
        if name in parts:
            # With one writer, tracking who owns each field would only slow the write down.
            part = _convert(source["properties"][name], definitions, by_users=False)
            parts[name] = part | {"x-kubernetes-map-type": "atomic"}
    if resource.status_subresource:
        _drop_rules(parts["status"])
    return root


def _convert(source: Json, definitions: Json, *, by_users: bool) -> Json:
    """Inlines references and rewrites what Kubernetes spells differently."""
    rest = dict(source)
    if reference := rest.pop("$ref", None):
        rest = definitions[reference.rpartition("/")[2]] | rest
    node: Json = {}
    if description := rest.pop("description", None):
        node["description"] = " ".join(description.split())
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    node |= {key: rest.pop(key) for key in _COPIED if key in rest}
    if (default := rest.pop("default", None)) is not None:
        node["default"] = default
    if items := rest.pop("items", None):
        node["items"] = _convert(items, definitions, by_users=by_users)

    values = rest.pop("additionalProperties", None)
    if patterned := rest.pop("patternProperties", None):
        (values,) = patterned.values()
    if isinstance(values, dict):
        node["additionalProperties"] = _convert(values, definitions, by_users=by_users)
    elif values is True or (values is False and by_users):
        node[PRESERVE] = True
    if properties := rest.pop("properties", None):
        node["properties"] = {
            name: _convert(part, definitions, by_users=by_users)
            for name, part in properties.items()
        }
    if "type" not in node:
        node[PRESERVE] = True  # any value
    if unknown := rest.keys() - _DROPPED:
        raise ValueError(f"no structural form is known for {sorted(unknown)} in {source}")
    return node


def _drop_rules(node: Json) -> None:
    """A status repeats parts of the spec, which were checked there."""
    node.pop(RULES, None)
    for part in (*node.get("properties", {}).values(), node.get("items")):
        if part:
            _drop_rules(part)
