"""Where the cluster is and who asks, as the kubernetes client loads it."""

import asyncio
import os
import time
from contextlib import suppress

import yaml
from kubernetes.aio import config
from kubernetes.aio.client import Configuration
from kubernetes.aio.config import kube_config

_RELOAD_SECONDS = 300
_ACCOUNT_NAMESPACE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"


class ConfigError(Exception):
    """There is no usable kubeconfig."""


class Credentials:
    """A kubeconfig's, or the pod's. Tokens are read again as they rotate."""

    def __init__(self, kubeconfig: str | None, context: str | None) -> None:
        self._kubeconfig = kubeconfig or os.environ.get("KUBECONFIG")
        self._context = context
        self.settings = Configuration()
        self.namespace = "default"
        self.identity: tuple[str, tuple[str, ...]] = "", ()
        """Whom the kubeconfig itself says to impersonate."""
        self._loaded_at = 0.0

    async def load(self) -> None:
        self._loaded_at = time.monotonic()
        path = self._kubeconfig or os.path.expanduser("~/.kube/config")  # noqa: ASYNC240
        in_pod = "KUBERNETES_SERVICE_HOST" in os.environ and not self._kubeconfig
        try:
            if in_pod and not os.path.exists(path):  # noqa: ASYNC240
                await self._from_pod()
            elif not any(map(os.path.exists, os.path.expanduser(path).split(os.pathsep))):  # noqa: ASYNC240
                raise ConfigError(f"there is no kubeconfig at {path}")
            else:
                await self._from_file(path)
        except (TypeError, AttributeError):
            raise ConfigError(f"{path} is empty, or is not a kubeconfig") from None
        except (config.ConfigException, yaml.YAMLError, OSError, ValueError) as error:
            raise ConfigError(f"cannot use the kubeconfig {path}: {error}") from None

    async def _from_pod(self) -> None:
        config.load_incluster_config(self.settings)
        self.namespace = await asyncio.to_thread(_read, _ACCOUNT_NAMESPACE)

    async def _from_file(self, path: str) -> None:
        loader = await config.load_kube_config(
            path, self._context, self.settings, persist_config=False
        )
        self._context = loader.current_context["name"]  # whatever is made current later
        self.namespace = loader.current_context["context"].get("namespace") or "default"
        user = loader._user.value if loader._user else {}
        self.identity = user.get("as", ""), tuple(user.get("as-groups") or ())

    def expire(self) -> None:
        self._loaded_at = min(self._loaded_at, time.monotonic() - _RELOAD_SECONDS + 1)

    async def header(self) -> str | None:
        if time.monotonic() > self._loaded_at + _RELOAD_SECONDS:
            with suppress(ConfigError):  # it may be half written; a refusal has it read again
                await self.load()
        token: str | None = await self.settings.get_api_key_with_prefix("BearerToken")
        return token


class Address(Credentials):
    """Where a kubeconfig's cluster is, and how to know it. It never holds the kubeconfig's user."""

    async def _from_pod(self) -> None:
        own = Configuration()
        config.load_incluster_config(own)
        self.settings.host, self.settings.ssl_ca_cert = own.host, own.ssl_ca_cert

    async def _from_file(self, path: str) -> None:
        loader = kube_config._get_kube_config_loader_for_yaml_file(
            path, active_context=self._context
        )
        loader._user = {}
        await loader.load_and_set(self.settings)
        # Plain HTTP is also how `kubectl proxy` looks, which would lend its own identity.
        if not (self.settings.host.startswith("https://") and self.settings.verify_ssl):
            raise ValueError("callers' tokens go only to an https server that is verified")


class Bearer(Credentials):
    """Someone's token, for the cluster at an address."""

    def __init__(self, address: Address, token: str) -> None:
        self.settings, self.namespace, self._token = address.settings, "default", token

    def expire(self) -> None:
        """Only its owner can renew it."""

    async def header(self) -> str:
        return f"Bearer {self._token}"


def _read(path: str) -> str:
    with open(path) as file:
        return file.read().strip()
