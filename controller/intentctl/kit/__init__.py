"""Makes an operator from a typed Python function. It imports only `api`, and needs no cluster."""

from intentctl.kit.function import Call, Cancelled, Failed
from intentctl.kit.group import serve_locally
from intentctl.kit.operator import Operator

__all__ = ["Call", "Cancelled", "Failed", "Operator", "serve_locally"]
