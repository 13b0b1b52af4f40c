"""The two ways out: apprise for people, CloudEvents for machines. Each library is imported only
when a receiver needs it, and no error says more than a status, as it could quote a URL."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import TypeVar

import aiohttp

from intentctl.api import names
from intentctl.runtime.notifying import wording
from intentctl.runtime.notifying.notices import Kind, Notice
from intentctl.runtime.notifying.settings import Receiver, SettingsError

T = TypeVar("T")

_TIMEOUT = aiohttp.ClientTimeout(total=10)
_TONES = {Kind.EXPIRING: "warning", Kind.FAILED: "failure", Kind.SUCCEEDED: "success"}


class UndeliveredError(Exception):
    def __init__(self, why: str, *, passing: bool = True) -> None:
        super().__init__(why)
        self.passing = passing


async def aside(work: Callable[[], T]) -> T:
    """In a thread of its own. One that hangs holds up neither a shared pool nor the exit."""
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)


class People:
    pauses: tuple[float, ...] = (5, 30)
    """Between tries. They are few, as a message that seemed to fail may have arrived."""

    def __init__(self, receiver: Receiver) -> None:
        for name in ("apprise", "urllib3"):  # their warnings quote URLs
            logging.getLogger(name).propagate = False
            logging.getLogger(name).handlers = [logging.NullHandler()]
        import apprise

        # With a timeout of its own, apprise would send from a pool that all receivers share.
        asset = apprise.AppriseAsset(async_mode=False, service_timeout=0, interpret_emojis=False)
        asset.app_id = asset.app_desc = "Intent Controller"
        self._service = apprise.Apprise(asset=asset)
        if not self._service.add(receiver.apprise or ""):
            raise SettingsError(f"receiver {receiver.name}: apprise does not accept its URL")

    async def send(self, notices: list[Notice]) -> None:
        title, body = wording.roundup(notices) if notices[1:] else wording.message(notices[0])
        tone = "info" if notices[1:] else _TONES.get(notices[0].kind, "info")
        if not await aside(lambda: self._service.notify(body, title, tone, body_format="text")):
            raise UndeliveredError("its service did not take the message")

    async def close(self) -> None:
        pass


class Machines:
    pauses: tuple[float, ...] = (0.5, 1, 2, 4, 8, 15, 30, 60, 60, 60, 60)

    def __init__(self, receiver: Receiver) -> None:
        from cloudevents.core.bindings.http import to_structured_event
        from cloudevents.core.v1.event import CloudEvent

        self._event, self._encode = CloudEvent, to_structured_event
        self._url, self._headers = receiver.cloud_events or "", receiver.headers
        self._session: aiohttp.ClientSession | None = None

    async def send(self, notices: list[Notice]) -> None:
        (notice,) = notices
        owner = notice.owner
        attributes = {
            "id": notice.id,
            "type": f"dev.intentctl.{notice.kind}.v1",
            "source": names.path("intents", owner.namespace, owner.name),
            "subject": notice.decision["id"] if notice.decision else f"run/{notice.run}",
            "time": datetime.fromtimestamp(notice.at, UTC),
            "datacontenttype": "application/json",
        }
        data = {"namespace": owner.namespace, "intent": owner.name, "uid": owner.uid}
        said = {"run": notice.run, "summary": notice.summary, "command": notice.command}
        about = {"decision": notice.decision} if notice.decision else {}
        message = self._encode(self._event(attributes, {**data, **said, **about}))
        self._session = self._session or aiohttp.ClientSession(
            timeout=_TIMEOUT,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "intentctl", **self._headers},
        )
        try:
            async with self._session.post(
                self._url, data=message.body, headers=message.headers, allow_redirects=False
            ) as response:
                status = response.status
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UndeliveredError(f"it gave no answer: {type(error).__name__}") from None
        if status >= 300:
            passing = status >= 500 or status in (408, 429)
            raise UndeliveredError(f"it answered {status}", passing=passing)

    async def close(self) -> None:
        if self._session:
            await self._session.close()


Sender = People | Machines


def sender(receiver: Receiver) -> Sender:
    return People(receiver) if receiver.apprise else Machines(receiver)
