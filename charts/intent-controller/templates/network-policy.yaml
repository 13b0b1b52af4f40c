{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "intentctl.metadata" (dict "root" . "name" "intentctl") }}
spec:
  podSelector:
    matchLabels:
      {{- include "intentctl.label" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with an empty `from` would let everyone in. */}}
  {{- with .Values.networkPolicy.metricsFrom }}
  ingress:
    - ports: [{protocol: TCP, port: 8080}]
      from:
        {{- toYaml . | nindent 8 }}
  {{- end }}
  egress:
    {{- toYaml .Values.networkPolicy.egress | nindent 4 }}
{{- end }}
