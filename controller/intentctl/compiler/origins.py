"""Who gave a result, as the controller knows it, and which results are independent."""

from intentctl.api.base import Json
from intentctl.compiler.offers import Offer


def origin_of(offer: Offer) -> Json:
    """Empty for what is built in, since an author decides what that gives."""
    if offer.built_in:
        return {}
    chat = offer.spec.executor.model
    model = {"model": chat.model, "modelVersion": chat.model_version} if chat else {}
    basis = {"basis": offer.spec.basis} if offer.spec.basis else {}
    return {"capability": offer.name, "version": offer.spec.version} | model | basis


def roots(origin: Json) -> set[str]:
    """Two results that share one of these are not independent."""
    shared = (origin.get("model"), *origin.get("basis", ()))
    return {f"capability {origin.get('capability')}", *(name.casefold() for name in shared if name)}
