# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-fields
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - intentctl.dev
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - intents
      - approvals
      - intentpolicies
  matchConditions:
  - name: more-than-metadata
    expression: oldObject == null || object.exists(key, key != 'metadata' && (!(key in oldObject) || object[key]
      != oldObject[key]))
  validations:
  - expression: |-
      request.kind.kind != 'Intent' ||
      dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'spec', 'status']) &&
      (!has(dyn(object).spec) || dyn(object).spec.all(key, key in ['source', 'authorization', 'goals', 'nonGoals', 'constraints', 'reservedDecisions', 'termination', 'lifecycle', 'desiredState'])) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.source) || dyn(object).spec.source.all(key, key in ['utterance']))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.authorization) || dyn(object).spec.authorization.all(key, key in ['serviceAccountName']))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.goals) || dyn(object).spec.goals.all(item0, item0.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.nonGoals) || dyn(object).spec.nonGoals.all(item0, item0.all(key, key in ['id', 'description', 'match'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.constraints) || dyn(object).spec.constraints.all(item0, item0.all(key, key in ['id', 'description', 'rule', 'strength', 'source'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item0, item0.all(key, key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'goals', 'match'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item1, (!has(item1.owners) || item1.owners.all(key, key in ['users', 'groups']))))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.termination) || dyn(object).spec.termination.all(key, key in ['deadline', 'onFailure'])))
    messageExpression: |-
      !(dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'spec', 'status'])) ? 'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec', 'status']))[0] + '; the fields here are apiVersion, kind, metadata, spec, status' :
      !((!has(dyn(object).spec) || dyn(object).spec.all(key, key in ['source', 'authorization', 'goals', 'nonGoals', 'constraints', 'reservedDecisions', 'termination', 'lifecycle', 'desiredState']))) ? 'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['source', 'authorization', 'goals', 'nonGoals', 'constraints', 'reservedDecisions', 'termination', 'lifecycle', 'desiredState']))[0] + '; the fields here are source, authorization, goals, nonGoals, constraints, reservedDecisions, termination, lifecycle, desiredState' :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.source) || dyn(object).spec.source.all(key, key in ['utterance'])))) ? 'unknown field spec.source.' + (size(dyn(object).spec.source) > 1000 ? dyn({}) : dyn(object).spec.source).filter(key, !(key in ['utterance']))[0] + '; the fields here are utterance' :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.authorization) || dyn(object).spec.authorization.all(key, key in ['serviceAccountName'])))) ? 'unknown field spec.authorization.' + (size(dyn(object).spec.authorization) > 1000 ? dyn({}) : dyn(object).spec.authorization).filter(key, !(key in ['serviceAccountName']))[0] + '; the fields here are serviceAccountName' :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.goals) || dyn(object).spec.goals.all(item0, item0.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep']))))) ? [dyn(object).spec.goals.map(item0, item0.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep'])).indexOf(false)].map(index0, 'unknown field spec.goals[' + string(index0) + '].' + (size(dyn(object).spec.goals[index0]) > 1000 ? dyn({}) : dyn(object).spec.goals[index0]).filter(key, !(key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep']))[0] + '; the fields here are id, description, outcome, inputs, dependsOn, success, wait, timeout, irreversible, keep')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.nonGoals) || dyn(object).spec.nonGoals.all(item0, item0.all(key, key in ['id', 'description', 'match']))))) ? [dyn(object).spec.nonGoals.map(item0, item0.all(key, key in ['id', 'description', 'match'])).indexOf(false)].map(index0, 'unknown field spec.nonGoals[' + string(index0) + '].' + (size(dyn(object).spec.nonGoals[index0]) > 1000 ? dyn({}) : dyn(object).spec.nonGoals[index0]).filter(key, !(key in ['id', 'description', 'match']))[0] + '; the fields here are id, description, match')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.constraints) || dyn(object).spec.constraints.all(item0, item0.all(key, key in ['id', 'description', 'rule', 'strength', 'source']))))) ? [dyn(object).spec.constraints.map(item0, item0.all(key, key in ['id', 'description', 'rule', 'strength', 'source'])).indexOf(false)].map(index0, 'unknown field spec.constraints[' + string(index0) + '].' + (size(dyn(object).spec.constraints[index0]) > 1000 ? dyn({}) : dyn(object).spec.constraints[index0]).filter(key, !(key in ['id', 'description', 'rule', 'strength', 'source']))[0] + '; the fields here are id, description, rule, strength, source')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item0, item0.all(key, key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'goals', 'match']))))) ? [dyn(object).spec.reservedDecisions.map(item0, item0.all(key, key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'goals', 'match'])).indexOf(false)].map(index0, 'unknown field spec.reservedDecisions[' + string(index0) + '].' + (size(dyn(object).spec.reservedDecisions[index0]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0]).filter(key, !(key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'goals', 'match']))[0] + '; the fields here are id, question, owners, quorum, validFor, allowSelfApproval, goals, match')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item1, (!has(item1.owners) || item1.owners.all(key, key in ['users', 'groups'])))))) ? [dyn(object).spec.reservedDecisions.map(item1, (!has(item1.owners) || item1.owners.all(key, key in ['users', 'groups']))).indexOf(false)].map(index1, 'unknown field spec.reservedDecisions[' + string(index1) + '].owners.' + (size(dyn(object).spec.reservedDecisions[index1].owners) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index1].owners).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.termination) || dyn(object).spec.termination.all(key, key in ['deadline', 'onFailure'])))) ? 'unknown field spec.termination.' + (size(dyn(object).spec.termination) > 1000 ? dyn({}) : dyn(object).spec.termination).filter(key, !(key in ['deadline', 'onFailure']))[0] + '; the fields here are deadline, onFailure' :
      ''
    message: this Intent has an unknown field
  - expression: |-
      request.kind.kind != 'Approval' ||
      dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'spec']) &&
      (!has(dyn(object).spec) || dyn(object).spec.all(key, key in ['intent', 'decision', 'digest', 'verdict', 'comment', 'approver', 'signedAt', 'signature', 'deliverer'])) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.approver) || dyn(object).spec.approver.all(key, key in ['username', 'groups'])))
    messageExpression: |-
      !(dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'spec'])) ? 'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec' :
      !((!has(dyn(object).spec) || dyn(object).spec.all(key, key in ['intent', 'decision', 'digest', 'verdict', 'comment', 'approver', 'signedAt', 'signature', 'deliverer']))) ? 'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['intent', 'decision', 'digest', 'verdict', 'comment', 'approver', 'signedAt', 'signature', 'deliverer']))[0] + '; the fields here are intent, decision, digest, verdict, comment, approver, signedAt, signature, deliverer' :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.approver) || dyn(object).spec.approver.all(key, key in ['username', 'groups'])))) ? 'unknown field spec.approver.' + (size(dyn(object).spec.approver) > 1000 ? dyn({}) : dyn(object).spec.approver).filter(key, !(key in ['username', 'groups']))[0] + '; the fields here are username, groups' :
      ''
    message: this Approval has an unknown field
  - expression: |-
      request.kind.kind != 'IntentPolicy' ||
      dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'spec']) &&
      (!has(dyn(object).spec) || dyn(object).spec.all(key, key in ['namespaces', 'namespaceSelector', 'nonGoals', 'constraints', 'reservedDecisions', 'approvers'])) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.namespaceSelector) || dyn(object).spec.namespaceSelector.all(key, key in ['matchLabels', 'matchExpressions']))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.namespaceSelector) || (!has(dyn(object).spec.namespaceSelector.matchExpressions) || dyn(object).spec.namespaceSelector.matchExpressions.all(item0, item0.all(key, key in ['key', 'operator', 'values']))))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.nonGoals) || dyn(object).spec.nonGoals.all(item0, item0.all(key, key in ['id', 'description', 'match'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.constraints) || dyn(object).spec.constraints.all(item0, item0.all(key, key in ['id', 'description', 'rule', 'strength', 'source'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item0, item0.all(key, key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'match'])))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item1, (!has(item1.owners) || item1.owners.all(key, key in ['users', 'groups']))))) &&
      (!has(dyn(object).spec) || (!has(dyn(object).spec.approvers) || dyn(object).spec.approvers.all(item0, item0.all(key, key in ['username', 'groups', 'keys']))))
    messageExpression: |-
      !(dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'spec'])) ? 'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec' :
      !((!has(dyn(object).spec) || dyn(object).spec.all(key, key in ['namespaces', 'namespaceSelector', 'nonGoals', 'constraints', 'reservedDecisions', 'approvers']))) ? 'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['namespaces', 'namespaceSelector', 'nonGoals', 'constraints', 'reservedDecisions', 'approvers']))[0] + '; the fields here are namespaces, namespaceSelector, nonGoals, constraints, reservedDecisions, approvers' :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.namespaceSelector) || dyn(object).spec.namespaceSelector.all(key, key in ['matchLabels', 'matchExpressions'])))) ? 'unknown field spec.namespaceSelector.' + (size(dyn(object).spec.namespaceSelector) > 1000 ? dyn({}) : dyn(object).spec.namespaceSelector).filter(key, !(key in ['matchLabels', 'matchExpressions']))[0] + '; the fields here are matchLabels, matchExpressions' :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.namespaceSelector) || (!has(dyn(object).spec.namespaceSelector.matchExpressions) || dyn(object).spec.namespaceSelector.matchExpressions.all(item0, item0.all(key, key in ['key', 'operator', 'values'])))))) ? [dyn(object).spec.namespaceSelector.matchExpressions.map(item0, item0.all(key, key in ['key', 'operator', 'values'])).indexOf(false)].map(index0, 'unknown field spec.namespaceSelector.matchExpressions[' + string(index0) + '].' + (size(dyn(object).spec.namespaceSelector.matchExpressions[index0]) > 1000 ? dyn({}) : dyn(object).spec.namespaceSelector.matchExpressions[index0]).filter(key, !(key in ['key', 'operator', 'values']))[0] + '; the fields here are key, operator, values')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.nonGoals) || dyn(object).spec.nonGoals.all(item0, item0.all(key, key in ['id', 'description', 'match']))))) ? [dyn(object).spec.nonGoals.map(item0, item0.all(key, key in ['id', 'description', 'match'])).indexOf(false)].map(index0, 'unknown field spec.nonGoals[' + string(index0) + '].' + (size(dyn(object).spec.nonGoals[index0]) > 1000 ? dyn({}) : dyn(object).spec.nonGoals[index0]).filter(key, !(key in ['id', 'description', 'match']))[0] + '; the fields here are id, description, match')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.constraints) || dyn(object).spec.constraints.all(item0, item0.all(key, key in ['id', 'description', 'rule', 'strength', 'source']))))) ? [dyn(object).spec.constraints.map(item0, item0.all(key, key in ['id', 'description', 'rule', 'strength', 'source'])).indexOf(false)].map(index0, 'unknown field spec.constraints[' + string(index0) + '].' + (size(dyn(object).spec.constraints[index0]) > 1000 ? dyn({}) : dyn(object).spec.constraints[index0]).filter(key, !(key in ['id', 'description', 'rule', 'strength', 'source']))[0] + '; the fields here are id, description, rule, strength, source')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item0, item0.all(key, key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'match']))))) ? [dyn(object).spec.reservedDecisions.map(item0, item0.all(key, key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'match'])).indexOf(false)].map(index0, 'unknown field spec.reservedDecisions[' + string(index0) + '].' + (size(dyn(object).spec.reservedDecisions[index0]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0]).filter(key, !(key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'match']))[0] + '; the fields here are id, question, owners, quorum, validFor, allowSelfApproval, match')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.reservedDecisions) || dyn(object).spec.reservedDecisions.all(item1, (!has(item1.owners) || item1.owners.all(key, key in ['users', 'groups'])))))) ? [dyn(object).spec.reservedDecisions.map(item1, (!has(item1.owners) || item1.owners.all(key, key in ['users', 'groups']))).indexOf(false)].map(index1, 'unknown field spec.reservedDecisions[' + string(index1) + '].owners.' + (size(dyn(object).spec.reservedDecisions[index1].owners) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index1].owners).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups')[0] :
      !((!has(dyn(object).spec) || (!has(dyn(object).spec.approvers) || dyn(object).spec.approvers.all(item0, item0.all(key, key in ['username', 'groups', 'keys']))))) ? [dyn(object).spec.approvers.map(item0, item0.all(key, key in ['username', 'groups', 'keys'])).indexOf(false)].map(index0, 'unknown field spec.approvers[' + string(index0) + '].' + (size(dyn(object).spec.approvers[index0]) > 1000 ? dyn({}) : dyn(object).spec.approvers[index0]).filter(key, !(key in ['username', 'groups', 'keys']))[0] + '; the fields here are username, groups, keys')[0] :
      ''
    message: this IntentPolicy has an unknown field
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-fields
spec:
  policyName: intentctl-fields
  validationActions:
  - Deny
