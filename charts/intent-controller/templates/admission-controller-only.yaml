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
    - name: not-a-proposal
      expression: >-
        request.resource.resource != 'taskgraphs'
        || !(object != null ? object : oldObject).metadata.name.startsWith('proposal.')
  validations:
    # Who empties a deleted namespace differs between clusters, so the namespace's state decides.
    # `prune` is checked with no namespace, so no Role or RoleBinding can grant it.
    - expression: >-
        request.operation == 'DELETE' && (has(namespaceObject.metadata.deletionTimestamp)
        || request.resource.resource == 'records'
        && oldObject.metadata.?labels[?'intentctl.dev/holds'].orValue('') != 'state'
        && authorizer.group('intentctl.dev').resource('records').check('prune').allowed())
      reason: Forbidden
      message: >-
        only the controller may write CapabilityPlans, TaskGraphs, Records and an Intent's status.
        Deleting history needs the verb prune on records, granted by a ClusterRoleBinding
---
{{ include "intentctl.guard.binding" "intentctl-controller-only" }}
