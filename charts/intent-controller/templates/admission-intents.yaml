apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "intentctl.guard.metadata" "intentctl-intents" }}
spec:
  failurePolicy: Fail
  {{- include "intentctl.writesOf" "intents" | nindent 2 }}
  variables:
    {{- include "intentctl.authorship" . | nindent 4 }}
    - name: account
      expression: object.spec.?authorization.serviceAccountName.orValue('')
  validations:
    - expression: >-
        !variables.authoring || !has(object.spec.authorization)
        || authorizer.group('').resource('serviceaccounts')
        .namespace(request.namespace).name(variables.account).check('use').allowed()
      reason: Forbidden
      message: the author needs the RBAC verb use on the Intent's service account
      messageExpression: >-
        {{- include "intentctl.mayNotUse" . | nindent 8 }}
    - expression: >-
        oldObject == null || has(object.spec.authorization) || !has(oldObject.spec.authorization)
      message: spec.authorization cannot be taken away, as an undo needs the account
    - expression: >-
        variables.written == variables.wanted || variables.authoring
        && sets.equivalent(variables.written.split(','), variables.everyone.split(','))
        && (',' + variables.written).endsWith(',' + variables.caller)
      reason: Forbidden
      message: the annotation intentctl.dev/authors must name the earlier authors, then the caller
      messageExpression: >-
        (variables.authoring ? 'an Intent must name its authors' : 'this change must leave the
        authors as they are') + '. Put this line under metadata.annotations: intentctl.dev/authors: '
        + strings.quote(variables.wanted)
    - expression: >-
        oldObject == null || !variables.revised
        || oldObject.spec.?constraints.orValue([]).all(old, old.?source.orValue('') != 'Inferred'
          || object.spec.?constraints.orValue([]).all(new, new.id != old.id && new.rule != old.rule
            || new.?source.orValue('') == 'Inferred'
            || new.?source.orValue('') == 'UserConfirmed'
              && !request.userInfo.username.startsWith('system:serviceaccount:')))
      reason: Forbidden
      message: an Inferred constraint can only become UserConfirmed, and only by a person's edit
    - expression: >-
        !variables.authoring || !has(object.spec.supersedes)
        || authorizer.group('intentctl.dev').resource('intents').namespace(request.namespace)
        .name(object.spec.supersedes).check('update').allowed()
      reason: Forbidden
      message: to supersede an Intent, the author needs the RBAC verb update on it
    - expression: >-
        !variables.revised || !has(object.spec.goals)
        || !dyn(object.spec).goals.exists(whole, has(whole.alternatives)
        && whole.alternatives.exists(goal,
        {{- include "intentctl.mayHoldSecret" . | nindent 8 }}))
      message: >-
        an alternative holds the values of a Secret, or a list that is too long or too deep to check
    - expression: >-
        !variables.revised || !has(object.spec.goals) || !dyn(object.spec).goals.exists(goal,
        {{- include "intentctl.mayHoldSecret" . | nindent 8 }})
      message: an Intent may not hold a Secret's values
      messageExpression: >-
        dyn(object.spec).goals.filter(goal,
        {{- include "intentctl.mayHoldSecret" . | nindent 8 }})
        .map(goal, 'goal ' + goal.id + [{{ include "intentctl.objects" . }}].map(objects,
          size(objects) > 2000 || objects.exists(o, type(o) == map
            && {{ include "intentctl.isList" "o" | indent 12 | trim }}
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && {{ include "intentctl.isList" "item" | indent 14 | trim }})))
          ? ' has more than 2000 objects in one list, or a List inside a List. Split or flatten it'
          : ' holds the values of a Secret, which everyone who can read Intents would see.'
            + ' Create the Secret separately, and refer to it by name')[0])[0]
---
{{ include "intentctl.guard.binding" "intentctl-intents" }}
