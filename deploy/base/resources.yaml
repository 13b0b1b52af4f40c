# Generated from charts/intent-controller by `make crds`. Do not edit.
# Source: intent-controller/templates/admission-approvals.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-approvals
  labels:
    intentctl.dev/guard: "true"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [intentctl.dev]
        apiVersions: ["*"]
        scope: "*"
        operations: [CREATE, UPDATE]
        resources: [approvals]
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
# Source: intent-controller/templates/admission-approvals.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-approvals
  labels:
    intentctl.dev/guard: "true"
spec:
  policyName: intentctl-approvals
  validationActions: [Deny]
---
# Source: intent-controller/templates/admission-controller-only.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-controller-only
  labels:
    intentctl.dev/guard: "true"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [intentctl.dev]
        apiVersions: ["*"]
        scope: "*"
        operations: [CREATE, UPDATE, DELETE]
        resources: [capabilityplans, taskgraphs, records, intents/status]
  matchConditions:
    - name: not-the-controller
      expression: >-
        request.userInfo.username != 'system:serviceaccount:intentctl-system:intentctl'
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
# Source: intent-controller/templates/admission-controller-only.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-controller-only
  labels:
    intentctl.dev/guard: "true"
spec:
  policyName: intentctl-controller-only
  validationActions: [Deny]
---
# Source: intent-controller/templates/admission-fields.yaml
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
      - taskgraphs
      - approvals
      - intentpolicies
      - capabilities
      - recipes
  matchConditions:
  - name: more-than-metadata
    expression: oldObject == null || object.exists(key, key != 'metadata' && (!(key in oldObject) || object[key]
      != oldObject[key]))
  - name: not-the-controllers-graph
    expression: request.kind.kind != 'TaskGraph' || has(dyn(object).spec.proposal)
  - name: has-an-unknown-field
    expression: |-
      request.kind.kind == 'Intent' && !dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata', 'status'] || key == 'spec' && dyn(object).spec.all(key, key in ['answers', 'supersedes', 'lifecycle', 'desiredState'] || key == 'source' && dyn(object).spec.source.all(key, key in ['utterance']) || key == 'authorization' && dyn(object).spec.authorization.all(key, key in ['serviceAccountName']) || key == 'goals' && dyn(object).spec.goals.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])))) || key == 'nonGoals' && dyn(object).spec.nonGoals.all(item, item.all(key, key in ['id', 'description', 'match'])) || key == 'constraints' && dyn(object).spec.constraints.all(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])) || key == 'reservedDecisions' && dyn(object).spec.reservedDecisions.all(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'goals', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])) || key == 'options' && item.options.all(item, item.all(key, key in ['id', 'description'])) || key == 'answers' && item.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])))) || key == 'invariants' && dyn(object).spec.invariants.all(item, item.all(key, key in ['id', 'description', 'rule'] || key == 'objects' && item.objects.all(item, item.all(key, key in ['apiVersion', 'kind'] || key == 'metadata' && item.metadata.all(key, key in ['name', 'namespace']))))) || key == 'effects' && dyn(object).spec.effects.all(key, key in ['allowed', 'denied']) || key == 'risk' && dyn(object).spec.risk.all(key, key in ['ceiling']) || key == 'preferences' && dyn(object).spec.preferences.all(key, key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']) || key == 'budget' && dyn(object).spec.budget.all(key, key in ['cost', 'escalations']) || key == 'affectedSubjects' && dyn(object).spec.affectedSubjects.all(item, item.all(key, key in ['id', 'description', 'goals'])) || key == 'openQuestions' && dyn(object).spec.openQuestions.all(item, item.all(key, key in ['id', 'question', 'type', 'choices', 'blocks', 'assume'])) || key == 'assumptions' && dyn(object).spec.assumptions.all(item, item.all(key, key in ['id', 'statement', 'reason'])) || key == 'schedule' && dyn(object).spec.schedule.all(key, key in ['every', 'cron', 'timeZone', 'initial', 'carry']) || key == 'termination' && dyn(object).spec.termination.all(key, key in ['deadline', 'onFailure']))) ||
      request.kind.kind == 'TaskGraph' && !dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata'] || key == 'spec' && dyn(object).spec.all(key, key in ['intent', 'intentHash'] || key == 'tasks' && dyn(object).spec.tasks.all(item, item.all(key, key in ['id', 'outcome', 'dependsOn', 'affects', 'serves', 'expanded', 'definition'])) || key == 'coverage' && dyn(object).spec.coverage.all(key, key in ['uncovered'] || key == 'goals' && dyn(object).spec.coverage.goals.all(item, item.all(key, key in ['id', 'by'])) || key == 'nonGoals' && dyn(object).spec.coverage.nonGoals.all(item, item.all(key, key in ['id', 'by'])) || key == 'constraints' && dyn(object).spec.coverage.constraints.all(item, item.all(key, key in ['id', 'by'])) || key == 'decisions' && dyn(object).spec.coverage.decisions.all(item, item.all(key, key in ['id', 'by'])) || key == 'invariants' && dyn(object).spec.coverage.invariants.all(item, item.all(key, key in ['id', 'by'])) || key == 'success' && dyn(object).spec.coverage.success.all(item, item.all(key, key in ['id', 'by']))) || key == 'proposal' && dyn(object).spec.proposal.all(key, key in ['intentUid', 'serviceAccountName', 'proposer'] || key == 'tasks' && dyn(object).spec.proposal.tasks.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'supports', 'dependsOn', 'success', 'wait', 'timeout']))))) ||
      request.kind.kind == 'Approval' && !dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata'] || key == 'spec' && dyn(object).spec.all(key, key in ['intent', 'decision', 'digest', 'verdict', 'option', 'answers', 'comment', 'signedAt', 'signature', 'deliverer'] || key == 'approver' && dyn(object).spec.approver.all(key, key in ['username', 'groups']))) ||
      request.kind.kind == 'IntentPolicy' && !dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata'] || key == 'spec' && dyn(object).spec.all(key, key in ['namespaces', 'scheduledRunsKept'] || key == 'namespaceSelector' && dyn(object).spec.namespaceSelector.all(key, key in ['matchLabels'] || key == 'matchExpressions' && dyn(object).spec.namespaceSelector.matchExpressions.all(item, item.all(key, key in ['key', 'operator', 'values']))) || key == 'nonGoals' && dyn(object).spec.nonGoals.all(item, item.all(key, key in ['id', 'description', 'match'])) || key == 'constraints' && dyn(object).spec.constraints.all(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])) || key == 'reservedDecisions' && dyn(object).spec.reservedDecisions.all(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])))) || key == 'approvers' && dyn(object).spec.approvers.all(item, item.all(key, key in ['username', 'groups', 'keys'])) || key == 'effects' && dyn(object).spec.effects.all(key, key in ['allowed', 'denied']) || key == 'risk' && dyn(object).spec.risk.all(key, key in ['ceiling']) || key == 'preferences' && dyn(object).spec.preferences.all(key, key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']) || key == 'budget' && dyn(object).spec.budget.all(key, key in ['cost', 'escalations']) || key == 'caps' && dyn(object).spec.caps.all(key, key in ['openDecisions', 'costPerDay']))) ||
      request.kind.kind == 'Capability' && !dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata'] || key == 'spec' && dyn(object).spec.all(key, key in ['version', 'provides', 'description', 'keywords', 'effects', 'basis', 'idempotent', 'verify', 'inputSchema', 'outputSchema', 'cancellable', 'cost', 'risk', 'latency', 'deterministic', 'cacheable', 'attempts', 'concurrency'] || key == 'executor' && dyn(object).spec.executor.all(key, key in [] || key == 'http' && dyn(object).spec.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])))) || key == 'compensation' && dyn(object).spec.compensation.all(key, key in ['idempotent'] || key == 'executor' && dyn(object).spec.compensation.executor.all(key, key in [] || key == 'http' && dyn(object).spec.compensation.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.compensation.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.compensation.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.compensation.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.compensation.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.compensation.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.compensation.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.compensation.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.compensation.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.compensation.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.compensation.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.compensation.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.compensation.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.compensation.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.compensation.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames']))))))) ||
      request.kind.kind == 'Recipe' && !dyn(object).all(key, key in ['apiVersion', 'kind', 'metadata'] || key == 'spec' && dyn(object).spec.all(key, key in ['provides', 'version', 'description', 'keywords', 'outputs'] || key == 'phrases' && dyn(object).spec.phrases.all(item, item.all(key, key in ['language', 'text'])) || key == 'parameters' && dyn(object).spec.parameters.all(item, item.all(key, key in ['name', 'description', 'type', 'default'])) || key == 'goals' && dyn(object).spec.goals.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success']))))))
  validations:
  - expression: request.kind.kind != 'Intent'
    messageExpression: |-
      has(dyn(object).spec) && !dyn(object).spec.all(key, key in ['answers', 'supersedes', 'lifecycle', 'desiredState'] || key == 'source' && dyn(object).spec.source.all(key, key in ['utterance']) || key == 'authorization' && dyn(object).spec.authorization.all(key, key in ['serviceAccountName']) || key == 'goals' && dyn(object).spec.goals.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])))) || key == 'nonGoals' && dyn(object).spec.nonGoals.all(item, item.all(key, key in ['id', 'description', 'match'])) || key == 'constraints' && dyn(object).spec.constraints.all(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])) || key == 'reservedDecisions' && dyn(object).spec.reservedDecisions.all(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'goals', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])) || key == 'options' && item.options.all(item, item.all(key, key in ['id', 'description'])) || key == 'answers' && item.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])))) || key == 'invariants' && dyn(object).spec.invariants.all(item, item.all(key, key in ['id', 'description', 'rule'] || key == 'objects' && item.objects.all(item, item.all(key, key in ['apiVersion', 'kind'] || key == 'metadata' && item.metadata.all(key, key in ['name', 'namespace']))))) || key == 'effects' && dyn(object).spec.effects.all(key, key in ['allowed', 'denied']) || key == 'risk' && dyn(object).spec.risk.all(key, key in ['ceiling']) || key == 'preferences' && dyn(object).spec.preferences.all(key, key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']) || key == 'budget' && dyn(object).spec.budget.all(key, key in ['cost', 'escalations']) || key == 'affectedSubjects' && dyn(object).spec.affectedSubjects.all(item, item.all(key, key in ['id', 'description', 'goals'])) || key == 'openQuestions' && dyn(object).spec.openQuestions.all(item, item.all(key, key in ['id', 'question', 'type', 'choices', 'blocks', 'assume'])) || key == 'assumptions' && dyn(object).spec.assumptions.all(item, item.all(key, key in ['id', 'statement', 'reason'])) || key == 'schedule' && dyn(object).spec.schedule.all(key, key in ['every', 'cron', 'timeZone', 'initial', 'carry']) || key == 'termination' && dyn(object).spec.termination.all(key, key in ['deadline', 'onFailure'])) ? (has(dyn(object).spec.source) && !dyn(object).spec.source.all(key, key in ['utterance']) ? ('unknown field spec.source.' + (size(dyn(object).spec.source) > 1000 ? dyn({}) : dyn(object).spec.source).filter(key, !(key in ['utterance']))[0] + '; the fields here are utterance') :
      has(dyn(object).spec.authorization) && !dyn(object).spec.authorization.all(key, key in ['serviceAccountName']) ? ('unknown field spec.authorization.' + (size(dyn(object).spec.authorization) > 1000 ? dyn({}) : dyn(object).spec.authorization).filter(key, !(key in ['serviceAccountName']))[0] + '; the fields here are serviceAccountName') :
      has(dyn(object).spec.goals) && !dyn(object).spec.goals.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])))) ? ([dyn(object).spec.goals.map(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])))).indexOf(false)].map(index0, has(dyn(object).spec.goals[index0].forEach) && !dyn(object).spec.goals[index0].forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) ? ('unknown field spec.goals[' + string(index0) + '].forEach.' + (size(dyn(object).spec.goals[index0].forEach) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].forEach).filter(key, !(key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']))[0] + '; the fields here are items, key, priority, more, max, maxDepth, maxCost, waves, tolerate') :
      has(dyn(object).spec.goals[index0].proposers) && !dyn(object).spec.goals[index0].proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && dyn(object).spec.goals[index0].proposers.reviewers.all(key, key in ['users', 'groups'])) ? (has(dyn(object).spec.goals[index0].proposers.reviewers) && !dyn(object).spec.goals[index0].proposers.reviewers.all(key, key in ['users', 'groups']) ? ('unknown field spec.goals[' + string(index0) + '].proposers.reviewers.' + (size(dyn(object).spec.goals[index0].proposers.reviewers) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].proposers.reviewers).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups') :
      'unknown field spec.goals[' + string(index0) + '].proposers.' + (size(dyn(object).spec.goals[index0].proposers) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].proposers).filter(key, !(key in ['capabilities', 'compare', 'tolerance', 'quorum', 'reviewers']))[0] + '; the fields here are capabilities, compare, tolerance, quorum, reviewers') :
      has(dyn(object).spec.goals[index0].alternatives) && !dyn(object).spec.goals[index0].alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])) ? ([dyn(object).spec.goals[index0].alternatives.map(item, item.all(key, key in ['outcome', 'inputs', 'success'])).indexOf(false)].map(index1, 'unknown field spec.goals[' + string(index0) + '].alternatives[' + string(index1) + '].' + (size(dyn(object).spec.goals[index0].alternatives[index1]) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].alternatives[index1]).filter(key, !(key in ['outcome', 'inputs', 'success']))[0] + '; the fields here are outcome, inputs, success')[0]) :
      'unknown field spec.goals[' + string(index0) + '].' + (size(dyn(object).spec.goals[index0]) > 1000 ? dyn({}) : dyn(object).spec.goals[index0]).filter(key, !(key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'forEach', 'proposers', 'promotes', 'alternatives', 'serves']))[0] + '; the fields here are id, description, outcome, inputs, dependsOn, success, wait, timeout, irreversible, keep, when, priority, forEach, proposers, promotes, alternatives, serves')[0]) :
      has(dyn(object).spec.nonGoals) && !dyn(object).spec.nonGoals.all(item, item.all(key, key in ['id', 'description', 'match'])) ? ([dyn(object).spec.nonGoals.map(item, item.all(key, key in ['id', 'description', 'match'])).indexOf(false)].map(index0, 'unknown field spec.nonGoals[' + string(index0) + '].' + (size(dyn(object).spec.nonGoals[index0]) > 1000 ? dyn({}) : dyn(object).spec.nonGoals[index0]).filter(key, !(key in ['id', 'description', 'match']))[0] + '; the fields here are id, description, match')[0]) :
      has(dyn(object).spec.constraints) && !dyn(object).spec.constraints.all(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])) ? ([dyn(object).spec.constraints.map(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])).indexOf(false)].map(index0, 'unknown field spec.constraints[' + string(index0) + '].' + (size(dyn(object).spec.constraints[index0]) > 1000 ? dyn({}) : dyn(object).spec.constraints[index0]).filter(key, !(key in ['id', 'description', 'rule', 'strength', 'weight', 'source']))[0] + '; the fields here are id, description, rule, strength, weight, source')[0]) :
      has(dyn(object).spec.reservedDecisions) && !dyn(object).spec.reservedDecisions.all(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'goals', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])) || key == 'options' && item.options.all(item, item.all(key, key in ['id', 'description'])) || key == 'answers' && item.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])))) ? ([dyn(object).spec.reservedDecisions.map(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'goals', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])) || key == 'options' && item.options.all(item, item.all(key, key in ['id', 'description'])) || key == 'answers' && item.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])))).indexOf(false)].map(index0, has(dyn(object).spec.reservedDecisions[index0].owners) && !dyn(object).spec.reservedDecisions[index0].owners.all(key, key in ['users', 'groups']) ? ('unknown field spec.reservedDecisions[' + string(index0) + '].owners.' + (size(dyn(object).spec.reservedDecisions[index0].owners) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0].owners).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups') :
      has(dyn(object).spec.reservedDecisions[index0].evidence) && !dyn(object).spec.reservedDecisions[index0].evidence.all(item, item.all(key, key in ['id', 'description', 'value'])) ? ([dyn(object).spec.reservedDecisions[index0].evidence.map(item, item.all(key, key in ['id', 'description', 'value'])).indexOf(false)].map(index1, 'unknown field spec.reservedDecisions[' + string(index0) + '].evidence[' + string(index1) + '].' + (size(dyn(object).spec.reservedDecisions[index0].evidence[index1]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0].evidence[index1]).filter(key, !(key in ['id', 'description', 'value']))[0] + '; the fields here are id, description, value')[0]) :
      has(dyn(object).spec.reservedDecisions[index0].options) && !dyn(object).spec.reservedDecisions[index0].options.all(item, item.all(key, key in ['id', 'description'])) ? ([dyn(object).spec.reservedDecisions[index0].options.map(item, item.all(key, key in ['id', 'description'])).indexOf(false)].map(index1, 'unknown field spec.reservedDecisions[' + string(index0) + '].options[' + string(index1) + '].' + (size(dyn(object).spec.reservedDecisions[index0].options[index1]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0].options[index1]).filter(key, !(key in ['id', 'description']))[0] + '; the fields here are id, description')[0]) :
      has(dyn(object).spec.reservedDecisions[index0].answers) && !dyn(object).spec.reservedDecisions[index0].answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])) ? ([dyn(object).spec.reservedDecisions[index0].answers.map(item, item.all(key, key in ['id', 'question', 'type', 'choices'])).indexOf(false)].map(index1, 'unknown field spec.reservedDecisions[' + string(index0) + '].answers[' + string(index1) + '].' + (size(dyn(object).spec.reservedDecisions[index0].answers[index1]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0].answers[index1]).filter(key, !(key in ['id', 'question', 'type', 'choices']))[0] + '; the fields here are id, question, type, choices')[0]) :
      'unknown field spec.reservedDecisions[' + string(index0) + '].' + (size(dyn(object).spec.reservedDecisions[index0]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0]).filter(key, !(key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'evidence', 'timeout', 'onTimeout', 'goals', 'match', 'options', 'answers']))[0] + '; the fields here are id, question, owners, quorum, validFor, allowSelfApproval, consequences, evidence, timeout, onTimeout, goals, match, options, answers')[0]) :
      has(dyn(object).spec.invariants) && !dyn(object).spec.invariants.all(item, item.all(key, key in ['id', 'description', 'rule'] || key == 'objects' && item.objects.all(item, item.all(key, key in ['apiVersion', 'kind'] || key == 'metadata' && item.metadata.all(key, key in ['name', 'namespace']))))) ? ([dyn(object).spec.invariants.map(item, item.all(key, key in ['id', 'description', 'rule'] || key == 'objects' && item.objects.all(item, item.all(key, key in ['apiVersion', 'kind'] || key == 'metadata' && item.metadata.all(key, key in ['name', 'namespace']))))).indexOf(false)].map(index0, has(dyn(object).spec.invariants[index0].objects) && !dyn(object).spec.invariants[index0].objects.all(item, item.all(key, key in ['apiVersion', 'kind'] || key == 'metadata' && item.metadata.all(key, key in ['name', 'namespace']))) ? ([dyn(object).spec.invariants[index0].objects.map(item, item.all(key, key in ['apiVersion', 'kind'] || key == 'metadata' && item.metadata.all(key, key in ['name', 'namespace']))).indexOf(false)].map(index1, has(dyn(object).spec.invariants[index0].objects[index1].metadata) && !dyn(object).spec.invariants[index0].objects[index1].metadata.all(key, key in ['name', 'namespace']) ? ('unknown field spec.invariants[' + string(index0) + '].objects[' + string(index1) + '].metadata.' + (size(dyn(object).spec.invariants[index0].objects[index1].metadata) > 1000 ? dyn({}) : dyn(object).spec.invariants[index0].objects[index1].metadata).filter(key, !(key in ['name', 'namespace']))[0] + '; the fields here are name, namespace') :
      'unknown field spec.invariants[' + string(index0) + '].objects[' + string(index1) + '].' + (size(dyn(object).spec.invariants[index0].objects[index1]) > 1000 ? dyn({}) : dyn(object).spec.invariants[index0].objects[index1]).filter(key, !(key in ['apiVersion', 'kind', 'metadata']))[0] + '; the fields here are apiVersion, kind, metadata')[0]) :
      'unknown field spec.invariants[' + string(index0) + '].' + (size(dyn(object).spec.invariants[index0]) > 1000 ? dyn({}) : dyn(object).spec.invariants[index0]).filter(key, !(key in ['id', 'description', 'objects', 'rule']))[0] + '; the fields here are id, description, objects, rule')[0]) :
      has(dyn(object).spec.effects) && !dyn(object).spec.effects.all(key, key in ['allowed', 'denied']) ? ('unknown field spec.effects.' + (size(dyn(object).spec.effects) > 1000 ? dyn({}) : dyn(object).spec.effects).filter(key, !(key in ['allowed', 'denied']))[0] + '; the fields here are allowed, denied') :
      has(dyn(object).spec.risk) && !dyn(object).spec.risk.all(key, key in ['ceiling']) ? ('unknown field spec.risk.' + (size(dyn(object).spec.risk) > 1000 ? dyn({}) : dyn(object).spec.risk).filter(key, !(key in ['ceiling']))[0] + '; the fields here are ceiling') :
      has(dyn(object).spec.preferences) && !dyn(object).spec.preferences.all(key, key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']) ? ('unknown field spec.preferences.' + (size(dyn(object).spec.preferences) > 1000 ? dyn({}) : dyn(object).spec.preferences).filter(key, !(key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']))[0] + '; the fields here are cost, risk, latency, irreversibility, verifiability, permissions') :
      has(dyn(object).spec.budget) && !dyn(object).spec.budget.all(key, key in ['cost', 'escalations']) ? ('unknown field spec.budget.' + (size(dyn(object).spec.budget) > 1000 ? dyn({}) : dyn(object).spec.budget).filter(key, !(key in ['cost', 'escalations']))[0] + '; the fields here are cost, escalations') :
      has(dyn(object).spec.affectedSubjects) && !dyn(object).spec.affectedSubjects.all(item, item.all(key, key in ['id', 'description', 'goals'])) ? ([dyn(object).spec.affectedSubjects.map(item, item.all(key, key in ['id', 'description', 'goals'])).indexOf(false)].map(index0, 'unknown field spec.affectedSubjects[' + string(index0) + '].' + (size(dyn(object).spec.affectedSubjects[index0]) > 1000 ? dyn({}) : dyn(object).spec.affectedSubjects[index0]).filter(key, !(key in ['id', 'description', 'goals']))[0] + '; the fields here are id, description, goals')[0]) :
      has(dyn(object).spec.openQuestions) && !dyn(object).spec.openQuestions.all(item, item.all(key, key in ['id', 'question', 'type', 'choices', 'blocks', 'assume'])) ? ([dyn(object).spec.openQuestions.map(item, item.all(key, key in ['id', 'question', 'type', 'choices', 'blocks', 'assume'])).indexOf(false)].map(index0, 'unknown field spec.openQuestions[' + string(index0) + '].' + (size(dyn(object).spec.openQuestions[index0]) > 1000 ? dyn({}) : dyn(object).spec.openQuestions[index0]).filter(key, !(key in ['id', 'question', 'type', 'choices', 'blocks', 'assume']))[0] + '; the fields here are id, question, type, choices, blocks, assume')[0]) :
      has(dyn(object).spec.assumptions) && !dyn(object).spec.assumptions.all(item, item.all(key, key in ['id', 'statement', 'reason'])) ? ([dyn(object).spec.assumptions.map(item, item.all(key, key in ['id', 'statement', 'reason'])).indexOf(false)].map(index0, 'unknown field spec.assumptions[' + string(index0) + '].' + (size(dyn(object).spec.assumptions[index0]) > 1000 ? dyn({}) : dyn(object).spec.assumptions[index0]).filter(key, !(key in ['id', 'statement', 'reason']))[0] + '; the fields here are id, statement, reason')[0]) :
      has(dyn(object).spec.schedule) && !dyn(object).spec.schedule.all(key, key in ['every', 'cron', 'timeZone', 'initial', 'carry']) ? ('unknown field spec.schedule.' + (size(dyn(object).spec.schedule) > 1000 ? dyn({}) : dyn(object).spec.schedule).filter(key, !(key in ['every', 'cron', 'timeZone', 'initial', 'carry']))[0] + '; the fields here are every, cron, timeZone, initial, carry') :
      has(dyn(object).spec.termination) && !dyn(object).spec.termination.all(key, key in ['deadline', 'onFailure']) ? ('unknown field spec.termination.' + (size(dyn(object).spec.termination) > 1000 ? dyn({}) : dyn(object).spec.termination).filter(key, !(key in ['deadline', 'onFailure']))[0] + '; the fields here are deadline, onFailure') :
      'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['source', 'authorization', 'goals', 'nonGoals', 'constraints', 'reservedDecisions', 'invariants', 'effects', 'risk', 'preferences', 'budget', 'affectedSubjects', 'openQuestions', 'answers', 'assumptions', 'supersedes', 'schedule', 'termination', 'lifecycle', 'desiredState']))[0] + '; the fields here are source, authorization, goals, nonGoals, constraints, reservedDecisions, invariants, effects, risk, preferences, budget, affectedSubjects, openQuestions, answers, assumptions, supersedes, schedule, termination, lifecycle, desiredState') :
      'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec', 'status']))[0] + '; the fields here are apiVersion, kind, metadata, spec, status'
    message: this Intent has an unknown field
  - expression: request.kind.kind != 'TaskGraph'
    messageExpression: |-
      has(dyn(object).spec) && !dyn(object).spec.all(key, key in ['intent', 'intentHash'] || key == 'tasks' && dyn(object).spec.tasks.all(item, item.all(key, key in ['id', 'outcome', 'dependsOn', 'affects', 'serves', 'expanded', 'definition'])) || key == 'coverage' && dyn(object).spec.coverage.all(key, key in ['uncovered'] || key == 'goals' && dyn(object).spec.coverage.goals.all(item, item.all(key, key in ['id', 'by'])) || key == 'nonGoals' && dyn(object).spec.coverage.nonGoals.all(item, item.all(key, key in ['id', 'by'])) || key == 'constraints' && dyn(object).spec.coverage.constraints.all(item, item.all(key, key in ['id', 'by'])) || key == 'decisions' && dyn(object).spec.coverage.decisions.all(item, item.all(key, key in ['id', 'by'])) || key == 'invariants' && dyn(object).spec.coverage.invariants.all(item, item.all(key, key in ['id', 'by'])) || key == 'success' && dyn(object).spec.coverage.success.all(item, item.all(key, key in ['id', 'by']))) || key == 'proposal' && dyn(object).spec.proposal.all(key, key in ['intentUid', 'serviceAccountName', 'proposer'] || key == 'tasks' && dyn(object).spec.proposal.tasks.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'supports', 'dependsOn', 'success', 'wait', 'timeout'])))) ? (has(dyn(object).spec.tasks) && !dyn(object).spec.tasks.all(item, item.all(key, key in ['id', 'outcome', 'dependsOn', 'affects', 'serves', 'expanded', 'definition'])) ? ([dyn(object).spec.tasks.map(item, item.all(key, key in ['id', 'outcome', 'dependsOn', 'affects', 'serves', 'expanded', 'definition'])).indexOf(false)].map(index0, 'unknown field spec.tasks[' + string(index0) + '].' + (size(dyn(object).spec.tasks[index0]) > 1000 ? dyn({}) : dyn(object).spec.tasks[index0]).filter(key, !(key in ['id', 'outcome', 'dependsOn', 'affects', 'serves', 'expanded', 'definition']))[0] + '; the fields here are id, outcome, dependsOn, affects, serves, expanded, definition')[0]) :
      has(dyn(object).spec.coverage) && !dyn(object).spec.coverage.all(key, key in ['uncovered'] || key == 'goals' && dyn(object).spec.coverage.goals.all(item, item.all(key, key in ['id', 'by'])) || key == 'nonGoals' && dyn(object).spec.coverage.nonGoals.all(item, item.all(key, key in ['id', 'by'])) || key == 'constraints' && dyn(object).spec.coverage.constraints.all(item, item.all(key, key in ['id', 'by'])) || key == 'decisions' && dyn(object).spec.coverage.decisions.all(item, item.all(key, key in ['id', 'by'])) || key == 'invariants' && dyn(object).spec.coverage.invariants.all(item, item.all(key, key in ['id', 'by'])) || key == 'success' && dyn(object).spec.coverage.success.all(item, item.all(key, key in ['id', 'by']))) ? (has(dyn(object).spec.coverage.goals) && !dyn(object).spec.coverage.goals.all(item, item.all(key, key in ['id', 'by'])) ? ([dyn(object).spec.coverage.goals.map(item, item.all(key, key in ['id', 'by'])).indexOf(false)].map(index0, 'unknown field spec.coverage.goals[' + string(index0) + '].' + (size(dyn(object).spec.coverage.goals[index0]) > 1000 ? dyn({}) : dyn(object).spec.coverage.goals[index0]).filter(key, !(key in ['id', 'by']))[0] + '; the fields here are id, by')[0]) :
      has(dyn(object).spec.coverage.nonGoals) && !dyn(object).spec.coverage.nonGoals.all(item, item.all(key, key in ['id', 'by'])) ? ([dyn(object).spec.coverage.nonGoals.map(item, item.all(key, key in ['id', 'by'])).indexOf(false)].map(index0, 'unknown field spec.coverage.nonGoals[' + string(index0) + '].' + (size(dyn(object).spec.coverage.nonGoals[index0]) > 1000 ? dyn({}) : dyn(object).spec.coverage.nonGoals[index0]).filter(key, !(key in ['id', 'by']))[0] + '; the fields here are id, by')[0]) :
      has(dyn(object).spec.coverage.constraints) && !dyn(object).spec.coverage.constraints.all(item, item.all(key, key in ['id', 'by'])) ? ([dyn(object).spec.coverage.constraints.map(item, item.all(key, key in ['id', 'by'])).indexOf(false)].map(index0, 'unknown field spec.coverage.constraints[' + string(index0) + '].' + (size(dyn(object).spec.coverage.constraints[index0]) > 1000 ? dyn({}) : dyn(object).spec.coverage.constraints[index0]).filter(key, !(key in ['id', 'by']))[0] + '; the fields here are id, by')[0]) :
      has(dyn(object).spec.coverage.decisions) && !dyn(object).spec.coverage.decisions.all(item, item.all(key, key in ['id', 'by'])) ? ([dyn(object).spec.coverage.decisions.map(item, item.all(key, key in ['id', 'by'])).indexOf(false)].map(index0, 'unknown field spec.coverage.decisions[' + string(index0) + '].' + (size(dyn(object).spec.coverage.decisions[index0]) > 1000 ? dyn({}) : dyn(object).spec.coverage.decisions[index0]).filter(key, !(key in ['id', 'by']))[0] + '; the fields here are id, by')[0]) :
      has(dyn(object).spec.coverage.invariants) && !dyn(object).spec.coverage.invariants.all(item, item.all(key, key in ['id', 'by'])) ? ([dyn(object).spec.coverage.invariants.map(item, item.all(key, key in ['id', 'by'])).indexOf(false)].map(index0, 'unknown field spec.coverage.invariants[' + string(index0) + '].' + (size(dyn(object).spec.coverage.invariants[index0]) > 1000 ? dyn({}) : dyn(object).spec.coverage.invariants[index0]).filter(key, !(key in ['id', 'by']))[0] + '; the fields here are id, by')[0]) :
      has(dyn(object).spec.coverage.success) && !dyn(object).spec.coverage.success.all(item, item.all(key, key in ['id', 'by'])) ? ([dyn(object).spec.coverage.success.map(item, item.all(key, key in ['id', 'by'])).indexOf(false)].map(index0, 'unknown field spec.coverage.success[' + string(index0) + '].' + (size(dyn(object).spec.coverage.success[index0]) > 1000 ? dyn({}) : dyn(object).spec.coverage.success[index0]).filter(key, !(key in ['id', 'by']))[0] + '; the fields here are id, by')[0]) :
      'unknown field spec.coverage.' + (size(dyn(object).spec.coverage) > 1000 ? dyn({}) : dyn(object).spec.coverage).filter(key, !(key in ['goals', 'nonGoals', 'constraints', 'decisions', 'invariants', 'success', 'uncovered']))[0] + '; the fields here are goals, nonGoals, constraints, decisions, invariants, success, uncovered') :
      has(dyn(object).spec.proposal) && !dyn(object).spec.proposal.all(key, key in ['intentUid', 'serviceAccountName', 'proposer'] || key == 'tasks' && dyn(object).spec.proposal.tasks.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'supports', 'dependsOn', 'success', 'wait', 'timeout']))) ? (has(dyn(object).spec.proposal.tasks) && !dyn(object).spec.proposal.tasks.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'supports', 'dependsOn', 'success', 'wait', 'timeout'])) ? ([dyn(object).spec.proposal.tasks.map(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'supports', 'dependsOn', 'success', 'wait', 'timeout'])).indexOf(false)].map(index0, 'unknown field spec.proposal.tasks[' + string(index0) + '].' + (size(dyn(object).spec.proposal.tasks[index0]) > 1000 ? dyn({}) : dyn(object).spec.proposal.tasks[index0]).filter(key, !(key in ['id', 'description', 'outcome', 'inputs', 'supports', 'dependsOn', 'success', 'wait', 'timeout']))[0] + '; the fields here are id, description, outcome, inputs, supports, dependsOn, success, wait, timeout')[0]) :
      'unknown field spec.proposal.' + (size(dyn(object).spec.proposal) > 1000 ? dyn({}) : dyn(object).spec.proposal).filter(key, !(key in ['intentUid', 'serviceAccountName', 'proposer', 'tasks']))[0] + '; the fields here are intentUid, serviceAccountName, proposer, tasks') :
      'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['intent', 'intentHash', 'tasks', 'coverage', 'proposal']))[0] + '; the fields here are intent, intentHash, tasks, coverage, proposal') :
      'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec'
    message: this TaskGraph has an unknown field
  - expression: request.kind.kind != 'Approval'
    messageExpression: |-
      has(dyn(object).spec) && !dyn(object).spec.all(key, key in ['intent', 'decision', 'digest', 'verdict', 'option', 'answers', 'comment', 'signedAt', 'signature', 'deliverer'] || key == 'approver' && dyn(object).spec.approver.all(key, key in ['username', 'groups'])) ? (has(dyn(object).spec.approver) && !dyn(object).spec.approver.all(key, key in ['username', 'groups']) ? ('unknown field spec.approver.' + (size(dyn(object).spec.approver) > 1000 ? dyn({}) : dyn(object).spec.approver).filter(key, !(key in ['username', 'groups']))[0] + '; the fields here are username, groups') :
      'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['intent', 'decision', 'digest', 'verdict', 'option', 'answers', 'comment', 'approver', 'signedAt', 'signature', 'deliverer']))[0] + '; the fields here are intent, decision, digest, verdict, option, answers, comment, approver, signedAt, signature, deliverer') :
      'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec'
    message: this Approval has an unknown field
  - expression: request.kind.kind != 'IntentPolicy'
    messageExpression: |-
      has(dyn(object).spec) && !dyn(object).spec.all(key, key in ['namespaces', 'scheduledRunsKept'] || key == 'namespaceSelector' && dyn(object).spec.namespaceSelector.all(key, key in ['matchLabels'] || key == 'matchExpressions' && dyn(object).spec.namespaceSelector.matchExpressions.all(item, item.all(key, key in ['key', 'operator', 'values']))) || key == 'nonGoals' && dyn(object).spec.nonGoals.all(item, item.all(key, key in ['id', 'description', 'match'])) || key == 'constraints' && dyn(object).spec.constraints.all(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])) || key == 'reservedDecisions' && dyn(object).spec.reservedDecisions.all(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])))) || key == 'approvers' && dyn(object).spec.approvers.all(item, item.all(key, key in ['username', 'groups', 'keys'])) || key == 'effects' && dyn(object).spec.effects.all(key, key in ['allowed', 'denied']) || key == 'risk' && dyn(object).spec.risk.all(key, key in ['ceiling']) || key == 'preferences' && dyn(object).spec.preferences.all(key, key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']) || key == 'budget' && dyn(object).spec.budget.all(key, key in ['cost', 'escalations']) || key == 'caps' && dyn(object).spec.caps.all(key, key in ['openDecisions', 'costPerDay'])) ? (has(dyn(object).spec.namespaceSelector) && !dyn(object).spec.namespaceSelector.all(key, key in ['matchLabels'] || key == 'matchExpressions' && dyn(object).spec.namespaceSelector.matchExpressions.all(item, item.all(key, key in ['key', 'operator', 'values']))) ? (has(dyn(object).spec.namespaceSelector.matchExpressions) && !dyn(object).spec.namespaceSelector.matchExpressions.all(item, item.all(key, key in ['key', 'operator', 'values'])) ? ([dyn(object).spec.namespaceSelector.matchExpressions.map(item, item.all(key, key in ['key', 'operator', 'values'])).indexOf(false)].map(index0, 'unknown field spec.namespaceSelector.matchExpressions[' + string(index0) + '].' + (size(dyn(object).spec.namespaceSelector.matchExpressions[index0]) > 1000 ? dyn({}) : dyn(object).spec.namespaceSelector.matchExpressions[index0]).filter(key, !(key in ['key', 'operator', 'values']))[0] + '; the fields here are key, operator, values')[0]) :
      'unknown field spec.namespaceSelector.' + (size(dyn(object).spec.namespaceSelector) > 1000 ? dyn({}) : dyn(object).spec.namespaceSelector).filter(key, !(key in ['matchLabels', 'matchExpressions']))[0] + '; the fields here are matchLabels, matchExpressions') :
      has(dyn(object).spec.nonGoals) && !dyn(object).spec.nonGoals.all(item, item.all(key, key in ['id', 'description', 'match'])) ? ([dyn(object).spec.nonGoals.map(item, item.all(key, key in ['id', 'description', 'match'])).indexOf(false)].map(index0, 'unknown field spec.nonGoals[' + string(index0) + '].' + (size(dyn(object).spec.nonGoals[index0]) > 1000 ? dyn({}) : dyn(object).spec.nonGoals[index0]).filter(key, !(key in ['id', 'description', 'match']))[0] + '; the fields here are id, description, match')[0]) :
      has(dyn(object).spec.constraints) && !dyn(object).spec.constraints.all(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])) ? ([dyn(object).spec.constraints.map(item, item.all(key, key in ['id', 'description', 'rule', 'strength', 'weight', 'source'])).indexOf(false)].map(index0, 'unknown field spec.constraints[' + string(index0) + '].' + (size(dyn(object).spec.constraints[index0]) > 1000 ? dyn({}) : dyn(object).spec.constraints[index0]).filter(key, !(key in ['id', 'description', 'rule', 'strength', 'weight', 'source']))[0] + '; the fields here are id, description, rule, strength, weight, source')[0]) :
      has(dyn(object).spec.reservedDecisions) && !dyn(object).spec.reservedDecisions.all(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])))) ? ([dyn(object).spec.reservedDecisions.map(item, item.all(key, key in ['id', 'question', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'timeout', 'onTimeout', 'match'] || key == 'owners' && item.owners.all(key, key in ['users', 'groups']) || key == 'evidence' && item.evidence.all(item, item.all(key, key in ['id', 'description', 'value'])))).indexOf(false)].map(index0, has(dyn(object).spec.reservedDecisions[index0].owners) && !dyn(object).spec.reservedDecisions[index0].owners.all(key, key in ['users', 'groups']) ? ('unknown field spec.reservedDecisions[' + string(index0) + '].owners.' + (size(dyn(object).spec.reservedDecisions[index0].owners) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0].owners).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups') :
      has(dyn(object).spec.reservedDecisions[index0].evidence) && !dyn(object).spec.reservedDecisions[index0].evidence.all(item, item.all(key, key in ['id', 'description', 'value'])) ? ([dyn(object).spec.reservedDecisions[index0].evidence.map(item, item.all(key, key in ['id', 'description', 'value'])).indexOf(false)].map(index1, 'unknown field spec.reservedDecisions[' + string(index0) + '].evidence[' + string(index1) + '].' + (size(dyn(object).spec.reservedDecisions[index0].evidence[index1]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0].evidence[index1]).filter(key, !(key in ['id', 'description', 'value']))[0] + '; the fields here are id, description, value')[0]) :
      'unknown field spec.reservedDecisions[' + string(index0) + '].' + (size(dyn(object).spec.reservedDecisions[index0]) > 1000 ? dyn({}) : dyn(object).spec.reservedDecisions[index0]).filter(key, !(key in ['id', 'question', 'owners', 'quorum', 'validFor', 'allowSelfApproval', 'consequences', 'evidence', 'timeout', 'onTimeout', 'match']))[0] + '; the fields here are id, question, owners, quorum, validFor, allowSelfApproval, consequences, evidence, timeout, onTimeout, match')[0]) :
      has(dyn(object).spec.approvers) && !dyn(object).spec.approvers.all(item, item.all(key, key in ['username', 'groups', 'keys'])) ? ([dyn(object).spec.approvers.map(item, item.all(key, key in ['username', 'groups', 'keys'])).indexOf(false)].map(index0, 'unknown field spec.approvers[' + string(index0) + '].' + (size(dyn(object).spec.approvers[index0]) > 1000 ? dyn({}) : dyn(object).spec.approvers[index0]).filter(key, !(key in ['username', 'groups', 'keys']))[0] + '; the fields here are username, groups, keys')[0]) :
      has(dyn(object).spec.effects) && !dyn(object).spec.effects.all(key, key in ['allowed', 'denied']) ? ('unknown field spec.effects.' + (size(dyn(object).spec.effects) > 1000 ? dyn({}) : dyn(object).spec.effects).filter(key, !(key in ['allowed', 'denied']))[0] + '; the fields here are allowed, denied') :
      has(dyn(object).spec.risk) && !dyn(object).spec.risk.all(key, key in ['ceiling']) ? ('unknown field spec.risk.' + (size(dyn(object).spec.risk) > 1000 ? dyn({}) : dyn(object).spec.risk).filter(key, !(key in ['ceiling']))[0] + '; the fields here are ceiling') :
      has(dyn(object).spec.preferences) && !dyn(object).spec.preferences.all(key, key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']) ? ('unknown field spec.preferences.' + (size(dyn(object).spec.preferences) > 1000 ? dyn({}) : dyn(object).spec.preferences).filter(key, !(key in ['cost', 'risk', 'latency', 'irreversibility', 'verifiability', 'permissions']))[0] + '; the fields here are cost, risk, latency, irreversibility, verifiability, permissions') :
      has(dyn(object).spec.budget) && !dyn(object).spec.budget.all(key, key in ['cost', 'escalations']) ? ('unknown field spec.budget.' + (size(dyn(object).spec.budget) > 1000 ? dyn({}) : dyn(object).spec.budget).filter(key, !(key in ['cost', 'escalations']))[0] + '; the fields here are cost, escalations') :
      has(dyn(object).spec.caps) && !dyn(object).spec.caps.all(key, key in ['openDecisions', 'costPerDay']) ? ('unknown field spec.caps.' + (size(dyn(object).spec.caps) > 1000 ? dyn({}) : dyn(object).spec.caps).filter(key, !(key in ['openDecisions', 'costPerDay']))[0] + '; the fields here are openDecisions, costPerDay') :
      'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['namespaces', 'namespaceSelector', 'nonGoals', 'constraints', 'reservedDecisions', 'approvers', 'effects', 'risk', 'preferences', 'budget', 'caps', 'scheduledRunsKept']))[0] + '; the fields here are namespaces, namespaceSelector, nonGoals, constraints, reservedDecisions, approvers, effects, risk, preferences, budget, caps, scheduledRunsKept') :
      'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec'
    message: this IntentPolicy has an unknown field
  - expression: request.kind.kind != 'Capability'
    messageExpression: |-
      has(dyn(object).spec) && !dyn(object).spec.all(key, key in ['version', 'provides', 'description', 'keywords', 'effects', 'basis', 'idempotent', 'verify', 'inputSchema', 'outputSchema', 'cancellable', 'cost', 'risk', 'latency', 'deterministic', 'cacheable', 'attempts', 'concurrency'] || key == 'executor' && dyn(object).spec.executor.all(key, key in [] || key == 'http' && dyn(object).spec.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])))) || key == 'compensation' && dyn(object).spec.compensation.all(key, key in ['idempotent'] || key == 'executor' && dyn(object).spec.compensation.executor.all(key, key in [] || key == 'http' && dyn(object).spec.compensation.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.compensation.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.compensation.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.compensation.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.compensation.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.compensation.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.compensation.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.compensation.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.compensation.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.compensation.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.compensation.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.compensation.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.compensation.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.compensation.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.compensation.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])))))) ? (has(dyn(object).spec.executor) && !dyn(object).spec.executor.all(key, key in [] || key == 'http' && dyn(object).spec.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])))) ? (has(dyn(object).spec.executor.http) && !dyn(object).spec.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.executor.http.rest.all(key, key in ['method', 'path'])) ? (has(dyn(object).spec.executor.http.credential) && !dyn(object).spec.executor.http.credential.all(key, key in ['secret', 'key', 'header']) ? ('unknown field spec.executor.http.credential.' + (size(dyn(object).spec.executor.http.credential) > 1000 ? dyn({}) : dyn(object).spec.executor.http.credential).filter(key, !(key in ['secret', 'key', 'header']))[0] + '; the fields here are secret, key, header') :
      has(dyn(object).spec.executor.http.rest) && !dyn(object).spec.executor.http.rest.all(key, key in ['method', 'path']) ? ('unknown field spec.executor.http.rest.' + (size(dyn(object).spec.executor.http.rest) > 1000 ? dyn({}) : dyn(object).spec.executor.http.rest).filter(key, !(key in ['method', 'path']))[0] + '; the fields here are method, path') :
      'unknown field spec.executor.http.' + (size(dyn(object).spec.executor.http) > 1000 ? dyn({}) : dyn(object).spec.executor.http).filter(key, !(key in ['url', 'credential', 'timeout', 'rest']))[0] + '; the fields here are url, credential, timeout, rest') :
      has(dyn(object).spec.executor.mcp) && !dyn(object).spec.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) ? (has(dyn(object).spec.executor.mcp.credential) && !dyn(object).spec.executor.mcp.credential.all(key, key in ['secret', 'key', 'header']) ? ('unknown field spec.executor.mcp.credential.' + (size(dyn(object).spec.executor.mcp.credential) > 1000 ? dyn({}) : dyn(object).spec.executor.mcp.credential).filter(key, !(key in ['secret', 'key', 'header']))[0] + '; the fields here are secret, key, header') :
      'unknown field spec.executor.mcp.' + (size(dyn(object).spec.executor.mcp) > 1000 ? dyn({}) : dyn(object).spec.executor.mcp).filter(key, !(key in ['url', 'credential', 'timeout', 'tool']))[0] + '; the fields here are url, credential, timeout, tool') :
      has(dyn(object).spec.executor.model) && !dyn(object).spec.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) ? (has(dyn(object).spec.executor.model.credential) && !dyn(object).spec.executor.model.credential.all(key, key in ['secret', 'key', 'header']) ? ('unknown field spec.executor.model.credential.' + (size(dyn(object).spec.executor.model.credential) > 1000 ? dyn({}) : dyn(object).spec.executor.model.credential).filter(key, !(key in ['secret', 'key', 'header']))[0] + '; the fields here are secret, key, header') :
      has(dyn(object).spec.executor.model.tools) && !dyn(object).spec.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters'])) ? ([dyn(object).spec.executor.model.tools.map(item, item.all(key, key in ['name', 'description', 'parameters'])).indexOf(false)].map(index0, 'unknown field spec.executor.model.tools[' + string(index0) + '].' + (size(dyn(object).spec.executor.model.tools[index0]) > 1000 ? dyn({}) : dyn(object).spec.executor.model.tools[index0]).filter(key, !(key in ['name', 'description', 'parameters']))[0] + '; the fields here are name, description, parameters')[0]) :
      'unknown field spec.executor.model.' + (size(dyn(object).spec.executor.model) > 1000 ? dyn({}) : dyn(object).spec.executor.model).filter(key, !(key in ['url', 'credential', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens', 'tools']))[0] + '; the fields here are url, credential, timeout, model, modelVersion, promptContract, temperature, maxTokens, tools') :
      has(dyn(object).spec.executor.human) && !dyn(object).spec.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) ? (has(dyn(object).spec.executor.human.owners) && !dyn(object).spec.executor.human.owners.all(key, key in ['users', 'groups']) ? ('unknown field spec.executor.human.owners.' + (size(dyn(object).spec.executor.human.owners) > 1000 ? dyn({}) : dyn(object).spec.executor.human.owners).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups') :
      has(dyn(object).spec.executor.human.answers) && !dyn(object).spec.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])) ? ([dyn(object).spec.executor.human.answers.map(item, item.all(key, key in ['id', 'question', 'type', 'choices'])).indexOf(false)].map(index0, 'unknown field spec.executor.human.answers[' + string(index0) + '].' + (size(dyn(object).spec.executor.human.answers[index0]) > 1000 ? dyn({}) : dyn(object).spec.executor.human.answers[index0]).filter(key, !(key in ['id', 'question', 'type', 'choices']))[0] + '; the fields here are id, question, type, choices')[0]) :
      'unknown field spec.executor.human.' + (size(dyn(object).spec.executor.human) > 1000 ? dyn({}) : dyn(object).spec.executor.human).filter(key, !(key in ['instructions', 'owners', 'answers']))[0] + '; the fields here are instructions, owners, answers') :
      has(dyn(object).spec.executor.job) && !dyn(object).spec.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames']))) ? (has(dyn(object).spec.executor.job.env) && !dyn(object).spec.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) ? ([dyn(object).spec.executor.job.env.map(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))).indexOf(false)].map(index0, has(dyn(object).spec.executor.job.env[index0].valueFrom) && !dyn(object).spec.executor.job.env[index0].valueFrom.all(key, key in [] || key == 'secretKeyRef' && dyn(object).spec.executor.job.env[index0].valueFrom.secretKeyRef.all(key, key in ['name', 'key'])) ? (has(dyn(object).spec.executor.job.env[index0].valueFrom.secretKeyRef) && !dyn(object).spec.executor.job.env[index0].valueFrom.secretKeyRef.all(key, key in ['name', 'key']) ? ('unknown field spec.executor.job.env[' + string(index0) + '].valueFrom.secretKeyRef.' + (size(dyn(object).spec.executor.job.env[index0].valueFrom.secretKeyRef) > 1000 ? dyn({}) : dyn(object).spec.executor.job.env[index0].valueFrom.secretKeyRef).filter(key, !(key in ['name', 'key']))[0] + '; the fields here are name, key') :
      'unknown field spec.executor.job.env[' + string(index0) + '].valueFrom.' + (size(dyn(object).spec.executor.job.env[index0].valueFrom) > 1000 ? dyn({}) : dyn(object).spec.executor.job.env[index0].valueFrom).filter(key, !(key in ['secretKeyRef']))[0] + '; the fields here are secretKeyRef') :
      'unknown field spec.executor.job.env[' + string(index0) + '].' + (size(dyn(object).spec.executor.job.env[index0]) > 1000 ? dyn({}) : dyn(object).spec.executor.job.env[index0]).filter(key, !(key in ['name', 'value', 'valueFrom']))[0] + '; the fields here are name, value, valueFrom')[0]) :
      has(dyn(object).spec.executor.job.resources) && !dyn(object).spec.executor.job.resources.all(key, key in ['requests', 'limits']) ? ('unknown field spec.executor.job.resources.' + (size(dyn(object).spec.executor.job.resources) > 1000 ? dyn({}) : dyn(object).spec.executor.job.resources).filter(key, !(key in ['requests', 'limits']))[0] + '; the fields here are requests, limits') :
      has(dyn(object).spec.executor.job.rules) && !dyn(object).spec.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])) ? ([dyn(object).spec.executor.job.rules.map(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])).indexOf(false)].map(index0, 'unknown field spec.executor.job.rules[' + string(index0) + '].' + (size(dyn(object).spec.executor.job.rules[index0]) > 1000 ? dyn({}) : dyn(object).spec.executor.job.rules[index0]).filter(key, !(key in ['apiGroups', 'resources', 'verbs', 'resourceNames']))[0] + '; the fields here are apiGroups, resources, verbs, resourceNames')[0]) :
      'unknown field spec.executor.job.' + (size(dyn(object).spec.executor.job) > 1000 ? dyn({}) : dyn(object).spec.executor.job).filter(key, !(key in ['image', 'command', 'args', 'env', 'resources', 'rules']))[0] + '; the fields here are image, command, args, env, resources, rules') :
      'unknown field spec.executor.' + (size(dyn(object).spec.executor) > 1000 ? dyn({}) : dyn(object).spec.executor).filter(key, !(key in ['http', 'mcp', 'model', 'human', 'job']))[0] + '; the fields here are http, mcp, model, human, job') :
      has(dyn(object).spec.compensation) && !dyn(object).spec.compensation.all(key, key in ['idempotent'] || key == 'executor' && dyn(object).spec.compensation.executor.all(key, key in [] || key == 'http' && dyn(object).spec.compensation.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.compensation.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.compensation.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.compensation.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.compensation.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.compensation.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.compensation.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.compensation.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.compensation.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.compensation.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.compensation.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.compensation.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.compensation.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.compensation.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.compensation.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames']))))) ? (has(dyn(object).spec.compensation.executor) && !dyn(object).spec.compensation.executor.all(key, key in [] || key == 'http' && dyn(object).spec.compensation.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.compensation.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.compensation.executor.http.rest.all(key, key in ['method', 'path'])) || key == 'mcp' && dyn(object).spec.compensation.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.compensation.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) || key == 'model' && dyn(object).spec.compensation.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.compensation.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.compensation.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) || key == 'human' && dyn(object).spec.compensation.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.compensation.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.compensation.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) || key == 'job' && dyn(object).spec.compensation.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.compensation.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.compensation.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.compensation.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])))) ? (has(dyn(object).spec.compensation.executor.http) && !dyn(object).spec.compensation.executor.http.all(key, key in ['url', 'timeout'] || key == 'credential' && dyn(object).spec.compensation.executor.http.credential.all(key, key in ['secret', 'key', 'header']) || key == 'rest' && dyn(object).spec.compensation.executor.http.rest.all(key, key in ['method', 'path'])) ? (has(dyn(object).spec.compensation.executor.http.credential) && !dyn(object).spec.compensation.executor.http.credential.all(key, key in ['secret', 'key', 'header']) ? ('unknown field spec.compensation.executor.http.credential.' + (size(dyn(object).spec.compensation.executor.http.credential) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.http.credential).filter(key, !(key in ['secret', 'key', 'header']))[0] + '; the fields here are secret, key, header') :
      has(dyn(object).spec.compensation.executor.http.rest) && !dyn(object).spec.compensation.executor.http.rest.all(key, key in ['method', 'path']) ? ('unknown field spec.compensation.executor.http.rest.' + (size(dyn(object).spec.compensation.executor.http.rest) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.http.rest).filter(key, !(key in ['method', 'path']))[0] + '; the fields here are method, path') :
      'unknown field spec.compensation.executor.http.' + (size(dyn(object).spec.compensation.executor.http) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.http).filter(key, !(key in ['url', 'credential', 'timeout', 'rest']))[0] + '; the fields here are url, credential, timeout, rest') :
      has(dyn(object).spec.compensation.executor.mcp) && !dyn(object).spec.compensation.executor.mcp.all(key, key in ['url', 'timeout', 'tool'] || key == 'credential' && dyn(object).spec.compensation.executor.mcp.credential.all(key, key in ['secret', 'key', 'header'])) ? (has(dyn(object).spec.compensation.executor.mcp.credential) && !dyn(object).spec.compensation.executor.mcp.credential.all(key, key in ['secret', 'key', 'header']) ? ('unknown field spec.compensation.executor.mcp.credential.' + (size(dyn(object).spec.compensation.executor.mcp.credential) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.mcp.credential).filter(key, !(key in ['secret', 'key', 'header']))[0] + '; the fields here are secret, key, header') :
      'unknown field spec.compensation.executor.mcp.' + (size(dyn(object).spec.compensation.executor.mcp) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.mcp).filter(key, !(key in ['url', 'credential', 'timeout', 'tool']))[0] + '; the fields here are url, credential, timeout, tool') :
      has(dyn(object).spec.compensation.executor.model) && !dyn(object).spec.compensation.executor.model.all(key, key in ['url', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens'] || key == 'credential' && dyn(object).spec.compensation.executor.model.credential.all(key, key in ['secret', 'key', 'header']) || key == 'tools' && dyn(object).spec.compensation.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters']))) ? (has(dyn(object).spec.compensation.executor.model.credential) && !dyn(object).spec.compensation.executor.model.credential.all(key, key in ['secret', 'key', 'header']) ? ('unknown field spec.compensation.executor.model.credential.' + (size(dyn(object).spec.compensation.executor.model.credential) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.model.credential).filter(key, !(key in ['secret', 'key', 'header']))[0] + '; the fields here are secret, key, header') :
      has(dyn(object).spec.compensation.executor.model.tools) && !dyn(object).spec.compensation.executor.model.tools.all(item, item.all(key, key in ['name', 'description', 'parameters'])) ? ([dyn(object).spec.compensation.executor.model.tools.map(item, item.all(key, key in ['name', 'description', 'parameters'])).indexOf(false)].map(index0, 'unknown field spec.compensation.executor.model.tools[' + string(index0) + '].' + (size(dyn(object).spec.compensation.executor.model.tools[index0]) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.model.tools[index0]).filter(key, !(key in ['name', 'description', 'parameters']))[0] + '; the fields here are name, description, parameters')[0]) :
      'unknown field spec.compensation.executor.model.' + (size(dyn(object).spec.compensation.executor.model) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.model).filter(key, !(key in ['url', 'credential', 'timeout', 'model', 'modelVersion', 'promptContract', 'temperature', 'maxTokens', 'tools']))[0] + '; the fields here are url, credential, timeout, model, modelVersion, promptContract, temperature, maxTokens, tools') :
      has(dyn(object).spec.compensation.executor.human) && !dyn(object).spec.compensation.executor.human.all(key, key in ['instructions'] || key == 'owners' && dyn(object).spec.compensation.executor.human.owners.all(key, key in ['users', 'groups']) || key == 'answers' && dyn(object).spec.compensation.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices']))) ? (has(dyn(object).spec.compensation.executor.human.owners) && !dyn(object).spec.compensation.executor.human.owners.all(key, key in ['users', 'groups']) ? ('unknown field spec.compensation.executor.human.owners.' + (size(dyn(object).spec.compensation.executor.human.owners) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.human.owners).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups') :
      has(dyn(object).spec.compensation.executor.human.answers) && !dyn(object).spec.compensation.executor.human.answers.all(item, item.all(key, key in ['id', 'question', 'type', 'choices'])) ? ([dyn(object).spec.compensation.executor.human.answers.map(item, item.all(key, key in ['id', 'question', 'type', 'choices'])).indexOf(false)].map(index0, 'unknown field spec.compensation.executor.human.answers[' + string(index0) + '].' + (size(dyn(object).spec.compensation.executor.human.answers[index0]) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.human.answers[index0]).filter(key, !(key in ['id', 'question', 'type', 'choices']))[0] + '; the fields here are id, question, type, choices')[0]) :
      'unknown field spec.compensation.executor.human.' + (size(dyn(object).spec.compensation.executor.human) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.human).filter(key, !(key in ['instructions', 'owners', 'answers']))[0] + '; the fields here are instructions, owners, answers') :
      has(dyn(object).spec.compensation.executor.job) && !dyn(object).spec.compensation.executor.job.all(key, key in ['image', 'command', 'args'] || key == 'env' && dyn(object).spec.compensation.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) || key == 'resources' && dyn(object).spec.compensation.executor.job.resources.all(key, key in ['requests', 'limits']) || key == 'rules' && dyn(object).spec.compensation.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames']))) ? (has(dyn(object).spec.compensation.executor.job.env) && !dyn(object).spec.compensation.executor.job.env.all(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))) ? ([dyn(object).spec.compensation.executor.job.env.map(item, item.all(key, key in ['name', 'value'] || key == 'valueFrom' && item.valueFrom.all(key, key in [] || key == 'secretKeyRef' && item.valueFrom.secretKeyRef.all(key, key in ['name', 'key'])))).indexOf(false)].map(index0, has(dyn(object).spec.compensation.executor.job.env[index0].valueFrom) && !dyn(object).spec.compensation.executor.job.env[index0].valueFrom.all(key, key in [] || key == 'secretKeyRef' && dyn(object).spec.compensation.executor.job.env[index0].valueFrom.secretKeyRef.all(key, key in ['name', 'key'])) ? (has(dyn(object).spec.compensation.executor.job.env[index0].valueFrom.secretKeyRef) && !dyn(object).spec.compensation.executor.job.env[index0].valueFrom.secretKeyRef.all(key, key in ['name', 'key']) ? ('unknown field spec.compensation.executor.job.env[' + string(index0) + '].valueFrom.secretKeyRef.' + (size(dyn(object).spec.compensation.executor.job.env[index0].valueFrom.secretKeyRef) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.job.env[index0].valueFrom.secretKeyRef).filter(key, !(key in ['name', 'key']))[0] + '; the fields here are name, key') :
      'unknown field spec.compensation.executor.job.env[' + string(index0) + '].valueFrom.' + (size(dyn(object).spec.compensation.executor.job.env[index0].valueFrom) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.job.env[index0].valueFrom).filter(key, !(key in ['secretKeyRef']))[0] + '; the fields here are secretKeyRef') :
      'unknown field spec.compensation.executor.job.env[' + string(index0) + '].' + (size(dyn(object).spec.compensation.executor.job.env[index0]) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.job.env[index0]).filter(key, !(key in ['name', 'value', 'valueFrom']))[0] + '; the fields here are name, value, valueFrom')[0]) :
      has(dyn(object).spec.compensation.executor.job.resources) && !dyn(object).spec.compensation.executor.job.resources.all(key, key in ['requests', 'limits']) ? ('unknown field spec.compensation.executor.job.resources.' + (size(dyn(object).spec.compensation.executor.job.resources) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.job.resources).filter(key, !(key in ['requests', 'limits']))[0] + '; the fields here are requests, limits') :
      has(dyn(object).spec.compensation.executor.job.rules) && !dyn(object).spec.compensation.executor.job.rules.all(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])) ? ([dyn(object).spec.compensation.executor.job.rules.map(item, item.all(key, key in ['apiGroups', 'resources', 'verbs', 'resourceNames'])).indexOf(false)].map(index0, 'unknown field spec.compensation.executor.job.rules[' + string(index0) + '].' + (size(dyn(object).spec.compensation.executor.job.rules[index0]) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.job.rules[index0]).filter(key, !(key in ['apiGroups', 'resources', 'verbs', 'resourceNames']))[0] + '; the fields here are apiGroups, resources, verbs, resourceNames')[0]) :
      'unknown field spec.compensation.executor.job.' + (size(dyn(object).spec.compensation.executor.job) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor.job).filter(key, !(key in ['image', 'command', 'args', 'env', 'resources', 'rules']))[0] + '; the fields here are image, command, args, env, resources, rules') :
      'unknown field spec.compensation.executor.' + (size(dyn(object).spec.compensation.executor) > 1000 ? dyn({}) : dyn(object).spec.compensation.executor).filter(key, !(key in ['http', 'mcp', 'model', 'human', 'job']))[0] + '; the fields here are http, mcp, model, human, job') :
      'unknown field spec.compensation.' + (size(dyn(object).spec.compensation) > 1000 ? dyn({}) : dyn(object).spec.compensation).filter(key, !(key in ['executor', 'idempotent']))[0] + '; the fields here are executor, idempotent') :
      'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['version', 'provides', 'description', 'keywords', 'effects', 'basis', 'idempotent', 'verify', 'inputSchema', 'outputSchema', 'executor', 'compensation', 'cancellable', 'cost', 'risk', 'latency', 'deterministic', 'cacheable', 'attempts', 'concurrency']))[0] + '; the fields here are version, provides, description, keywords, effects, basis, idempotent, verify, inputSchema, outputSchema, executor, compensation, cancellable, cost, risk, latency, deterministic, cacheable, attempts, concurrency') :
      'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec'
    message: this Capability has an unknown field
  - expression: request.kind.kind != 'Recipe'
    messageExpression: |-
      has(dyn(object).spec) && !dyn(object).spec.all(key, key in ['provides', 'version', 'description', 'keywords', 'outputs'] || key == 'phrases' && dyn(object).spec.phrases.all(item, item.all(key, key in ['language', 'text'])) || key == 'parameters' && dyn(object).spec.parameters.all(item, item.all(key, key in ['name', 'description', 'type', 'default'])) || key == 'goals' && dyn(object).spec.goals.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success']))))) ? (has(dyn(object).spec.phrases) && !dyn(object).spec.phrases.all(item, item.all(key, key in ['language', 'text'])) ? ([dyn(object).spec.phrases.map(item, item.all(key, key in ['language', 'text'])).indexOf(false)].map(index0, 'unknown field spec.phrases[' + string(index0) + '].' + (size(dyn(object).spec.phrases[index0]) > 1000 ? dyn({}) : dyn(object).spec.phrases[index0]).filter(key, !(key in ['language', 'text']))[0] + '; the fields here are language, text')[0]) :
      has(dyn(object).spec.parameters) && !dyn(object).spec.parameters.all(item, item.all(key, key in ['name', 'description', 'type', 'default'])) ? ([dyn(object).spec.parameters.map(item, item.all(key, key in ['name', 'description', 'type', 'default'])).indexOf(false)].map(index0, 'unknown field spec.parameters[' + string(index0) + '].' + (size(dyn(object).spec.parameters[index0]) > 1000 ? dyn({}) : dyn(object).spec.parameters[index0]).filter(key, !(key in ['name', 'description', 'type', 'default']))[0] + '; the fields here are name, description, type, default')[0]) :
      has(dyn(object).spec.goals) && !dyn(object).spec.goals.all(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])))) ? ([dyn(object).spec.goals.map(item, item.all(key, key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'promotes', 'serves'] || key == 'forEach' && item.forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) || key == 'proposers' && item.proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && item.proposers.reviewers.all(key, key in ['users', 'groups'])) || key == 'alternatives' && item.alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])))).indexOf(false)].map(index0, has(dyn(object).spec.goals[index0].forEach) && !dyn(object).spec.goals[index0].forEach.all(key, key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']) ? ('unknown field spec.goals[' + string(index0) + '].forEach.' + (size(dyn(object).spec.goals[index0].forEach) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].forEach).filter(key, !(key in ['items', 'key', 'priority', 'more', 'max', 'maxDepth', 'maxCost', 'waves', 'tolerate']))[0] + '; the fields here are items, key, priority, more, max, maxDepth, maxCost, waves, tolerate') :
      has(dyn(object).spec.goals[index0].proposers) && !dyn(object).spec.goals[index0].proposers.all(key, key in ['capabilities', 'compare', 'tolerance', 'quorum'] || key == 'reviewers' && dyn(object).spec.goals[index0].proposers.reviewers.all(key, key in ['users', 'groups'])) ? (has(dyn(object).spec.goals[index0].proposers.reviewers) && !dyn(object).spec.goals[index0].proposers.reviewers.all(key, key in ['users', 'groups']) ? ('unknown field spec.goals[' + string(index0) + '].proposers.reviewers.' + (size(dyn(object).spec.goals[index0].proposers.reviewers) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].proposers.reviewers).filter(key, !(key in ['users', 'groups']))[0] + '; the fields here are users, groups') :
      'unknown field spec.goals[' + string(index0) + '].proposers.' + (size(dyn(object).spec.goals[index0].proposers) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].proposers).filter(key, !(key in ['capabilities', 'compare', 'tolerance', 'quorum', 'reviewers']))[0] + '; the fields here are capabilities, compare, tolerance, quorum, reviewers') :
      has(dyn(object).spec.goals[index0].alternatives) && !dyn(object).spec.goals[index0].alternatives.all(item, item.all(key, key in ['outcome', 'inputs', 'success'])) ? ([dyn(object).spec.goals[index0].alternatives.map(item, item.all(key, key in ['outcome', 'inputs', 'success'])).indexOf(false)].map(index1, 'unknown field spec.goals[' + string(index0) + '].alternatives[' + string(index1) + '].' + (size(dyn(object).spec.goals[index0].alternatives[index1]) > 1000 ? dyn({}) : dyn(object).spec.goals[index0].alternatives[index1]).filter(key, !(key in ['outcome', 'inputs', 'success']))[0] + '; the fields here are outcome, inputs, success')[0]) :
      'unknown field spec.goals[' + string(index0) + '].' + (size(dyn(object).spec.goals[index0]) > 1000 ? dyn({}) : dyn(object).spec.goals[index0]).filter(key, !(key in ['id', 'description', 'outcome', 'inputs', 'dependsOn', 'success', 'wait', 'timeout', 'irreversible', 'keep', 'when', 'priority', 'forEach', 'proposers', 'promotes', 'alternatives', 'serves']))[0] + '; the fields here are id, description, outcome, inputs, dependsOn, success, wait, timeout, irreversible, keep, when, priority, forEach, proposers, promotes, alternatives, serves')[0]) :
      'unknown field spec.' + (size(dyn(object).spec) > 1000 ? dyn({}) : dyn(object).spec).filter(key, !(key in ['provides', 'version', 'description', 'phrases', 'keywords', 'parameters', 'goals', 'outputs']))[0] + '; the fields here are provides, version, description, phrases, keywords, parameters, goals, outputs') :
      'unknown field ' + (size(dyn(object)) > 1000 ? dyn({}) : dyn(object)).filter(key, !(key in ['apiVersion', 'kind', 'metadata', 'spec']))[0] + '; the fields here are apiVersion, kind, metadata, spec'
    message: this Recipe has an unknown field
---
# Source: intent-controller/templates/admission-fields.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-fields
spec:
  policyName: intentctl-fields
  validationActions:
  - Deny
---
# Source: intent-controller/templates/admission-intents.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-intents
  labels:
    intentctl.dev/guard: "true"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [intentctl.dev]
        apiVersions: ["*"]
        scope: "*"
        operations: [CREATE, UPDATE]
        resources: [intents]
  variables:
    - name: written
      expression: object.metadata.?annotations[?'intentctl.dev/authors'].orValue('')
    - name: stored
      expression: >-
        oldObject == null ? '' : oldObject.metadata.?annotations[?'intentctl.dev/authors'].orValue('')
    - name: revised
      expression: >-
        oldObject == null
        || dyn(object.spec).exists(key, key != 'desiredState'
          && (!(key in dyn(oldObject.spec)) || dyn(object.spec)[key] != dyn(oldObject.spec)[key]))
        || dyn(oldObject.spec).exists(key, key != 'desiredState' && !(key in dyn(object.spec)))
    - name: authoring
      expression: >-
        variables.revised
        || (object.spec.desiredState == 'Revoked') != (oldObject.spec.desiredState == 'Revoked')
        || !(object.metadata.?annotations[?'intentctl.dev/retry'].orValue('')
          in ['', oldObject.metadata.?annotations[?'intentctl.dev/retry'].orValue('')])
    - name: caller
      expression: request.userInfo.username.replace('%', '%25').replace(',', '%2C')
    - name: everyone
      expression: >-
        (variables.stored.split(',').filter(name, name != '' && name != variables.caller)
        + [variables.caller]).join(',')
    - name: wanted
      expression: >-
        !variables.authoring ? variables.stored
        : oldObject != null && variables.revised
          && oldObject.?status.?phase.orValue('') == 'Succeeded'
          && oldObject.status.observedGeneration == oldObject.metadata.generation
        ? variables.caller : variables.everyone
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
        request.userInfo.username + ' may not use the service account ' + variables.account
        + '. Grant this rule in namespace ' + request.namespace + ': {apiGroups: [""], resources:
        [serviceaccounts], resourceNames: [' + variables.account + '], verbs: [use]}'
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
        has(goal.inputs) && has(goal.inputs.objects)
        && (type(goal.inputs.objects) == list && size(goal.inputs.objects) > 2000
        || (type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])
        .exists(o, type(o) == map && has(o.kind) && (o.kind in ['Secret', 'secret', 'SECRET']
          ? o.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
            && (has(o.data) && !(o.data in [dyn(null), dyn({})])
          || has(o.stringData) && !(o.stringData in [dyn(null), dyn({})])
          || has(o.metadata) && o.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(o[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(o.metadata) && type(o.metadata) == map
            && has(o.metadata.annotations) && type(o.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in o.metadata.annotations)
          : has(o.items) && type(o.items) == list
        && has(o.kind) && type(o.kind) == string && o.kind.endsWith('List')
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && (o.kind == 'SecretList' || item.?kind.orValue('') in ['Secret', 'secret', 'SECRET']
                ? item.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
                  && (has(item.data) && !(item.data in [dyn(null), dyn({})])
          || has(item.stringData) && !(item.stringData in [dyn(null), dyn({})])
          || has(item.metadata) && item.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(item[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(item.metadata) && type(item.metadata) == map
            && has(item.metadata.annotations) && type(item.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in item.metadata.annotations)
                : has(item.items) && type(item.items) == list
        && has(item.kind) && type(item.kind) == string && item.kind.endsWith('List')))))))))
      message: >-
        an alternative holds the values of a Secret, or a list that is too long or too deep to check
    - expression: >-
        !variables.revised || !has(object.spec.goals) || !dyn(object.spec).goals.exists(goal,
        has(goal.inputs) && has(goal.inputs.objects)
        && (type(goal.inputs.objects) == list && size(goal.inputs.objects) > 2000
        || (type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])
        .exists(o, type(o) == map && has(o.kind) && (o.kind in ['Secret', 'secret', 'SECRET']
          ? o.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
            && (has(o.data) && !(o.data in [dyn(null), dyn({})])
          || has(o.stringData) && !(o.stringData in [dyn(null), dyn({})])
          || has(o.metadata) && o.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(o[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(o.metadata) && type(o.metadata) == map
            && has(o.metadata.annotations) && type(o.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in o.metadata.annotations)
          : has(o.items) && type(o.items) == list
        && has(o.kind) && type(o.kind) == string && o.kind.endsWith('List')
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && (o.kind == 'SecretList' || item.?kind.orValue('') in ['Secret', 'secret', 'SECRET']
                ? item.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
                  && (has(item.data) && !(item.data in [dyn(null), dyn({})])
          || has(item.stringData) && !(item.stringData in [dyn(null), dyn({})])
          || has(item.metadata) && item.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(item[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(item.metadata) && type(item.metadata) == map
            && has(item.metadata.annotations) && type(item.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in item.metadata.annotations)
                : has(item.items) && type(item.items) == list
        && has(item.kind) && type(item.kind) == string && item.kind.endsWith('List'))))))))
      message: an Intent may not hold a Secret's values
      messageExpression: >-
        dyn(object.spec).goals.filter(goal,
        has(goal.inputs) && has(goal.inputs.objects)
        && (type(goal.inputs.objects) == list && size(goal.inputs.objects) > 2000
        || (type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])
        .exists(o, type(o) == map && has(o.kind) && (o.kind in ['Secret', 'secret', 'SECRET']
          ? o.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
            && (has(o.data) && !(o.data in [dyn(null), dyn({})])
          || has(o.stringData) && !(o.stringData in [dyn(null), dyn({})])
          || has(o.metadata) && o.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(o[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(o.metadata) && type(o.metadata) == map
            && has(o.metadata.annotations) && type(o.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in o.metadata.annotations)
          : has(o.items) && type(o.items) == list
        && has(o.kind) && type(o.kind) == string && o.kind.endsWith('List')
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && (o.kind == 'SecretList' || item.?kind.orValue('') in ['Secret', 'secret', 'SECRET']
                ? item.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
                  && (has(item.data) && !(item.data in [dyn(null), dyn({})])
          || has(item.stringData) && !(item.stringData in [dyn(null), dyn({})])
          || has(item.metadata) && item.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(item[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(item.metadata) && type(item.metadata) == map
            && has(item.metadata.annotations) && type(item.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in item.metadata.annotations)
                : has(item.items) && type(item.items) == list
        && has(item.kind) && type(item.kind) == string && item.kind.endsWith('List'))))))))
        .map(goal, 'goal ' + goal.id + [(type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])].map(objects,
          size(objects) > 2000 || objects.exists(o, type(o) == map
            && has(o.items) && type(o.items) == list
            && has(o.kind) && type(o.kind) == string && o.kind.endsWith('List')
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && has(item.items) && type(item.items) == list
              && has(item.kind) && type(item.kind) == string && item.kind.endsWith('List'))))
          ? ' has more than 2000 objects in one list, or a List inside a List. Split or flatten it'
          : ' holds the values of a Secret, which everyone who can read Intents would see.'
            + ' Create the Secret separately, and refer to it by name')[0])[0]
---
# Source: intent-controller/templates/admission-intents.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-intents
  labels:
    intentctl.dev/guard: "true"
spec:
  policyName: intentctl-intents
  validationActions: [Deny]
---
# Source: intent-controller/templates/admission-proposals.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-proposals
  labels:
    intentctl.dev/guard: "true"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [intentctl.dev]
        apiVersions: ["*"]
        scope: "*"
        operations: [CREATE, UPDATE]
        resources: [taskgraphs]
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
        request.userInfo.username + ' may not use the service account ' + variables.account
        + '. Grant this rule in namespace ' + request.namespace + ': {apiGroups: [""], resources:
        [serviceaccounts], resourceNames: [' + variables.account + '], verbs: [use]}'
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
        has(goal.inputs) && has(goal.inputs.objects)
        && (type(goal.inputs.objects) == list && size(goal.inputs.objects) > 2000
        || (type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])
        .exists(o, type(o) == map && has(o.kind) && (o.kind in ['Secret', 'secret', 'SECRET']
          ? o.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
            && (has(o.data) && !(o.data in [dyn(null), dyn({})])
          || has(o.stringData) && !(o.stringData in [dyn(null), dyn({})])
          || has(o.metadata) && o.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(o[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(o.metadata) && type(o.metadata) == map
            && has(o.metadata.annotations) && type(o.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in o.metadata.annotations)
          : has(o.items) && type(o.items) == list
        && has(o.kind) && type(o.kind) == string && o.kind.endsWith('List')
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && (o.kind == 'SecretList' || item.?kind.orValue('') in ['Secret', 'secret', 'SECRET']
                ? item.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
                  && (has(item.data) && !(item.data in [dyn(null), dyn({})])
          || has(item.stringData) && !(item.stringData in [dyn(null), dyn({})])
          || has(item.metadata) && item.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(item[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(item.metadata) && type(item.metadata) == map
            && has(item.metadata.annotations) && type(item.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in item.metadata.annotations)
                : has(item.items) && type(item.items) == list
        && has(item.kind) && type(item.kind) == string && item.kind.endsWith('List'))))))))
      message: >-
        a task holds the values of a Secret, or a list that is too long or too deep to check.
        Create the Secret separately, and refer to it by name
---
# Source: intent-controller/templates/admission-proposals.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-proposals
  labels:
    intentctl.dev/guard: "true"
spec:
  policyName: intentctl-proposals
  validationActions: [Deny]
---
# Source: intent-controller/templates/admission-recipes.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-recipes
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [intentctl.dev]
        apiVersions: ["*"]
        scope: "*"
        operations: [CREATE, UPDATE]
        resources: [recipes]
  variables:
    # Each place that can hold a manifest, in the shape of a goal.
    - name: places
      expression: >-
        [dyn(object.spec).goals,
          dyn(dyn(object.spec).?parameters.orValue([]).filter(p, has(p.default))
            .map(p, {'inputs': {'objects': p.default}})),
          dyn([{'inputs': dyn(object.spec).?outputs.orValue({})}])]
        + dyn(object.spec).goals.map(goal, goal.?alternatives.orValue([]))
  validations:
    - expression: >-
        !variables.places.exists(goals, goals.exists(goal,
        has(goal.inputs) && has(goal.inputs.objects)
        && (type(goal.inputs.objects) == list && size(goal.inputs.objects) > 2000
        || (type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])
        .exists(o, type(o) == map && has(o.kind) && (o.kind in ['Secret', 'secret', 'SECRET']
          ? o.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
            && (has(o.data) && !(o.data in [dyn(null), dyn({})])
          || has(o.stringData) && !(o.stringData in [dyn(null), dyn({})])
          || has(o.metadata) && o.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(o[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(o.metadata) && type(o.metadata) == map
            && has(o.metadata.annotations) && type(o.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in o.metadata.annotations)
          : has(o.items) && type(o.items) == list
        && has(o.kind) && type(o.kind) == string && o.kind.endsWith('List')
            && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
              && (o.kind == 'SecretList' || item.?kind.orValue('') in ['Secret', 'secret', 'SECRET']
                ? item.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
                  && (has(item.data) && !(item.data in [dyn(null), dyn({})])
          || has(item.stringData) && !(item.stringData in [dyn(null), dyn({})])
          || has(item.metadata) && item.exists(key,
            !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
            && !(item[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
          || has(item.metadata) && type(item.metadata) == map
            && has(item.metadata.annotations) && type(item.metadata.annotations) == map
            && 'kubectl.kubernetes.io/last-applied-configuration' in item.metadata.annotations)
                : has(item.items) && type(item.items) == list
        && has(item.kind) && type(item.kind) == string && item.kind.endsWith('List')))))))))
      message: >-
        this Recipe holds the values of a Secret, or a list that is too long or too deep to check.
        Create the Secret separately, and refer to it by name
---
# Source: intent-controller/templates/admission-recipes.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-recipes
spec:
  policyName: intentctl-recipes
  validationActions: [Deny]
---
# Source: intent-controller/templates/controller.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: intentctl
  namespace: "intentctl-system"
  labels:
    app.kubernetes.io/name: intent-controller
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: intent-controller
      intentctl.dev/shard: "default"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: intent-controller
        intentctl.dev/shard: default
    spec:
      serviceAccountName: intentctl
      # The Service would otherwise add variables that begin with INTENTCTL_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      # The image names the user, so a platform that assigns one may do so.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: intent-controller
              intentctl.dev/shard: "default"
      containers:
        - name: controller
          image: "intent-controller:0.1.0.dev0"
          imagePullPolicy: IfNotPresent
          command: [intentctl, run]
          env:
            - {name: INTENTCTL_SYSTEM_NAMESPACE, value: "intentctl-system"}
            - {name: INTENTCTL_LISTEN, value: ":8080"}
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1536Mi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
---
# Source: intent-controller/templates/controller.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: intentctl
  namespace: "intentctl-system"
  labels:
    app.kubernetes.io/name: intent-controller
spec:
  # Neither a single replica nor a broken one holds up a drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: intent-controller
      intentctl.dev/shard: "default"
---
# Source: intent-controller/templates/default-policy.yaml
apiVersion: intentctl.dev/v1alpha1
kind: IntentPolicy
metadata:
  name: intentctl-default
spec:
  reservedDecisions:
    - id: deletion
      question: Delete these objects?
      owners: {groups: ["system:authenticated"]}
      match: action.verb == 'delete'
    - id: irreversible
      question: Make these changes, which cannot be undone?
      owners: {groups: ["system:authenticated"]}
      match: "!action.reversible"
    - id: access-control
      question: Change who may do what in this cluster?
      owners: {groups: ["system:authenticated"]}
      match: |-
        action.verb != 'get'
        && action.group in ['rbac.authorization.k8s.io', 'admissionregistration.k8s.io']
        || action.verb in ['create', 'update'] && action.group == '' && action.kind == 'Namespace'
        && [[action.object, action.oldObject].map(o,
          o.?metadata.orValue(null) != null && o.metadata.?labels.orValue(null) != null
          ? o.metadata.labels : {})].exists(sides, sides.exists(labels, labels.exists(key,
            (key.startsWith('pod-security.kubernetes.io/') || key == 'intentctl.dev/unattended')
            && sides[0][?key] != sides[1][?key])))
    - id: own-account
      question: Start pods that hold the rights of this Intent's own service account?
      owners: {groups: ["system:authenticated"]}
      match: |-
        action.verb in ['create', 'update']
        && (action.group == '' && action.kind in ['Pod', 'ReplicationController']
          || action.group == 'apps' && action.kind in ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet']
          || action.group == 'batch' && action.kind in ['Job', 'CronJob'])
        && action.namespace == intent.namespace
        && [(action.kind == 'Pod' ? action.object.?spec
          : action.kind == 'CronJob' ? action.object.?spec.?jobTemplate.?spec.?template.?spec
          : action.object.?spec.?template.?spec).orValue({})].exists(pod,
          [pod.?serviceAccountName.orValue(''), pod.?serviceAccount.orValue(''), 'default']
            .filter(name, name != null && name != '')[0] == intent.serviceAccountName)
    - id: host-privileges
      question: Start pods that have privileges on their host?
      owners: {groups: ["system:authenticated"]}
      match: |-
        action.verb in ['create', 'update']
        && (action.group == '' && action.kind in ['Pod', 'ReplicationController']
          || action.group == 'apps' && action.kind in ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet']
          || action.group == 'batch' && action.kind in ['Job', 'CronJob'])
        && [(action.kind == 'Pod' ? action.object.?spec
          : action.kind == 'CronJob' ? action.object.?spec.?jobTemplate.?spec.?template.?spec
          : action.object.?spec.?template.?spec).orValue({})].exists(pod,
          ['hostNetwork', 'hostPID', 'hostIPC'].exists(key, pod[?key].orValue(false) == true)
          || pod.?securityContext.orValue(null) != null && pod.securityContext.?windowsOptions.orValue(null) != null && pod.securityContext.windowsOptions.?hostProcess.orValue(null) != null
            && pod.securityContext.windowsOptions.hostProcess
          || pod.?volumes.orValue(null) != null
            && pod.volumes.exists(volume, volume.?hostPath.orValue(null) != null)
          || ['containers', 'initContainers', 'ephemeralContainers'].exists(key,
            pod[?key].orValue(null) != null && pod[key].exists(c,
              c.?securityContext.orValue(null) != null && c.securityContext.?privileged.orValue(null) != null
                && c.securityContext.privileged
              || c.?securityContext.orValue(null) != null && c.securityContext.?windowsOptions.orValue(null) != null && c.securityContext.windowsOptions.?hostProcess.orValue(null) != null
                && c.securityContext.windowsOptions.hostProcess
              || c.?ports.orValue(null) != null
                && c.ports.exists(port, !(port.?hostPort.orValue(0) in [0, null]))
              || c.?securityContext.orValue(null) != null && c.securityContext.?capabilities.orValue(null) != null && c.securityContext.capabilities.?add.orValue(null) != null
                && c.securityContext.capabilities.add.exists(added, !(added in [
                  'AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD',
                  'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])))))
    - id: job-access
      question: Run Jobs that are given Secrets, or rights in this cluster?
      owners: {groups: ["system:authenticated"]}
      match: |-
        action.verb == 'run'
        && [action.object, action.object.?compensation.orValue(action.object)].exists(job,
          size(job.rules) > 0 || size(job.secrets) > 0)
    - id: agent-write
      question: Make these changes, which a service account asked for?
      owners: {groups: ["system:authenticated"]}
      match: |-
        size(action.effects) > 0
        && intent.authors.exists(author, author.startsWith('system:serviceaccount:')
          && !(author in ["system:serviceaccount:argocd:argocd-application-controller","system:serviceaccount:flux-system:kustomize-controller","system:serviceaccount:flux-system:helm-controller"]))
        && action.namespaceLabels[?'intentctl.dev/unattended'].orValue('') != 'true'
---
# Source: intent-controller/templates/flow-control.yaml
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
      resourceRules:
        - {apiGroups: [intentctl.dev], resources: [intents], verbs: [create], namespaces: ["*"]}
---
# Source: intent-controller/templates/flow-control.yaml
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
          serviceAccount: {name: intentctl-probe, namespace: "intentctl-system"}
      resourceRules:
        - {apiGroups: [intentctl.dev], resources: [intents], verbs: [create], namespaces: ["*"]}
---
# Source: intent-controller/templates/flow-control.yaml
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: intentctl-creates
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 1
    borrowingLimitPercent: 0
    limitResponse:
      type: Queue
      queuing: {queues: 64, handSize: 4, queueLengthLimit: 128}
---
# Source: intent-controller/templates/monitoring.yaml
apiVersion: v1
kind: Service
metadata:
  name: intentctl
  namespace: "intentctl-system"
  labels:
    app.kubernetes.io/name: intent-controller
spec:
  # Each pod is scraped by its own address, and most of all when it is not ready.
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: intent-controller
  ports:
    - {name: http, port: 8080, targetPort: http, protocol: TCP}
---
# Source: intent-controller/templates/rbac-controller.yaml
# The controller makes its signing key, and publishes the public keys. Helm owns neither object, so
# both outlast an uninstall, as Records do.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-keys
  namespace: "intentctl-system"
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
# Source: intent-controller/templates/rbac-controller.yaml
# The controller proves that admission is in force with dry runs as this account. RBAC must let
# them through, so that it is a policy that refuses them.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intentctl-probe
  namespace: "intentctl-system"
automountServiceAccountToken: false
---
# Source: intent-controller/templates/rbac-controller.yaml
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
---
# Source: intent-controller/templates/rbac-controller.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intentctl-controller
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: intentctl-controller}
subjects:
  - {kind: ServiceAccount, name: intentctl, namespace: "intentctl-system"}
---
# Source: intent-controller/templates/rbac-controller.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-probe
  namespace: "intentctl-system"
rules:
  - apiGroups: [intentctl.dev]
    resources: [approvals, intents, records, taskgraphs]
    verbs: [create]
---
# Source: intent-controller/templates/rbac-controller.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-keys
  namespace: "intentctl-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-keys}
subjects:
  - {kind: ServiceAccount, name: intentctl, namespace: "intentctl-system"}
---
# Source: intent-controller/templates/rbac-controller.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-probe
  namespace: "intentctl-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-probe}
subjects:
  - {kind: ServiceAccount, name: intentctl-probe, namespace: "intentctl-system"}
---
# Source: intent-controller/templates/rbac-controller.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intentctl
  namespace: "intentctl-system"
---
# Source: intent-controller/templates/rbac-history.yaml
# Anyone who can log in may read the public keys.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-public-keys
  namespace: "intentctl-system"
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [intentctl-public-keys]
    verbs: [get]
---
# Source: intent-controller/templates/rbac-history.yaml
# Archives and prunes history. `prune` counts only when a ClusterRoleBinding grants it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-archivist
rules:
  - apiGroups: [intentctl.dev]
    resources: [intents, capabilityplans, records]
    verbs: [get, list]
  - apiGroups: [intentctl.dev]
    resources: [records]
    verbs: [delete, prune]
---
# Source: intent-controller/templates/rbac-history.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-public-keys
  namespace: "intentctl-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-public-keys}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
# Source: intent-controller/templates/rbac-users.yaml
# An author also needs `use` on a service account, which is granted by name, separately.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-author
rules:
  - apiGroups: [intentctl.dev]
    resources: [intents, approvals, taskgraphs, capabilityplans, records, recipes]
    verbs: [get, list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  - apiGroups: [intentctl.dev]
    resources: [intents]
    verbs: [create, update, patch, delete]
  # For proposals. Admission keeps the controller's own TaskGraphs out of reach.
  - apiGroups: [intentctl.dev]
    resources: [taskgraphs]
    verbs: [create, delete]
---
# Source: intent-controller/templates/rbac-users.yaml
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
# Source: intent-controller/templates/rbac-users.yaml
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
# Source: intent-controller/templates/rbac-users.yaml
# For a RoleBinding in the release's namespace, whose Recipes every namespace shares.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-recipe-reader
rules:
  - apiGroups: [intentctl.dev]
    resources: [recipes]
    verbs: [get, list]
---
# Source: intent-controller/templates/rbac-users.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-approver
rules:
  - apiGroups: [intentctl.dev]
    resources: [intents, approvals, taskgraphs, capabilityplans, records, recipes]
    verbs: [get, list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  - apiGroups: [intentctl.dev]
    resources: [intents]
    verbs: [approve]
  - apiGroups: [intentctl.dev]
    resources: [approvals]
    verbs: [create, delete]
---
# Source: intent-controller/templates/rbac-users.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intentctl-viewer
rules:
  - apiGroups: [intentctl.dev]
    resources: [intents, approvals, taskgraphs, capabilityplans, records, recipes]
    verbs: [get, list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
---
# Source: intent-controller/templates/recipes.yaml
# The Recipes here serve every namespace, and `intentctl plan` reads them with its caller's rights.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-shared-recipes
  namespace: "intentctl-system"
rules:
  - apiGroups: [intentctl.dev]
    resources: [recipes]
    verbs: [get, list, watch]
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata:
  name: backup-then-migrate
  namespace: "intentctl-system"
spec: {"description":"Runs a backup Job and, only if it succeeds, a migration Job.","goals":[{"id":"backup","inputs":{"command":"${{ params.backup }}","env":"${{ params.env + [{'name': 'BEFORE_MIGRATION', 'value': params.migrate.join(' ')}] }}","image":"${{ params.image }}"},"keep":true,"outcome":"job.completed"},{"dependsOn":["backup"],"id":"migrate","inputs":{"command":"${{ params.migrate }}","compensation":"${{ size(params.restore) == 0 ? null : dyn({'image': params.image, 'command': params.restore, 'env': params.env}) }}","env":"${{ params.env }}","image":"${{ params.image }}"},"outcome":"job.completed"}],"keywords":["migrate","migration","database","schema","backup","資料庫","遷移","備份","数据库","迁移","备份"],"outputs":{"backup":"${{ goals.backup.outputs }}","migration":"${{ goals.migrate.outputs }}"},"parameters":[{"description":"The image of every Job.","name":"image"},{"description":"The command that takes the backup.","name":"backup","type":"array"},{"description":"The command that migrates.","name":"migrate","type":"array"},{"default":[],"description":"The command that undoes the migration. Without one, it is irreversible.","name":"restore","type":"array"},{"default":[],"description":"The environment of every Job.","name":"env","type":"array"}],"phrases":[{"language":"en","text":"back up with {backup} and migrate with {migrate} in image {image} [, restoring with {restore}]"},{"language":"zh-Hant","text":"在映像 {image} 中以 {backup} 備份，再以 {migrate} 遷移[，以 {restore} 還原]"},{"language":"zh-Hans","text":"在镜像 {image} 中以 {backup} 备份，再以 {migrate} 迁移[，以 {restore} 还原]"}],"provides":"database.migrated","version":"1.0.0"}
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata:
  name: drain-node
  namespace: "intentctl-system"
spec: {"description":"Cordons a node, then evicts its pods, apart from DaemonSet and mirror pods.","goals":[{"id":"cordon","inputs":{"objects":[{"apiVersion":"v1","kind":"Node","metadata":{"name":"${{ params.node }}"},"spec":{"unschedulable":true}}]},"outcome":"objects.patched"},{"dependsOn":["cordon"],"id":"evict","inputs":{"max":"${{ params.max }}","selector":{"allNamespaces":true,"nodeName":"${{ params.node }}"}},"outcome":"pods.evicted"}],"keywords":["drain","cordon","evict","node","maintenance","排空","節點","驅逐","維護","节点","驱逐","维护"],"outputs":{"evicted":"${{ goals.evict.outputs.objects.map(o, o.metadata.namespace + '/' + o.metadata.name) }}"},"parameters":[{"description":"The node.","name":"node"},{"default":110,"description":"With more pods than this, none is evicted.","name":"max","type":"integer"}],"phrases":[{"language":"en","text":"drain node {node} [of at most {max} pods]"},{"language":"zh-Hant","text":"(排空|清空)節點 {node}[，最多 {max} 個 Pod]"},{"language":"zh-Hans","text":"(排空|清空)节点 {node}[，最多 {max} 个 Pod]"}],"provides":"node.drained","version":"1.0.0"}
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata:
  name: onboard-namespace
  namespace: "intentctl-system"
spec: {"description":"Creates a namespace with a quota and closed ingress, then lets a group in.","goals":[{"id":"space","inputs":{"objects":[{"apiVersion":"v1","kind":"Namespace","metadata":{"labels":{"pod-security.kubernetes.io/enforce":"${{ params.podSecurity }}"},"name":"${{ params.name }}"}},{"apiVersion":"v1","kind":"ResourceQuota","metadata":{"name":"default","namespace":"${{ params.name }}"},"spec":{"hard":"${{ params.quota }}"}}]},"outcome":"objects.applied"},{"dependsOn":["space"],"id":"network","inputs":{"objects":[{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy","metadata":{"name":"same-namespace","namespace":"${{ params.name }}"},"spec":{"ingress":[{"from":[{"podSelector":{}}]}],"podSelector":{},"policyTypes":["Ingress"]}}]},"outcome":"objects.applied","when":"params.isolate"},{"dependsOn":["space","network"],"id":"access","inputs":{"objects":[{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","metadata":{"name":"team","namespace":"${{ params.name }}"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"${{ params.role }}"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"Group","name":"${{ params.group }}"}]}]},"outcome":"objects.applied"}],"keywords":["onboard","namespace","team","tenant","quota","命名空間","開通","團隊","配額","命名空间","开通","团队","配额"],"outputs":{"objects":"${{ goals.space.outputs.objects }}"},"parameters":[{"description":"The namespace.","name":"name"},{"description":"The group that works in it.","name":"group"},{"default":"edit","description":"The ClusterRole that the group gets there.","name":"role"},{"default":"baseline","description":"The Pod Security level to enforce.","name":"podSecurity"},{"default":{"pods":"50"},"description":"The ResourceQuota's hard limits.","name":"quota","type":"object"},{"default":true,"description":"Admit traffic only from its own pods.","name":"isolate","type":"boolean"}],"phrases":[{"language":"en","text":"onboard namespace {name} for group {group} [with role {role}] [with quota {quota}]"},{"language":"zh-Hant","text":"為群組 {group} (開通|建立)命名空間 {name}[，角色為 {role}][，配額為 {quota}]"},{"language":"zh-Hans","text":"为(组|群组) {group} (开通|创建)命名空间 {name}[，角色为 {role}][，配额为 {quota}]"}],"provides":"namespace.onboarded","version":"1.0.0"}
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata:
  name: rollout-restart
  namespace: "intentctl-system"
spec: {"description":"Replaces a workload's pods by a rolling update, and waits for the new ones.","goals":[{"id":"restart","inputs":{"objects":[{"apiVersion":"apps/v1","kind":"${{ params.kind }}","metadata":{"name":"${{ params.name }}","namespace":"${{ params.namespace }}"},"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":"${{ params.at }}"}}}}}]},"outcome":"objects.patched","wait":true}],"keywords":["restart","reboot","bounce","recycle","rolling","重啟","重新啟動","重启","重新启动"],"outputs":{"objects":"${{ goals.restart.outputs.objects }}"},"parameters":[{"description":"The workload.","name":"name"},{"description":"Any text, such as the time. Each new value is one restart.","name":"at"},{"default":"Deployment","description":"Deployment, StatefulSet or DaemonSet.","name":"kind"},{"default":"","description":"Empty for the Intent's.","name":"namespace"}],"phrases":[{"language":"en","text":"restart [{kind}] {name} [in namespace {namespace}] (at|for) {at}"},{"language":"zh-Hant","text":"(重啟|重新啟動)[命名空間 {namespace} 中的] [{kind}] {name}，(標記為|原因是) {at}"},{"language":"zh-Hans","text":"(重启|重新启动)[命名空间 {namespace} 中的] [{kind}] {name}，(标记为|原因是) {at}"}],"provides":"workload.restarted","version":"1.0.0"}
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata:
  name: scale
  namespace: "intentctl-system"
spec: {"description":"Sets a workload's number of replicas, once.","goals":[{"id":"replicas","inputs":{"objects":[{"apiVersion":"apps/v1","kind":"${{ params.kind }}","metadata":{"name":"${{ params.name }}","namespace":"${{ params.namespace }}"},"spec":{"replicas":"${{ params.replicas }}"}}]},"outcome":"objects.patched"}],"keywords":["scale","replicas","resize","instances","capacity","副本","擴容","縮容","擴縮","扩容","缩容","扩缩"],"outputs":{"objects":"${{ goals.replicas.outputs.objects }}"},"parameters":[{"description":"The workload.","name":"name"},{"description":"How many.","name":"replicas","type":"integer"},{"default":"Deployment","description":"Deployment or StatefulSet.","name":"kind"},{"default":"","description":"Empty for the Intent's.","name":"namespace"}],"phrases":[{"language":"en","text":"scale [{kind}] {name} [in namespace {namespace}] to {replicas} (replicas|replica|)"},{"language":"zh-Hant","text":"(將|把)[命名空間 {namespace} 中的] [{kind}] {name} (擴縮|擴容|縮容|調整)(到|至|為) {replicas} (個副本|副本|)"},{"language":"zh-Hans","text":"(将|把)[命名空间 {namespace} 中的] [{kind}] {name} (扩缩|扩容|缩容|调整)(到|至|为) {replicas} (个副本|副本|)"}],"provides":"workload.scaled","version":"1.0.0"}
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata:
  name: staged-release
  namespace: "intentctl-system"
spec: {"description":"Rolls an image out to a canary, then to the Deployment. A failure rolls both back.","goals":[{"description":"Both have the container, as a patch would otherwise add one.","id":"present","inputs":{"objects":[{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"${{ params.canary }}","namespace":"${{ params.namespace }}"}},{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"${{ params.name }}","namespace":"${{ params.namespace }}"}}]},"outcome":"objects.observed","success":["objects.all(o, o.spec.template.spec.containers.exists(c, c.name == params.container))"],"timeout":"10s"},{"dependsOn":["present"],"id":"canary","inputs":{"objects":[{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"${{ params.canary }}","namespace":"${{ params.namespace }}"},"spec":{"template":{"spec":{"containers":[{"image":"${{ params.image }}","name":"${{ params.container }}"}]}}}}]},"outcome":"objects.patched","success":["objects.all(o, o.spec.replicas \u003e 0)"],"wait":true},{"dependsOn":["canary"],"id":"rest","inputs":{"objects":[{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"${{ params.name }}","namespace":"${{ params.namespace }}"},"spec":{"template":{"spec":{"containers":[{"image":"${{ params.image }}","name":"${{ params.container }}"}]}}}}]},"outcome":"objects.patched","wait":true}],"keywords":["release","deploy","rollout","canary","upgrade","image","version","發布","上線","部署","金絲雀","升級","发布","上线","金丝雀","灰度","升级"],"outputs":{"objects":"${{ goals.rest.outputs.objects }}"},"parameters":[{"description":"The Deployment.","name":"name"},{"description":"The Deployment that gets the image first. It must exist.","name":"canary"},{"description":"The container's name in both.","name":"container"},{"description":"The image to release.","name":"image"},{"default":"","description":"Empty for the Intent's.","name":"namespace"}],"phrases":[{"language":"en","text":"(release|roll out) {image} to container {container} of {name} [in namespace {namespace}] through canary {canary}"},{"language":"zh-Hant","text":"經由金絲雀 {canary} 將 {image} (發布|發佈)到[命名空間 {namespace} 中的] {name} 的容器 {container}"},{"language":"zh-Hans","text":"通过金丝雀 {canary} 将 {image} 发布到[命名空间 {namespace} 中的] {name} 的容器 {container}"}],"provides":"deployment.released","version":"1.0.0"}
---
# Source: intent-controller/templates/recipes.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-shared-recipes
  namespace: "intentctl-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-shared-recipes}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
