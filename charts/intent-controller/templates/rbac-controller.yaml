{{- /* What the controller may do where it serves Intents. Steps run as their own accounts. */}}
{{- define "intentctl.serving" }}
  - apiGroups: [intentctl.dev]
    resources: [intents, approvals, recipes, taskgraphs]
    verbs: [get, list, watch]
  - apiGroups: [intentctl.dev]
    resources: [intents/status]
    verbs: [update]
  - apiGroups: [intentctl.dev]
    resources: [capabilityplans, taskgraphs, records]
    verbs: [create, get, list, update, delete, deletecollection]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, impersonate]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
{{- end -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intentctl
  namespace: {{ .Release.Namespace | quote }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- range .Values.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-controller
  namespace: {{ quote . }}
rules:
  {{- include "intentctl.serving" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-controller
  namespace: {{ quote . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-controller}
subjects:
  - {kind: ServiceAccount, name: intentctl, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-controller
rules:
  - apiGroups: [intentctl.dev]
    resources: [intentpolicies, capabilities]
    verbs: [get, list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  {{- if not .Values.namespaces }}
  {{- include "intentctl.serving" . }}
  {{- end }}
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
  namespace: {{ .Release.Namespace | quote }}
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
  - apiGroups: [intentctl.dev]
    resources: [recipes]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [intentctl-probe]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-keys
  namespace: {{ .Release.Namespace | quote }}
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
  namespace: {{ .Release.Namespace | quote }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-probe
  namespace: {{ .Release.Namespace | quote }}
rules:
  - apiGroups: [intentctl.dev]
    resources: [approvals, intents, records, taskgraphs]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-probe
  namespace: {{ .Release.Namespace | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-probe}
subjects:
  - {kind: ServiceAccount, name: intentctl-probe, namespace: {{ .Release.Namespace | quote }}}
