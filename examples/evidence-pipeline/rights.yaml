# The Intent's account may call the pipeline's operators.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: evidence-pipeline}
rules:
  - apiGroups: [intentctl.dev]
    resources: [capabilities]
    resourceNames: [crawl-page, read-table, read-prose, check-quotes, rank-products]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: evidence-pipeline}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: evidence-pipeline}
subjects: [{kind: ServiceAccount, name: deployer}]
