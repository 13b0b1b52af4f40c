"""Reads the outcomes that the caller's namespace offers, and whether they can be used."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import account
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Need
from intentctl.compiler.offers import Offer
from intentctl.language.menu import UNPROVIDED, Menu, Outcome, menu
from intentctl.runtime.catalogue import Catalogue, offer_of
from intentctl.runtime.rights import Rights
from intentctl.runtime.sources import recipes_in

CAPABILITIES_UNLISTED = "Capabilities: no right to list"


class Usability(NamedTuple):
    usable: bool | None
    """None if the caller cannot find out. Rights on objects are left to a plan."""
    why: str = ""


async def read_menu(session: Session, unchecked: list[str]) -> Menu:
    """Adds to `unchecked` what the caller may not list."""
    offers: dict[str, list[Offer]] = {}

    async def read(home: str | None) -> list[Json]:
        try:
            if home:
                return await recipes_in(session.connection, home)
            await (catalogue := Catalogue(session.connection)).read()
            offers.update(catalogue.offers)
        except ApiError as error:
            if error.status != 403:
                raise
            unchecked.append(
                f"Recipes in {home}: no right to list" if home else CAPABILITIES_UNLISTED
            )
            for offer in () if home else await _granted_by_name(session):
                offers.setdefault(offer.spec.provides, []).append(offer)
        return []

    listed = await together(map(read, dict.fromkeys((session.namespace, session.system, None))))
    return menu(session.namespace, (r for recipes in listed for r in recipes), offers)


async def _granted_by_name(session: Session) -> list[Offer]:
    """The Capabilities that the caller's own RBAC rules name, and let them read."""

    async def read(name: str) -> Json | None:
        try:
            return await session.connection.find(f"{names.path('capabilities')}/{quote(name, '')}")
        except ApiError as error:
            if error.status != 403:
                raise
            return None

    named = {
        name
        for rule in await Rights(session.connection).prefetch(session.namespace)
        if "capabilities" in rule.get("resources", ()) and {"get", "*"} & set(rule["verbs"])
        for name in rule.get("resourceNames", ())
        if name
    }
    found = map(offer_of, filter(None, await together(map(read, sorted(named)))))
    return [offer for offer in found if isinstance(offer, Offer)]


async def usability(
    session: Session, offered: Menu, outcomes: Iterable[Outcome], user: str | None, whole: bool
) -> list[Usability]:
    """For Intents of the service account `user`. `whole`: nothing was left unlisted."""
    outcomes = list(outcomes)
    if user and not await session.may("use", "serviceaccounts", user, group=""):
        return [Usability(False, f"you may not use service account {user}")] * len(outcomes)
    if user and await account.exists(session, user) is False:
        return [Usability(False, f"service account {user} does not exist")] * len(outcomes)
    needed = {need for outcome in outcomes for need in outcome.needs}
    providers = {
        need: [offer.name for offer in offered.offers.get(need, ()) if offer.spec.verify]
        for need in sorted(needed)
    }
    denied = await _denied(session, user, providers) if user and needed else None

    def of(outcome: Outcome) -> Usability:
        if not whole and outcome.fault.endswith(UNPROVIDED):
            return Usability(None, f"{outcome.fault}, of what you may list")
        if outcome.fault or not outcome.needs:
            return Usability(not outcome.fault, outcome.fault)
        if denied is None:
            why = f"you may not review the rights of {user}" if user else "name a service account"
            return Usability(None, f"its service account needs `use` on a Capability; {why}")
        for need in sorted(outcome.needs):
            if denied.issuperset(providers[need]):
                which = " or ".join(providers[need])
                why = f"service account {user} lacks `use` on Capability {which}"
                return Usability(False if whole else None, why)
        return Usability(True)

    return [of(outcome) for outcome in outcomes]


async def _denied(
    session: Session, user: str, providers: Mapping[str, Sequence[str]]
) -> set[str] | None:
    """The Capabilities that the account may not use. None if the caller cannot find out."""
    acting = await account.impersonate(session, user)
    home = session.namespace
    rights = Rights(acting) if acting else account.Reviewed(session.connection, home, user)
    needs = [
        Need("use", names.GROUP, "capabilities", home, name)
        for listed in providers.values()
        for name in listed
    ]
    try:
        return {need.name for need in await rights.missing(needs)}
    except ApiError as error:
        if error.status != 403:
            raise
        return None
