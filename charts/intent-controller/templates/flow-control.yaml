{{- /*
Creating an Intent is dear to the API server, and many at once slow down every other request. So
only a few are served at a time, and each user waits in queues of their own. Edits are left out, so
that a pause or a revocation never waits here. So is the controller's probe of admission.
*/}}
{{- define "intentctl.creates" -}}
resourceRules:
  - {apiGroups: [intentctl.dev], resources: [intents], verbs: [create], namespaces: ["*"]}
{{- end }}
{{- if .Values.createShares }}
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: intentctl-creates
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: {{ .Values.createShares }}
    borrowingLimitPercent: 0
    limitResponse:
      type: Queue
      queuing: {queues: 64, handSize: 4, queueLengthLimit: 128}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: intentctl-creates
spec:
  matchingPrecedence: 8000
  priorityLevelConfiguration: {name: intentctl-creates}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: Group, group: {name: "system:authenticated"}}
      {{- include "intentctl.creates" . | nindent 6 }}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: intentctl-probe
spec:
  matchingPrecedence: 7900
  priorityLevelConfiguration: {name: workload-low}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: intentctl-probe, namespace: {{ .Release.Namespace | quote }}}
      {{- include "intentctl.creates" . | nindent 6 }}
{{- end }}
