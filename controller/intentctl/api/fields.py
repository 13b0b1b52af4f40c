"""Generates the admission policy that refuses unknown fields.

The API server drops an unknown field silently unless the client asks it to be strict, and a
misspelt `nonGoals` would take its guards with it. So the CRDs keep such fields, and this policy
refuses them.
"""

from collections.abc import Sequence

from intentctl.api.base import Json, Resource
from intentctl.api.names import GROUP, VERSION
from intentctl.api.schema import PRESERVE, structural

POLICY = "intentctl-fields"
_OBJECT = "dyn(object)"
_BY_A_USER = f"request.kind.kind != 'TaskGraph' || has({_OBJECT}.spec.proposal)"


def policy(resources: Sequence[type[Resource]]) -> list[Json]:
    """The ValidatingAdmissionPolicy and its binding."""
    rule = {
        "apiGroups": [GROUP],
        "apiVersions": [VERSION],
        "operations": ["CREATE", "UPDATE"],
        "resources": [resource.plural for resource in resources],
    }
    edited = (
        "oldObject == null || object.exists(key, key != 'metadata'"
        " && (!(key in oldObject) || object[key] != oldObject[key]))"
    )
    schemas = {resource.__name__: structural(resource) for resource in resources}
    faulty = (
        f"request.kind.kind == '{kind}' && !{_clean(_OBJECT, schema)}"
        for kind, schema in schemas.items()
    )
    spec = {
        "failurePolicy": "Fail",
        "matchConstraints": {"resourceRules": [rule]},
        # The check is a condition, as the server words every message of a policy that matches.
        "matchConditions": [
            {"name": "more-than-metadata", "expression": edited},
            {"name": "not-the-controllers-graph", "expression": _BY_A_USER},
            {"name": "has-an-unknown-field", "expression": " ||\n".join(faulty)},
        ],
        "validations": [
            {
                "expression": f"request.kind.kind != '{kind}'",
                "messageExpression": _fault(_OBJECT, schema, ""),
                "message": f"this {kind} has an unknown field",
            }
            for kind, schema in schemas.items()
        ],
    }
    binding = {"policyName": POLICY, "validationActions": ["Deny"]}
    head = {"apiVersion": "admissionregistration.k8s.io/v1"}
    return [
        head | {"kind": kind, "metadata": {"name": POLICY}, "spec": body}
        for kind, body in (
            ("ValidatingAdmissionPolicy", spec),
            ("ValidatingAdmissionPolicyBinding", binding),
        )
    ]


def _checked(node: Json) -> bool:
    """Whether a schema keeps unknown fields though it has a model, or is a list of such."""
    return _checked(node["items"]) if "items" in node else PRESERVE in node and "properties" in node


def _parts(node: Json) -> Json:
    return {name: part for name, part in node["properties"].items() if _checked(part)}


def _clean(value: str, node: Json) -> str:
    """CEL: whether `value` has only known fields, at any depth. It visits each field once."""
    if "items" in node:
        return f"{value}.all(item, {_clean('item', node['items'])})"
    parts = _parts(node)
    plain = [name for name in node["properties"] if name not in parts]
    deeper = (f" || key == '{n}' && {_clean(f'{value}.{n}', part)}" for n, part in parts.items())
    return f"{value}.all(key, key in {plain}{''.join(deeper)})"


def _fault(value: str, node: Json, path: str) -> str:
    """CEL: the message for the first unknown field in `value`, which `path` spells out."""
    if "items" in node:
        index = f"index{path.count('string(')}"
        first = f"{value}.map(item, {_clean('item', node['items'])}).indexOf(false)"
        inner = _fault(f"{value}[{index}]", node["items"], f"{path[:-1]}[' + string({index}) + '].")
        return f"[{first}].map({index}, {inner})[0]"
    fields = list(node["properties"])
    # A long loop is slow on the server; with so many fields, the plain message will do.
    field = f"(size({value}) > 1000 ? dyn({{}}) : {value}).filter(key, !(key in {fields}))[0]"
    deeper = (
        f"has({value}.{name}) && !{_clean(f'{value}.{name}', part)}"
        f" ? ({_fault(f'{value}.{name}', part, f'{path}{name}.')}) :\n"
        for name, part in _parts(node).items()
    )
    here = f"'unknown field {path}' + {field} + '; the fields here are {', '.join(fields)}'"
    return "".join(deeper) + here
