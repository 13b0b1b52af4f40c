# Production, a preview, and who may do what in them.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop-preview
  labels: {intentctl.dev/unattended: "true"}  # an agent's writes here need no vote
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: shop}
data: {version: "1.0"}
---
# The steps of an Intent use the rights of this account.
apiVersion: v1
kind: ServiceAccount
metadata: {name: deployer, namespace: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: shop-deployer}
rules:
  - apiGroups: ["", apps]
    resources: [configmaps, services, deployments]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deployer, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-deployer}
subjects: [{kind: ServiceAccount, name: deployer, namespace: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deployer, namespace: shop-preview}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-deployer}
subjects: [{kind: ServiceAccount, name: deployer, namespace: shop}]
---
# The agent may write Intents that name deployer, and may change nothing else.
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: authors, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intentctl-author}
subjects: [{kind: ServiceAccount, name: agent, namespace: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: use-deployer, namespace: shop}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [deployer], verbs: [use]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: use-deployer, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: use-deployer}
subjects: [{kind: ServiceAccount, name: agent, namespace: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: approvers, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intentctl-approver}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: release-managers}]
