"""Reads the outcomes that the caller's namespace offers."""

from intentctl.api.base import Json
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.language.menu import Menu, menu
from intentctl.runtime.catalogue import Catalogue
from intentctl.runtime.sources import recipes_in


async def read_menu(session: Session, unchecked: list[str]) -> Menu:
    """Adds to `unchecked` what the caller may not list."""
    catalogue = Catalogue(session.connection)

    async def read(home: str | None) -> list[Json]:
        try:
            if home:
                return await recipes_in(session.connection, home)
            await catalogue.read()
        except ApiError as error:
            if error.status != 403:
                raise
            unchecked.append(
                f"{f'Recipes in {home}' if home else 'Capabilities'}: no right to list"
            )
        return []

    listed = await together(map(read, dict.fromkeys((session.namespace, session.system, None))))
    return menu(session.namespace, (r for recipes in listed for r in recipes), catalogue.offers)
