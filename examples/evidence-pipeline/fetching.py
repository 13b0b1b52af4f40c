"""Reads pages from one origin, and from no other."""

from contextlib import suppress
from dataclasses import dataclass

import aiohttp
from yarl import URL

from intentctl.kit import Failed

LARGEST_PAGE = 32 << 10
MOST_REDIRECTS = 5


@dataclass(frozen=True)
class Site:
    origin: URL
    http: aiohttp.ClientSession

    def locate(self, link: str, base: URL | None = None) -> URL | None:
        """Where a link leads, unless that is off the origin."""
        with suppress(ValueError):
            url, ours = (base or self.origin).join(URL(link)), self.origin
            if (url.scheme, url.host, url.port) == (ours.scheme, ours.host, ours.port):
                return ours.with_path("/" + url.raw_path.lstrip("/"), encoded=True)
        return None

    async def fetch(self, path: str) -> tuple[URL, str] | None:
        """A page and its final address. None if it is gone, or has moved off the origin."""
        if not (url := self.locate(path)):
            raise Failed("OFF_ORIGIN", f"{path} is not on {self.origin}")
        try:
            for _ in range(MOST_REDIRECTS + 1):
                async with self.http.get(url, allow_redirects=False) as reply:
                    if reply.status in (404, 410):
                        return None
                    if reply.status not in (301, 302, 303, 307, 308):
                        reply.raise_for_status()
                        return url, await _text(reply)
                    if not (url := self.locate(reply.headers.get("Location", ""), url)):
                        return None
        except (aiohttp.ClientError, TimeoutError) as error:  # an outage is not a removal
            raise Failed("UNAVAILABLE", f"{path}: {error}", retryable=True) from None
        raise Failed("REDIRECTS", f"{path} redirects more than {MOST_REDIRECTS} times")


async def _text(reply: aiohttp.ClientResponse) -> str:
    if reply.content_type != "text/html":
        return ""
    body = b""
    async for chunk in reply.content.iter_any():
        if len(body := body + chunk) > LARGEST_PAGE:
            raise Failed("TOO_LARGE", f"{reply.url.path} has over {LARGEST_PAGE >> 10} KiB")
    return body.decode(errors="replace").replace("\0", "")
