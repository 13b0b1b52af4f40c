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
        && [action.object, action.oldObject].exists(side,
          [side.?metadata.?labels.orValue(null)].exists(labels, labels != null && labels.exists(key,
            (key.startsWith('pod-security.kubernetes.io/') || key == 'intentctl.dev/unattended')
            && action.object.?metadata.?labels[?key] != action.oldObject.?metadata.?labels[?key])))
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
          || pod.?securityContext.?windowsOptions.?hostProcess.orValue(false) == true
          || pod.?volumes.orValue(null) != null
            && pod.volumes.exists(volume, volume.?hostPath.orValue(null) != null)
          || ['containers', 'initContainers', 'ephemeralContainers'].exists(key,
            pod[?key].orValue(null) != null && pod[key].exists(c,
              c.?securityContext.?privileged.orValue(false) == true
              || c.?securityContext.?windowsOptions.?hostProcess.orValue(false) == true
              || c.?ports.orValue(null) != null
                && c.ports.exists(port, !(port.?hostPort.orValue(0) in [0, null]))
              || c.?securityContext.?capabilities.?add.orValue(null) != null
                && c.securityContext.capabilities.add.exists(added, !(added in [
                  'AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD',
                  'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])))))
    - id: agent-write
      question: Make these changes, which a service account asked for?
      owners: {groups: ["system:authenticated"]}
      match: |-
        action.verb != 'get'
        && intent.authors.exists(author, author.startsWith('system:serviceaccount:')
          && !(author in {{ toJson $trusted }}))
        && action.namespaceLabels[?'intentctl.dev/unattended'].orValue('') != 'true'
