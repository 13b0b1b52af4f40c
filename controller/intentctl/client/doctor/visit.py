"""What the checks say, and the reads that they share."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.runtime.rights import started

Status = Literal["ok", "note", "fault", "unchecked"]
Lease = Literal["renewed", "released", "stale"]

_LONGEST_WAIT = 15


class Said(NamedTuple):
    status: Status
    message: str
    fix: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    check: str
    status: Status
    message: str
    fix: str = ""


def name_of(item: Json) -> str:
    return str(item["metadata"]["name"])


def is_shards(name: str) -> bool:
    """Whether a Lease or a Deployment is named as a shard's would be."""
    return f"{name}-".startswith(f"{names.LEASE}-")


class Visit:
    def __init__(self, session: Session) -> None:
        self.session, self.connection, self.system = session, session.connection, session.system
        self.reinstall = (
            f"install the chart again: helm upgrade --install RELEASE CHART -n {self.system}"
            " --reuse-values (with Helm 4, add --force-conflicts)"
        )

    @cached_property
    def deployments(self) -> asyncio.Task[list[Json]]:
        async def read() -> list[Json]:
            listed = await self.connection.items(
                f"/apis/apps/v1/namespaces/{self.system}/deployments"
            )
            return [
                deployment
                for deployment in listed
                if deployment["spec"]["template"]["spec"].get("serviceAccountName") == "intentctl"
                if is_shards(name_of(deployment))
            ]

        return started(read())

    async def confined(self) -> list[str]:
        """The only namespaces that the controller serves; none for all."""
        return [
            name.strip()
            for deployment in await self.deployments
            if name_of(deployment) == names.LEASE
            for container in deployment["spec"]["template"]["spec"]["containers"]
            for variable in container.get("env", ())
            if variable["name"] == "INTENTCTL_NAMESPACES"
            for name in variable.get("value", "").split(",")
            if name.strip()
        ]

    @cached_property
    def leases(self) -> asyncio.Task[dict[str, tuple[Lease, str]]]:
        """Each with its holder. No clocks are compared: a renewal has to be seen to happen."""

        async def read() -> dict[str, Json]:
            path = f"/apis/coordination.k8s.io/v1/namespaces/{self.system}/leases"
            listed = await self.connection.items(path)
            return {name_of(item): item["spec"] for item in listed if is_shards(name_of(item))}

        async def follow() -> dict[str, tuple[Lease, str]]:
            first = now = await read()
            began = time.monotonic()

            def state(name: str) -> Lease:
                if not now[name].get("holderIdentity"):
                    return "released"
                same = now[name].get("renewTime") == first.get(name, {}).get("renewTime")
                return "stale" if same else "renewed"

            def patience(name: str) -> float:
                return float(min(now[name].get("leaseDurationSeconds", 0), _LONGEST_WAIT))

            while any(state(n) == "stale" and time.monotonic() < began + patience(n) for n in now):
                await asyncio.sleep(0.25)
                now = await read()
            return {name: (state(name), now[name].get("holderIdentity", "")) for name in now}

        return started(follow())

    async def leads(self, lease: str) -> bool | None:
        """None if the caller may not know."""
        try:
            return (await self.leases).get(lease, ("",))[0] == "renewed"
        except ApiError:
            return None


Check = Callable[[Visit], AsyncIterator[Said]]
