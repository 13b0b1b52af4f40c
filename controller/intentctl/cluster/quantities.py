"""Quantities, which the API server rewrites: it stores `0.5` as `500m`."""

from kubernetes.utils.quantity import parse_quantity


def same_quantity(one: object, other: object) -> bool:
    try:
        return bool(parse_quantity(str(one)) == parse_quantity(str(other)))
    except (ValueError, ArithmeticError):
        return False
