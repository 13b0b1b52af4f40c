# Anyone who can log in may read the public keys.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-public-keys
  namespace: {{ .Release.Namespace | quote }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [intentctl-public-keys]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-public-keys
  namespace: {{ .Release.Namespace | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-public-keys}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
# Archives and prunes history. `prune` counts only when a ClusterRoleBinding grants it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-archivist
rules:
  - apiGroups: [intentctl.dev]
    resources: [intents, capabilityplans, records]
    verbs: [get, list]
  - apiGroups: [intentctl.dev]
    resources: [records]
    verbs: [delete, prune]
