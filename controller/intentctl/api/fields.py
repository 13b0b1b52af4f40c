"""Generates the admission policy that refuses unknown fields.

The API server drops an unknown field silently unless the client asks it to be strict, and a
misspelt `nonGoals` would take its guards with it. So the CRDs keep such fields, and this policy
refuses them.
"""

from collections.abc import Iterator, Sequence

from intentctl.api.base import Json, Resource
from intentctl.api.names import GROUP, VERSION
from intentctl.api.schema import PRESERVE, structural

POLICY = "intentctl-fields"
_EACH = "[]"
_BY_A_USER = "request.kind.kind != 'TaskGraph' || has(dyn(object).spec.proposal)"
Place = tuple[str, ...]
"""Field names from the root of an object; `_EACH` steps into a list."""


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
    spec = {
        "failurePolicy": "Fail",
        "matchConstraints": {"resourceRules": [rule]},
        "matchConditions": [
            {"name": "more-than-metadata", "expression": edited},
            {"name": "not-the-controllers-graph", "expression": _BY_A_USER},
        ],
        "validations": [_validation(resource) for resource in resources],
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


def _validation(resource: type[Resource]) -> Json:
    levels = list(_levels(structural(resource), ()))
    checks = [_known("dyn(object)", place, fields) for place, fields in levels]
    faults = [
        f"!({check}) ? {_fault('dyn(object)', place, fields, '')} :"
        for check, (place, fields) in zip(checks, levels, strict=True)
    ]
    return {
        "expression": f"request.kind.kind != '{resource.__name__}' ||\n" + " &&\n".join(checks),
        "messageExpression": "\n".join([*faults, "''"]),
        "message": f"this {resource.__name__} has an unknown field",
    }


def _levels(node: Json, place: Place) -> Iterator[tuple[Place, list[str]]]:
    """Every place that keeps unknown fields though it has a model, with that model's fields."""
    if "items" in node:
        yield from _levels(node["items"], (*place, _EACH))
    elif PRESERVE in node and "properties" in node:
        yield place, list(node["properties"])
        for name, part in node["properties"].items():
            yield from _levels(part, (*place, name))


def _known(value: str, place: Place, fields: list[str]) -> str:
    """CEL: whether `value` has only these fields at `place`."""
    if not place:
        return f"{value}.all(key, key in {fields})"
    step, rest = place[0], place[1:]
    if step == _EACH:
        item = f"item{len(rest)}"
        return f"{value}.all({item}, {_known(item, rest, fields)})"
    return f"(!has({value}.{step}) || {_known(f'{value}.{step}', rest, fields)})"


def _fault(value: str, place: Place, fields: list[str], path: str) -> str:
    """CEL: the message for an unknown field that is at `place`. `path` spells out `value`."""
    if not place:
        # A long loop is slow on the server; with so many fields, the plain message will do.
        field = f"(size({value}) > 1000 ? dyn({{}}) : {value}).filter(key, !(key in {fields}))[0]"
        return f"'unknown field {path}' + {field} + '; the fields here are {', '.join(fields)}'"
    step, rest = place[0], place[1:]
    if step != _EACH:
        return _fault(f"{value}.{step}", rest, fields, f"{path}{step}.")
    item, index = f"item{len(rest)}", f"index{len(rest)}"
    first = f"{value}.map({item}, {_known(item, rest, fields)}).indexOf(false)"
    inner = _fault(f"{value}[{index}]", rest, fields, f"{path[:-1]}[' + string({index}) + '].")
    return f"[{first}].map({index}, {inner})[0]"
