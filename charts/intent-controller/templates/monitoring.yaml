apiVersion: v1
kind: Service
{{ include "intentctl.metadata" (dict "root" . "name" "intentctl") }}
spec:
  # Each pod is scraped by its own address, and most of all when it is not ready.
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "intentctl.label" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http, protocol: TCP}
{{- with .Values.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "intentctl.metadata" (dict "root" $ "name" "intentctl" "labels" .labels) }}
spec:
  selector:
    matchLabels:
      {{- include "intentctl.label" $ | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      {{- with .interval }}
      interval: {{ . }}
      {{- end }}
      honorLabels: true
{{- end }}
{{- end }}
{{- with .Values.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "intentctl.metadata" (dict "root" $ "name" "intentctl" "labels" .labels) }}
spec:
  {{- $.Files.Get "monitoring/alerts.yaml" | required "monitoring/alerts.yaml is missing" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "intentctl.metadata" (dict "root" $ "name" "intentctl-dashboard" "labels" .labels) }}
data:
  intent-controller.json: |
    {{- $.Files.Get "monitoring/dashboard.json" | required "monitoring/dashboard.json is missing" | nindent 4 }}
{{- end }}
{{- end }}
