{{- if has "default" (.Values.shards | default list) }}
{{- fail "shards: leave out `default`, which always exists" }}
{{- end }}
{{- range $shard := prepend (.Values.shards | default list) "default" }}
{{- $name := eq $shard "default" | ternary "intentctl" (print "intentctl-" $shard) }}
{{- $labels := include "intentctl.shardLabels" $shard }}
{{- with $.Values }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "intentctl.metadata" (dict "root" $ "name" $name) }}
spec:
  replicas: {{ .replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- $labels | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $own := fromYaml $labels }}
        {{- mergeOverwrite (deepCopy (.podLabels | default dict)) $own | toYaml | nindent 8 }}
      {{- with .podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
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
              {{- $labels | nindent 14 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: controller
          image: {{ include "intentctl.image" $ | quote }}
          imagePullPolicy: {{ .image.pullPolicy }}
          command: [intentctl, run]
          env:
            - {name: INTENTCTL_SYSTEM_NAMESPACE, value: {{ quote $.Release.Namespace }}}
            - {name: INTENTCTL_LISTEN, value: ":8080"}
            {{- with .namespaces }}
            - {name: INTENTCTL_NAMESPACES, value: {{ join "," . | quote }}}
            {{- end }}
            {{- if ne $shard "default" }}
            - {name: INTENTCTL_SHARD, value: {{ quote $shard }}}
            {{- end }}
            {{- with .objectStore }}
            - {name: INTENTCTL_OBJECT_STORE, value: {{ quote . }}}
            {{- end }}
            {{- if .notifications.secretName }}
            - {name: INTENTCTL_NOTIFY_FILE, value: /etc/intentctl/notifications/notify.yaml}
            {{- end }}
            {{- with .extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .envFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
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
          {{- with .resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .notifications.secretName }}
            - {name: notifications, mountPath: /etc/intentctl/notifications, readOnly: true}
            {{- end }}
            {{- with .extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        {{- with .notifications.secretName }}
        - name: notifications
          secret:
            secretName: {{ quote . }}
            items: [{key: notify.yaml, path: notify.yaml}]
        {{- end }}
        {{- with .extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "intentctl.metadata" (dict "root" $ "name" $name) }}
spec:
  # Neither a single replica nor a broken one holds up a drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- $labels | nindent 6 }}
{{- end }}
{{- end }}
