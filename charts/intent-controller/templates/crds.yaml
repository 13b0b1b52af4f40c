{{- /* Helm never upgrades what is in a chart's crds/ folder, so the CRDs are templates. */}}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
---
{{ $.Files.Get $path }}
{{- else }}
{{- fail "definitions/ is empty: check the project out with symbolic links enabled" }}
{{- end }}
