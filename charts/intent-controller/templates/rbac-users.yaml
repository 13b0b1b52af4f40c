{{- define "intentctl.reading" }}
  - apiGroups: [intentctl.dev]
    resources: [intents, approvals, taskgraphs, capabilityplans, records, recipes]
    verbs: [get, list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
{{- end -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-viewer
rules:
  {{- include "intentctl.reading" . }}
---
# An author also needs `use` on a service account, which is granted by name, separately.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-author
rules:
  {{- include "intentctl.reading" . }}
  - apiGroups: [intentctl.dev]
    resources: [intents]
    verbs: [create, update, patch, delete]
  # For proposals. Admission keeps the controller's own TaskGraphs out of reach.
  - apiGroups: [intentctl.dev]
    resources: [taskgraphs]
    verbs: [create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-approver
rules:
  {{- include "intentctl.reading" . }}
  - apiGroups: [intentctl.dev]
    resources: [intents]
    verbs: [approve]
  - apiGroups: [intentctl.dev]
    resources: [approvals]
    verbs: [create, delete]
---
# For a GitOps account that applies and prunes signed Approvals. It cannot vote.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-deliverer
rules:
  - apiGroups: [intentctl.dev]
    resources: [approvals]
    verbs: [get, list, watch, create, update, patch, delete]
---
# For a ClusterRoleBinding. Its holder sees every Capability, with the URLs of its executors.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-catalogue
rules:
  - apiGroups: [intentctl.dev]
    resources: [capabilities]
    verbs: [get, list]
---
# For a RoleBinding in the release's namespace, whose Recipes every namespace shares.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-recipe-reader
rules:
  - apiGroups: [intentctl.dev]
    resources: [recipes]
    verbs: [get, list]
