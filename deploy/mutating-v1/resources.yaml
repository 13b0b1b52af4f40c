# Generated from charts/intent-controller by `make crds`. Do not edit.
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-approver
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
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
  matchConditions:
    - name: no-approver
      expression: >-
        has(object.spec) && !has(object.spec.approver) && !has(object.spec.signature)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: 'add', path: '/spec/approver', value: oldObject != null
            ? oldObject.spec.approver
            : dyn({'username': dyn(request.userInfo.username), 'groups': dyn(request.userInfo.groups)})}]
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-authors
spec:
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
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
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          variables.written == variables.wanted ? []
          : has(object.metadata.annotations)
          ? [JSONPatch{op: 'add', path: '/metadata/annotations/intentctl.dev~1authors',
            value: variables.wanted}]
          : [JSONPatch{op: 'add', path: '/metadata/annotations',
            value: {'intentctl.dev/authors': variables.wanted}}]
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-deliverer
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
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
  matchConditions:
    - name: no-deliverer
      expression: >-
        has(object.spec) && has(object.spec.signature) && !has(object.spec.deliverer)
        && (oldObject == null || has(oldObject.spec.deliverer))
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: 'add', path: '/spec/deliverer',
            value: oldObject != null ? oldObject.spec.deliverer : request.userInfo.username}]
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-proposer
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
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
    - name: no-proposer
      expression: >-
        has(object.spec) && has(object.spec.proposal) && !has(object.spec.proposal.proposer)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: 'add', path: '/spec/proposal/proposer',
            value: oldObject != null ? oldObject.spec.proposal.proposer : request.userInfo.username}]
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: intentctl-approver
spec:
  policyName: intentctl-approver
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: intentctl-authors
spec:
  policyName: intentctl-authors
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: intentctl-deliverer
spec:
  policyName: intentctl-deliverer
---
# Source: intent-controller/templates/admission-identities.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: intentctl-proposer
spec:
  policyName: intentctl-proposer
