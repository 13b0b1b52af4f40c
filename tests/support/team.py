"""A fresh namespace, with the accounts and people that work in it."""

import json
import uuid

from intentctl.api.names import GROUP, SERVICE_ACCOUNT_PREFIX, account_user
from tests.support.api import eventually
from tests.support.manifests import manifest

RBAC = "rbac.authorization.k8s.io"


class Team:
    """Each attribute but `namespace` is an Api that works in the namespace.

    admin            the cluster's administrator
    deployer         the service account of Intents; it may do anything in the namespace to the
                     core, apps, batch, networking, policy and autoscaling groups
    author, agent    a person and a service account, with intentctl-author and `use` on deployer
    approver         `release-manager`, in the group release-managers, with intentctl-approver
    second_approver  `on-call`, in release-managers and sre, with intentctl-approver
    viewer           a person with intentctl-viewer
    """

    def __init__(self, api, author="author"):
        self.namespace = f"t-{uuid.uuid4().hex[:10]}"
        log = api.stack.audit_log
        self._audit_start = log.stat().st_size if log.exists() else 0
        self.admin = api.within(self.namespace)
        self.admin.create(manifest("v1", "Namespace", self.namespace))
        self.deployer = self.service_account("deployer")
        self.agent = self.service_account("agent")
        self.author = self.admin.as_user(author)
        self.viewer = self.admin.as_user("viewer")
        self.approver = self.admin.as_user("release-manager", ["release-managers"])
        self.second_approver = self.admin.as_user("on-call", ["release-managers", "sre"])

        self.bind("intentctl-author", self.author, self.agent)
        self.bind("intentctl-approver", self.approver, self.second_approver)
        self.bind("intentctl-viewer", self.viewer)
        workloads = ["", "apps", "batch", "networking.k8s.io", "policy", "autoscaling"]
        self._role("Role", "deployer", [self.deployer], ["*"], ["*"], workloads)
        authors = self.author, self.agent
        self._role("Role", "authors", authors, ["use"], ["serviceaccounts"], [""], ["deployer"])
        # The server learns of roles, and of bindings, in the order of their making.
        eventually(lambda: self.agent.can("use", "serviceaccounts", "", "deployer"), interval=0.01)

    def audited(self):
        """The audit log's events in the namespace. What is older than the team is not read."""
        with self.admin.stack.audit_log.open("rb") as log:
            log.seek(self._audit_start)
            lines = log.read().decode().split("\n")[:-1]
        events = (json.loads(line) for line in lines if self.namespace in line)
        return [e for e in events if e.get("objectRef", {}).get("namespace") == self.namespace]

    def service_account(self, name):
        self.admin.create(manifest("v1", "ServiceAccount", name))
        return self.admin.as_user(account_user(self.namespace, name))

    def deliverer(self):
        """A GitOps account, with intentctl-deliverer."""
        account = self.service_account("gitops")
        self.bind("intentctl-deliverer", account)
        eventually(lambda: account.can("create", "approvals", GROUP), interval=0.01)
        return account

    def bind(self, cluster_role, *who):
        """Binds a ClusterRole in the namespace. It takes effect a moment later."""
        self._bind("RoleBinding", _unique(cluster_role), "ClusterRole", cluster_role, who)

    def grant(self, who, verbs, resources, groups=("",), names=(), role=None, cluster=False):
        """Grants one rule in the namespace, or in the cluster, and waits until it takes effect."""
        kind, role = "ClusterRole" if cluster else "Role", role or _unique("grant")
        self._role(kind, role, [who], verbs, resources, groups, names)
        asking = who.within("" if cluster else self.namespace)
        eventually(lambda: asking.can(verbs[0], resources[0], groups[0], *names[:1]), interval=0.01)

    def forbid_watching(self, *resources):
        """Leaves the deployer these core resources, with no watch to tell of a change to them."""
        verbs = ["get", "create", "patch", "delete"]
        rule = {"apiGroups": [""], "resources": resources, "verbs": verbs}
        self.admin.patch("Role", "deployer", {"rules": [rule]})
        eventually(lambda: not self.deployer.can("watch", resources[0]), interval=0.01)

    def _role(self, kind, name, who, verbs, resources, groups, names=()):
        rule = {"apiGroups": groups, "resources": resources, "verbs": verbs, "resourceNames": names}
        self.admin.create(manifest(f"{RBAC}/v1", kind, name, rules=[rule]))
        self._bind(f"{kind}Binding", name, kind, name, who)

    def _bind(self, kind, name, role_kind, role, who):
        reference = {"apiGroup": RBAC, "kind": role_kind, "name": role}
        subjects = [_subject(api.user) for api in who]
        self.admin.create(manifest(f"{RBAC}/v1", kind, name, roleRef=reference, subjects=subjects))


def _unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def _subject(user):
    if not user.startswith(SERVICE_ACCOUNT_PREFIX):
        return {"kind": "User", "name": user}
    namespace, name = user.removeprefix(SERVICE_ACCOUNT_PREFIX).split(":")
    return {"kind": "ServiceAccount", "namespace": namespace, "name": name}
