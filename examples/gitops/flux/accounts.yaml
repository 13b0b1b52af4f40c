# Flux impersonates these. One can only write Intents, and the other only deliver signed votes.
apiVersion: v1
kind: ServiceAccount
metadata: {name: flux-intents, namespace: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: flux-intents, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intentctl-author}
subjects: [{kind: ServiceAccount, name: flux-intents, namespace: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: flux-use-deployer, namespace: shop}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [deployer], verbs: [use]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: flux-use-deployer, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flux-use-deployer}
subjects: [{kind: ServiceAccount, name: flux-intents, namespace: shop}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: flux-approvals, namespace: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: flux-approvals, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intentctl-deliverer}
subjects: [{kind: ServiceAccount, name: flux-approvals, namespace: shop}]
