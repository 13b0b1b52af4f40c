apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "intentctl.guard.metadata" "intentctl-controller-only" }}
spec:
  failurePolicy: Fail
  {{- include "intentctl.matching" (dict
    "operations" "CREATE, UPDATE, DELETE"
    "resources" "capabilityplans, taskgraphs, records, intents/status") | nindent 2 }}
  matchConditions:
    - name: not-the-controller
      expression: >-
        request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:intentctl'
  validations:
    # Who empties a deleted namespace differs between clusters, so the namespace's state decides.
    - expression: request.operation == 'DELETE' && has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: >-
        only the controller may write CapabilityPlans, TaskGraphs, Records and an Intent's status
---
{{ include "intentctl.guard.binding" "intentctl-controller-only" }}
