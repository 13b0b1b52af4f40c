apiVersion: v1
kind: ServiceAccount
metadata:
  name: intentctl
  namespace: {{ .Release.Namespace }}
---
# No workload rights: every step runs as its Intent's service account.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-controller
rules:
  - apiGroups: [intentctl.dev]
    resources: [intents, approvals, intentpolicies, capabilities, recipes, taskgraphs]
    verbs: [get, list, watch]
  - apiGroups: [intentctl.dev]
    resources: [intents/status]
    verbs: [patch]
  - apiGroups: [intentctl.dev]
    resources: [capabilityplans, taskgraphs, records]
    verbs: [create, get, list, update, patch, delete, deletecollection]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, impersonate]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intentctl-controller
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intentctl-controller}
subjects:
  - {kind: ServiceAccount, name: intentctl, namespace: {{ .Release.Namespace | quote }}}
---
# The controller makes its signing key, and publishes the public keys. Helm owns neither object, so
# both outlast an uninstall, as Records do.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-keys
  namespace: {{ .Release.Namespace }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [intentctl-signing-key]
    verbs: [get, list, watch, create, patch]
  # The credentials of Capabilities.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [intentctl-public-keys]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-keys
  namespace: {{ .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-keys}
subjects:
  - {kind: ServiceAccount, name: intentctl, namespace: {{ .Release.Namespace | quote }}}
---
# The controller proves that admission is in force with dry runs as this account. RBAC must let
# them through, so that it is a policy that refuses them.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intentctl-probe
  namespace: {{ .Release.Namespace }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-probe
  namespace: {{ .Release.Namespace }}
rules:
  - apiGroups: [intentctl.dev]
    resources: [approvals, intents, records, taskgraphs]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-probe
  namespace: {{ .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-probe}
subjects:
  - {kind: ServiceAccount, name: intentctl-probe, namespace: {{ .Release.Namespace | quote }}}
