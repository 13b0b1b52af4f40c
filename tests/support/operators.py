"""A real HTTP operator on loopback that counts its effects, and Capabilities that reach it."""

import json
import threading
from contextlib import suppress

from intentctl.api.names import API_VERSION, GROUP
from tests.support.api import ApiError
from tests.support.manifests import manifest
from tests.support.serving import Handler, Served


def completed(**outputs):
    return {"status": "completed", "outputs": outputs}


def failed(code, retryable=False):
    return {"status": "failed", "error": {"code": code, "message": "no", "retryable": retryable}}


class Operator(Served):
    """`behave(request)` gives a result, or a function that writes the response itself.

    It does not look at invocation ids before acting, so `calls` shows every repetition.
    """

    def __init__(self, behave=lambda _: completed(ok=True), lookups=True):
        self.behave, self.lookups = behave, lookups
        self.calls, self.headers, self.cancelled, self.results = [], [], [], {}
        self.released = threading.Event()
        self.serve(_Handler)
        self.url = f"http://{self.address}/invoke"

    @property
    def ids(self):
        return [call["invocation_id"] for call in self.calls]

    def finish(self, result):
        self.results[self.ids[-1]] = result

    def close(self):
        self.released.set()
        super().close()


class _Handler(Handler):
    def say(self, status, content, kind="application/json", **headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": kind, **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )

    def do_POST(self):
        operator = self.server.owner
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        invocation = request.get("invocation_id")
        operator.results[invocation] = {"status": "running"}
        operator.calls.append(request)
        operator.headers.append(dict(self.headers) | {"path": self.path})
        result = operator.behave(request)
        if callable(result):
            with suppress(ConnectionError):
                result(self)
        else:
            operator.results[invocation] = result
            self.say(200, result | {"invocation_id": invocation})

    do_PUT = do_POST

    def do_GET(self):
        operator, invocation = self.server.owner, self.path.rpartition("/")[2]
        if not operator.lookups:
            self.say(404, b"not found", "text/plain")
        elif result := operator.results.get(invocation):
            self.say(200, result | {"invocation_id": invocation})
        else:
            self.say(404, failed("UNKNOWN_INVOCATION") | {"invocation_id": invocation})

    def do_DELETE(self):
        operator, invocation = self.server.owner, self.path.rpartition("/")[2]
        operator.cancelled.append(invocation)
        operator.results[invocation] = {"status": "cancelled"}
        self.do_GET()


class Toolbox:
    """Capabilities are cluster-wide, so their names and outcomes begin with the namespace."""

    def __init__(self, team):
        self.team, self.operators, self._offered = team, [], set()

    def operator(self, *arguments, **options):
        self.operators.append(Operator(*arguments, **options))
        return self.operators[-1]

    def name(self, short):
        return f"{self.team.namespace}-{short}"

    def offer(self, name, operator=None, provides="done", allowed=True, http=None, **spec):
        """By default it is pure, and any outputs pass."""
        if operator:
            spec["executor"] = {"http": {"url": operator.url, **(http or {})}}
        spec = {"version": "1.0.0", "effects": [], "verify": ["true"], **spec}
        spec["provides"] = self.name(provides)
        if allowed:  # first, as the controller looks at a new Capability at once
            self.allow(name)
        self.team.admin.apply(manifest(API_VERSION, "Capability", self.name(name), spec=spec))
        self._offered.add(self.name(name))
        return self.name(name)

    def allow(self, name):
        self.team.grant(self.team.deployer, ["use"], ["capabilities"], [GROUP], [self.name(name)])

    def goal(self, name, provides="done", inputs=None, **fields):
        return {"id": name, "outcome": self.name(provides), "inputs": inputs or {}, **fields}

    def close(self):
        for operator in self.operators:
            operator.close()
        for name in self._offered:  # every planning reads them all
            with suppress(ApiError):
                self.team.admin.delete("Capability", name)


def undone_by(operator, **spec):
    """The fields of a capability that has an effect, and a compensation."""
    executor = {"http": {"url": operator.url}}
    return {"effects": ["tickets:write"], "compensation": {"executor": executor, **spec}}
