apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: deploy, namespace: shop}
spec:
  url: https://git.example.com/shop/deploy.git
  ref: {branch: main}
  interval: 1m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: intents, namespace: shop}
spec:
  sourceRef: {kind: GitRepository, name: deploy}
  path: ./intents
  serviceAccountName: flux-intents
  prune: true
  interval: 10m
  # Not Ready until every Intent has succeeded. A timeout leaves the Intents waiting, and Flux
  # looks again. A new commit waits for the timeout, so keep it short.
  wait: true
  timeout: 2m
  retryInterval: 1m
---
# It must not depend on `intents`, which may be waiting for it.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: approvals, namespace: shop}
spec:
  sourceRef: {kind: GitRepository, name: deploy}
  path: ./approvals
  serviceAccountName: flux-approvals
  prune: true
  interval: 10m
