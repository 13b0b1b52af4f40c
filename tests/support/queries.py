"""Call the client library as one user."""

import asyncio

from intentctl.client.session import open_session


def ask(who, query, *arguments, **options):
    async def run():
        kubeconfig = str(who.stack.kubeconfig)
        async with open_session(kubeconfig, None, who.namespace, who.user, who.groups) as session:
            return await query(session, *arguments, **options)

    return asyncio.run(run())
