defaultPolicy:
  # Service accounts whose Intents are treated like a person's. Every write of an Intent that any
  # other service account has authored waits for an approval, unless its target's namespace is
  # labelled intentctl.dev/unattended=true.
  trustedServiceAccounts:
    - {namespace: argocd, name: argocd-application-controller}
    - {namespace: flux-system, name: kustomize-controller}
    - {namespace: flux-system, name: helm-controller}
