{{- /*
Rules test the verb and kind before they read action.object, which can cost a dry run. A rule that
errs denies, and a manifest may leave any field out or set it to null; `[x].exists(name, ...)`
gives x a name.
*/}}
{{- define "intentctl.startsPods" -}}
action.verb in ['create', 'update']
&& (action.group == '' && action.kind in ['Pod', 'ReplicationController']
  || action.group == 'apps' && action.kind in ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet']
  || action.group == 'batch' && action.kind in ['Job', 'CronJob'])
{{- end }}
{{- define "intentctl.podSpec" -}}
(action.kind == 'Pod' ? action.object.?spec
  : action.kind == 'CronJob' ? action.object.?spec.?jobTemplate.?spec.?template.?spec
  : action.object.?spec.?template.?spec).orValue({})
{{- end }}
{{- /* CEL: whether every step of a dotted path, after its variable, is there and is not null. */}}
{{- define "intentctl.isSet" }}
{{- $steps := splitList "." . }}
{{- $path := first $steps }}
{{- range $index, $step := rest $steps }}
{{- if $index }} && {{ end }}{{ $path }}.?{{ $step }}.orValue(null) != null
{{- $path = print $path "." $step }}
{{- end }}
{{- end }}
{{- $trusted := list }}
{{- range .Values.defaultPolicy.trustedServiceAccounts }}
{{- $trusted = append $trusted (printf "system:serviceaccount:%s:%s" .namespace .name) }}
{{- end -}}
apiVersion: intentctl.dev/v1alpha1
kind: IntentPolicy
metadata:
  name: intentctl-default
  annotations:
    # A hook, because its kind does not exist before this release. The controller starts nothing
    # while the policy is absent.
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation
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
          {{ include "intentctl.isSet" "o.metadata.labels" }}
          ? o.metadata.labels : {})].exists(sides, sides.exists(labels, labels.exists(key,
            (key.startsWith('pod-security.kubernetes.io/') || key == 'intentctl.dev/unattended')
            && sides[0][?key] != sides[1][?key])))
    - id: own-account
      question: Start pods that hold the rights of this Intent's own service account?
      owners: {groups: ["system:authenticated"]}
      match: |-
        {{- include "intentctl.startsPods" . | nindent 8 }}
        && action.namespace == intent.namespace
        && [{{ include "intentctl.podSpec" . | indent 8 | trim }}].exists(pod,
          [pod.?serviceAccountName.orValue(''), pod.?serviceAccount.orValue(''), 'default']
            .filter(name, name != null && name != '')[0] == intent.serviceAccountName)
    - id: host-privileges
      question: Start pods that have privileges on their host?
      owners: {groups: ["system:authenticated"]}
      match: |-
        {{- include "intentctl.startsPods" . | nindent 8 }}
        && [{{ include "intentctl.podSpec" . | indent 8 | trim }}].exists(pod,
          ['hostNetwork', 'hostPID', 'hostIPC'].exists(key, pod[?key].orValue(false) == true)
          || {{ include "intentctl.isSet" "pod.securityContext.windowsOptions.hostProcess" }}
            && pod.securityContext.windowsOptions.hostProcess
          || {{ include "intentctl.isSet" "pod.volumes" }}
            && pod.volumes.exists(volume, {{ include "intentctl.isSet" "volume.hostPath" }})
          || ['containers', 'initContainers', 'ephemeralContainers'].exists(key,
            pod[?key].orValue(null) != null && pod[key].exists(c,
              {{ include "intentctl.isSet" "c.securityContext.privileged" }}
                && c.securityContext.privileged
              || {{ include "intentctl.isSet" "c.securityContext.windowsOptions.hostProcess" }}
                && c.securityContext.windowsOptions.hostProcess
              || {{ include "intentctl.isSet" "c.ports" }}
                && c.ports.exists(port, !(port.?hostPort.orValue(0) in [0, null]))
              || {{ include "intentctl.isSet" "c.securityContext.capabilities.add" }}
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
          && !(author in {{ toJson $trusted }}))
        && action.namespaceLabels[?'intentctl.dev/unattended'].orValue('') != 'true'
