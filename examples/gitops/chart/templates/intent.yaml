apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata:
  name: {{ .Release.Name | quote }}
  {{- with .Values.authors }}
  annotations:
    intentctl.dev/authors: {{ . | quote }}
  {{- end }}
spec:
  authorization:
    serviceAccountName: {{ .Values.serviceAccountName | quote }}
  goals:
    - id: live
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata:
              name: {{ .Release.Name | quote }}
            data:
              {{- /* A value is text, never an expression. */}}
              text: {{ .Values.text | toString | replace "${{" "$${{" | quote }}
  reservedDecisions:
    - id: go-live
      question: Show the banner to customers?
      owners:
        groups: {{ toJson .Values.approvers }}
      goals: [live]
