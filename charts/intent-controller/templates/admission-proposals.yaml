apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "intentctl.guard.metadata" "intentctl-proposals" }}
spec:
  failurePolicy: Fail
  {{- include "intentctl.writesOf" "taskgraphs" | nindent 2 }}
  matchConditions:
    # The CRD ties this field to the name, and keeps it from being edited.
    - name: a-proposal
      expression: has(object.spec.proposal)
  variables:
    - name: account
      expression: object.spec.proposal.serviceAccountName
  validations:
    # The controller accepts a proposal only if this is the account that the Intent names.
    - expression: >-
        oldObject != null || authorizer.group('').resource('serviceaccounts')
        .namespace(request.namespace).name(variables.account).check('use').allowed()
      reason: Forbidden
      message: the proposer needs the RBAC verb use on the Intent's service account
      messageExpression: >-
        {{- include "intentctl.mayNotUse" . | nindent 8 }}
    - expression: >-
        oldObject != null || object.spec.proposal.?proposer.orValue('') == request.userInfo.username
      reason: Forbidden
      message: spec.proposal.proposer must be the caller's username
      messageExpression: >-
        'the proposer must be the caller. Put this line under spec.proposal: proposer: '
        + strings.quote(request.userInfo.username)
    - expression: >-
        !object.metadata.?labels.orValue({}).exists(key, key.startsWith('intentctl.dev/'))
      reason: Forbidden
      message: labels in intentctl.dev/ mark the controller's own TaskGraphs; leave them out
    - expression: >-
        oldObject != null || !dyn(object.spec).proposal.tasks.exists(goal,
        {{- include "intentctl.mayHoldSecret" . | nindent 8 }})
      message: >-
        a task holds the values of a Secret, or a list that is too long or too deep to check.
        Create the Secret separately, and refer to it by name
---
{{ include "intentctl.guard.binding" "intentctl-proposals" }}
