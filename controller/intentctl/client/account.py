"""Finds out, as far as the caller may, what an Intent's service account is allowed to do."""

import asyncio

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError, Connection
from intentctl.runtime.rights import Rights, started

_API = "/apis/authorization.k8s.io/v1"


class Reviewed(Rights):
    """Another's rights, asked through SubjectAccessReviews."""

    def __init__(self, connection: Connection, namespace: str, account: str) -> None:
        super().__init__(connection)
        accounts = "system:serviceaccounts"
        groups = [accounts, f"{accounts}:{namespace}", "system:authenticated"]
        self._subject = {"user": names.account_user(namespace, account), "groups": groups}

    def prefetch(self, namespace: str) -> asyncio.Task[list[Json]]:
        return started(asyncio.sleep(0, []))  # only one's own rules can be listed

    async def review(self, attributes: Json) -> bool:
        body = {"spec": self._subject | {"resourceAttributes": attributes}}
        try:
            answer = await self._connection.call("POST", f"{_API}/subjectaccessreviews", body)
        except ApiError as error:
            if error.status != 403 or not (namespace := attributes["namespace"]):
                raise
            path = f"{_API}/namespaces/{namespace}/localsubjectaccessreviews"
            answer = await self._connection.call("POST", path, body)
        return bool(answer["status"]["allowed"])


async def impersonate(session: Session, account: str) -> Connection | None:
    # Asked first, because under --as the credentials may allow more than the caller is allowed.
    if not await session.may("impersonate", "serviceaccounts", account, group=""):
        return None
    connection = session.connection.acting_as(names.account_user(session.namespace, account))
    try:
        await Session(connection, session.namespace).caller()
    except ApiError as error:
        if error.status != 403:
            raise
        return None
    return connection


async def exists(session: Session, account: str) -> bool | None:
    """None if the caller may not know."""
    if not await session.may("get", "serviceaccounts", account, group=""):
        return None
    path = f"/api/v1/namespaces/{session.namespace}/serviceaccounts/{account}"
    return bool(await session.connection.find(path))
