"""Checks an installation. It reads, reviews access and makes dry runs, and stores nothing."""

import asyncio
import re

from intentctl.client.doctor import chart, contents, controller
from intentctl.client.doctor.visit import Check, Result, Visit
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError

_CHECKS: dict[str, Check] = {
    "server": chart.server,
    "crds": chart.definitions,
    "admission": chart.admission,
    "forgeries": chart.forgeries,
    "identities": chart.identities,
    "default-policy": chart.default_policy,
    "rbac": controller.rights,
    "deployments": controller.deployments,
    "leases": controller.leases,
    "shards": controller.shards,
    "signing-key": controller.signing_key,
    "policies": contents.policies,
    "capabilities": contents.capabilities,
    "recipes": contents.recipes,
    "intents": contents.intents,
}
_LISTED = 10


def _why(error: ApiError) -> str:
    if error.status == 404:
        return "the server does not serve this kind"
    refused = re.search(r'cannot (\w+) resource "(.+?)" in API group ".*?" (.+)', str(error))
    return f"you may not {' '.join(refused.groups())}" if refused else str(error)


async def examine(session: Session) -> list[Result]:
    await session.caller()  # with no cluster, or no login, there is nothing to say
    visit = Visit(session)

    async def run(name: str, check: Check) -> list[Result]:
        found = []
        try:
            async for said in check(visit):
                found.append(Result(name, *said))
        except ApiError as error:
            found.append(Result(name, "unchecked", _why(error)))
        if rest := found[_LISTED:]:
            worst = next((r for r in rest if r.status == "fault"), rest[-1])
            found[_LISTED:] = [Result(name, worst.status, f"and {len(rest)} more")]
        return found

    results = await asyncio.gather(*(run(*entry) for entry in _CHECKS.items()))
    return [result for listed in results for result in listed]
