"""A synchronous client for tests: one user, in one namespace, of one stack."""

import copy
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

from intentctl.api.names import API_VERSION, SYSTEM_NAMESPACE, account_user
from intentctl.dev.http import ApiError, Http

PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "json": "application/json-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "apply": "application/apply-patch+yaml",
}


def eventually(check, timeout=20, interval=0.05):
    """Calls `check` until it returns something true, and returns that.

    A failed assertion or a refused request counts as "not yet", and is raised at the timeout.
    The pauses grow in a long wait, so that asking does not starve what is waited for.
    """
    start = time.monotonic()
    while True:
        try:
            result = check()
            assert result, f"still {result!r} after {timeout} s"
            return result
        except (AssertionError, ApiError):
            if time.monotonic() > start + timeout:
                raise
        time.sleep(max(interval, min((time.monotonic() - start) / 10, 0.1)))


@contextmanager
def refused(*words):
    """Expects the API server to refuse a request with a message that holds all these words."""
    with pytest.raises(ApiError) as refusal:
        yield refusal
    for word in words:
        assert word in refusal.value.message


def refusal_of(request):
    """Why the API server refuses what `request()` sends, or nothing if it does not."""
    try:
        request()
    except ApiError as error:
        return error.message
    return ""


class Api:
    """Objects are dicts, named by kind ("ConfigMap"). A refusal raises ApiError.

    Further keyword arguments become the query: `labelSelector=...`, `dryRun="All"`.
    """

    def __init__(self, stack):
        self.stack = stack
        self.user = None
        self.groups = ()
        self.namespace = "default"
        self._http = Http(stack.kubeconfig)
        self._kinds = {}

    def as_user(self, name, groups=()):
        other = copy.copy(self)
        other.user, other.groups = name, tuple(groups)
        return other

    def as_controller(self):
        return self.as_user(account_user(SYSTEM_NAMESPACE, "intentctl"))

    def within(self, namespace):
        other = copy.copy(self)
        other.namespace = namespace
        return other

    def get(self, kind, name):
        return self.request("GET", self.path(kind, name))

    def find(self, kind, name):
        """The object, or None."""
        try:
            return self.get(kind, name)
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def list(self, kind, **query):
        return self.request("GET", self.path(kind), **query)["items"]

    def create(self, body, **query):
        return self.request("POST", self._home(body).path(body["kind"]), body, **query)

    def replace(self, body, subresource="", **query):
        path = self._home(body).path(body["kind"], body["metadata"]["name"], subresource)
        return self.request("PUT", path, body, **query)

    def apply(self, body, manager="tests", **query):
        """Server-side apply."""
        name = body["metadata"]["name"]
        return self._home(body).patch(
            body["kind"], name, body, "apply", fieldManager=manager, **query
        )

    def patch(self, kind, name, body, how="merge", subresource="", **query):
        path = self.path(kind, name, subresource)
        return self.request("PATCH", path, body, PATCH_TYPES[how], **query)

    def delete(self, kind, name, **query):
        return self.request("DELETE", self.path(kind, name), **query)

    def can(self, verb, resource, group="", name=""):
        attributes = {"verb": verb, "group": group, "name": name, "namespace": self.namespace}
        attributes["resource"], _, attributes["subresource"] = resource.partition("/")
        path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
        review = self.request("POST", path, {"spec": {"resourceAttributes": attributes}})
        return review["status"]["allowed"]

    def token(self, account):
        """A new token of a service account."""
        path = self.path("ServiceAccount", account, "token")
        return self.request("POST", path, {"spec": {}})["status"]["token"]

    def request(self, method, path, body=None, content_type="application/json", **query):
        url = f"{path}?{urlencode(query)}" if query else path
        return self._http.request(
            method, url, body, content_type=content_type, user=self.user, groups=self.groups
        )

    def path(self, kind, name="", subresource=""):
        if kind not in self._kinds:
            eventually(lambda: kind in self._discover(), timeout=5)
        base, resource = self._kinds[kind]
        scope = f"namespaces/{self.namespace}" if resource["namespaced"] else ""
        return "/".join(filter(None, (base, scope, resource["name"], name, subresource)))

    def kubectl(self, *arguments, stdin=None, check=True):
        """Runs kubectl as this user. `stdin` is text, or an object to send as JSON."""
        return self._run([self.stack.kubectl, *self._flags(), *arguments], stdin, check)

    def intentctl(self, *arguments, stdin=None, check=True):
        """Runs a client command as this user."""
        command = [sys.executable, "-m", "intentctl", *arguments, *self._flags()]
        return self._run(command, stdin, check)

    def helm(self, *arguments, check=True):
        """Runs Helm as the administrator."""
        return self._run([self.stack.helm, *arguments], None, check)

    def _flags(self):
        user = ["--as", self.user] if self.user else []
        return ["-n", self.namespace, *user, *(f"--as-group={group}" for group in self.groups)]

    def _run(self, command, stdin, check):
        done = subprocess.run(
            command,
            input=json.dumps(stdin) if isinstance(stdin, dict) else stdin or "",
            env=self.stack.environment(),
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), f"{command} failed:\n{done.stdout}{done.stderr}"
        return done

    def _home(self, body):
        return self.within(body["metadata"].get("namespace", self.namespace))

    def _discover(self):
        groups = self._http.request("GET", "/apis")["groups"]
        versions = [API_VERSION, *(v["groupVersion"] for g in groups for v in g["versions"])]
        for base in ("/api/v1", *(f"/apis/{version}" for version in versions)):
            try:
                resources = self._http.request("GET", base)["resources"]
            except ApiError:
                continue
            for resource in resources:
                if "/" not in resource["name"]:
                    self._kinds.setdefault(resource["kind"], (base, resource))
        return self._kinds
