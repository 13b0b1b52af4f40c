{{- /*
Fills in the caller's identity where the cluster serves mutating policies. It is a convenience:
the validating policies check the result, so a failure here is ignored and they explain it.
*/}}
{{- $api := "" }}
{{- range list "admissionregistration.k8s.io/v1beta1" "admissionregistration.k8s.io/v1" }}
{{- if $.Capabilities.APIVersions.Has (print . "/MutatingAdmissionPolicy") }}
{{- $api = . }}
{{- end }}
{{- end }}
{{- if $api }}
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-authors
spec:
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
  {{- include "intentctl.writesOf" "intents" | nindent 2 }}
  variables:
    {{- include "intentctl.authorship" . | nindent 4 }}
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
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-approver
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  {{- include "intentctl.writesOf" "approvals" | nindent 2 }}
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
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-deliverer
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  {{- include "intentctl.writesOf" "approvals" | nindent 2 }}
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
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicy
metadata:
  name: intentctl-proposer
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  {{- include "intentctl.writesOf" "taskgraphs" | nindent 2 }}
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
{{- range list "intentctl-authors" "intentctl-approver" "intentctl-deliverer" "intentctl-proposer" }}
---
apiVersion: {{ $api }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ . }}
spec:
  policyName: {{ . }}
{{- end }}
{{- end }}
