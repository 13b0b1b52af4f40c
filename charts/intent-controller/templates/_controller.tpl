{{- /* The label of every controller pod, and of the objects around them. */}}
{{- define "intentctl.label" -}}
app.kubernetes.io/name: intent-controller
{{- end }}

{{- /* The labels of one shard's pods, given its name. */}}
{{- define "intentctl.shardLabels" -}}
{{ include "intentctl.label" . }}
intentctl.dev/shard: {{ quote . }}
{{- end }}

{{- /* Metadata in the release's namespace, given `root`, `name`, and perhaps more `labels`. */}}
{{- define "intentctl.metadata" -}}
metadata:
  name: {{ .name }}
  namespace: {{ quote .root.Release.Namespace }}
  labels:
    {{- merge (include "intentctl.label" . | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
{{- end }}

{{- define "intentctl.image" -}}
{{- with .Values.image }}
{{- if .digest }}{{ .repository }}@{{ .digest }}
{{- else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
{{- end }}
{{- end }}
{{- end }}
