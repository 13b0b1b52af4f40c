{{- /*
The Recipes are plain files, as Helm would read their expressions as its own. They are hooks,
because their kind does not exist before this release.
*/}}
{{- range $path, $_ := .Files.Glob "recipes/*.yaml" }}
{{- $recipe := $.Files.Get $path | fromYaml }}
---
apiVersion: {{ $recipe.apiVersion }}
kind: Recipe
metadata:
  name: {{ $recipe.metadata.name }}
  namespace: {{ $.Release.Namespace | quote }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation
spec: {{ toJson $recipe.spec }}
{{- end }}
---
# The Recipes here serve every namespace, and `intentctl plan` reads them with its caller's rights.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intentctl-shared-recipes
  namespace: {{ .Release.Namespace | quote }}
rules:
  - apiGroups: [intentctl.dev]
    resources: [recipes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intentctl-shared-recipes
  namespace: {{ .Release.Namespace | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: intentctl-shared-recipes}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
