{{- /*
The metadata of a guard, given its name. It holds nothing that changes between chart versions,
because the controller distrusts what is written around a change to a guard.
*/}}
{{- define "intentctl.guard.metadata" -}}
metadata:
  name: {{ . }}
  labels:
    intentctl.dev/guard: "true"
{{- end }}

{{- /* The binding of a guard, given its name. */}}
{{- define "intentctl.guard.binding" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "intentctl.guard.metadata" . }}
spec:
  policyName: {{ . }}
  validationActions: [Deny]
{{- end }}

{{- /*
Matches the given operations on the given resources. The defaults are spelt out: without them,
every `helm upgrade` would count as a change to the policy.
*/}}
{{- define "intentctl.matching" -}}
matchConstraints:
  matchPolicy: Equivalent
  namespaceSelector: {}
  objectSelector: {}
  resourceRules:
    - apiGroups: [intentctl.dev]
      apiVersions: ["*"]
      scope: "*"
      operations: [{{ .operations }}]
      resources: [{{ .resources }}]
{{- end }}

{{- /* Matches creates and updates of a resource, given its plural, but not of its status. */}}
{{- define "intentctl.writesOf" }}
{{- include "intentctl.matching" (dict "operations" "CREATE, UPDATE" "resources" .) }}
{{- end }}

{{- /*
Variables that say who an Intent's authors must be after this request. Names stay encoded as they
are in the annotation, and the latest editor comes last.
*/}}
{{- define "intentctl.authorship" -}}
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
{{- end }}

{{- /* CEL: what to tell a caller who lacks `use` on `variables.account`. */}}
{{- define "intentctl.mayNotUse" -}}
request.userInfo.username + ' may not use the service account ' + variables.account
+ '. Grant this rule in namespace ' + request.namespace + ': {apiGroups: [""], resources:
[serviceaccounts], resourceNames: [' + variables.account + '], verbs: [use]}'
{{- end }}

{{- /* CEL: whether the free-form value in the named variable holds a Secret's values. In a
manifest, a field that no Secret has may be a mistyped place for them. */}}
{{- define "intentctl.holdsValues" -}}
(has({{ . }}.data) && !({{ . }}.data in [dyn(null), dyn({})])
  || has({{ . }}.stringData) && !({{ . }}.stringData in [dyn(null), dyn({})])
  || has({{ . }}.metadata) && {{ . }}.exists(key,
    !(key in ['apiVersion', 'kind', 'metadata', 'type', 'immutable'])
    && !({{ . }}[key] in [dyn(null), dyn({}), dyn([]), dyn('')]))
  || has({{ . }}.metadata) && type({{ . }}.metadata) == map
    && has({{ . }}.metadata.annotations) && type({{ . }}.metadata.annotations) == map
    && 'kubectl.kubernetes.io/last-applied-configuration' in {{ . }}.metadata.annotations)
{{- end }}

{{- /* CEL: the objects of `goal`, whose inputs may hold anything. */}}
{{- define "intentctl.objects" -}}
(type(goal.inputs.objects) == list ? goal.inputs.objects : [goal.inputs.objects])
{{- end }}

{{- /*
CEL: whether `goal` has a Secret's values inline, or could hide some. CEL has no recursion, and the
server's time for a loop grows with the square of its length, so a List inside a List and a very
long list are refused unread. The items of a SecretList need no kind.
*/}}
{{- define "intentctl.mayHoldSecret" -}}
has(goal.inputs) && has(goal.inputs.objects)
&& (type(goal.inputs.objects) == list && size(goal.inputs.objects) > 2000
|| {{ include "intentctl.objects" . }}
.exists(o, type(o) == map && has(o.kind) && (o.kind in ['Secret', 'secret', 'SECRET']
  ? o.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
    && {{ include "intentctl.holdsValues" "o" }}
  : {{ include "intentctl.isList" "o" }}
    && (size(o.items) > 2000 || o.items.exists(item, type(item) == map
      && (o.kind == 'SecretList' || item.?kind.orValue('') in ['Secret', 'secret', 'SECRET']
        ? item.?apiVersion.orValue('v1') in ['v1', 'V1', 'core/v1', '/v1']
          && {{ include "intentctl.holdsValues" "item" }}
        : {{ include "intentctl.isList" "item" }}))))))
{{- end }}

{{- /* CEL: whether the map in the named variable is a List of objects. */}}
{{- define "intentctl.isList" -}}
has({{ . }}.items) && type({{ . }}.items) == list
&& has({{ . }}.kind) && type({{ . }}.kind) == string && {{ . }}.kind.endsWith('List')
{{- end }}
