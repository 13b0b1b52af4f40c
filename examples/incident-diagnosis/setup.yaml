# The failing service, and the right to use the operators.
apiVersion: v1
kind: ConfigMap
metadata: {name: checkout, namespace: shop}
data: {version: "2.0"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: incident-tools, namespace: shop}
rules:
  - apiGroups: [intentctl.dev]
    resources: [capabilities]
    resourceNames: [log-reader, alert-reader, change-reader, fail-over]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: incident-tools, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: incident-tools}
subjects: [{kind: ServiceAccount, name: deployer, namespace: shop}]
