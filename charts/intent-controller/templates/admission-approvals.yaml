apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "intentctl.guard.metadata" "intentctl-approvals" }}
spec:
  failurePolicy: Fail
  {{- include "intentctl.writesOf" "approvals" | nindent 2 }}
  variables:
    - name: groups
      expression: request.userInfo.?groups.orValue([])
    # The controller verifies a signed Approval, and never counts it as the caller's.
    - name: cast
      expression: oldObject == null && !has(object.spec.signature)
  validations:
    - expression: oldObject == null || object.spec == oldObject.spec
      message: an Approval cannot be edited; delete it and vote again
    - expression: >-
        !variables.cast || !request.userInfo.username.startsWith('system:serviceaccount:')
      reason: Forbidden
      message: service accounts cannot approve or reject; a person must vote, or sign the vote
    - expression: >-
        !variables.cast || authorizer.group('intentctl.dev').resource('intents')
        .namespace(request.namespace).name(object.spec.intent).check('approve').allowed()
      reason: Forbidden
      message: a voter needs the RBAC verb approve on the Intent
      messageExpression: >-
        request.userInfo.username + ' lacks the verb approve on the Intent ' + object.spec.intent
        + '. Bind the ClusterRole intentctl-approver in namespace ' + request.namespace
    - expression: >-
        !variables.cast || has(object.spec.approver)
        && object.spec.approver.username == request.userInfo.username
        && object.spec.approver.?groups.orValue([]).all(group, group in variables.groups)
      reason: Forbidden
      message: spec.approver must hold the caller's username, and only groups that the caller is in
      messageExpression: >-
        'spec.approver must be the caller. Put this line under spec: approver: {username: '
        + strings.quote(request.userInfo.username) + ', groups: ['
        + variables.groups.map(group, strings.quote(group)).join(', ') + ']}'
    - expression: >-
        oldObject != null || !has(object.spec.deliverer)
        || object.spec.deliverer == request.userInfo.username
      reason: Forbidden
      message: spec.deliverer must be the caller's username, or be left out
    # The schema cannot bound free-form values, and the controller reads whatever is delivered.
    - expression: >-
        oldObject != null || !has(object.spec.answers) || [dyn(object.spec).answers].all(answers,
        size(answers) <= 20 && answers.all(id, size(id) <= 63 && (type(answers[id]) == string
        ? size(answers[id]) <= 4096 : type(answers[id]) != map && type(answers[id]) != list)))
      message: spec.answers holds at most 20 numbers, booleans or texts of up to 4096 characters
---
{{ include "intentctl.guard.binding" "intentctl-approvals" }}
