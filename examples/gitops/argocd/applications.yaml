# Each project admits one kind, so that a commit to these folders cannot go round the gate.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: shop-intents, namespace: argocd}
spec:
  sourceRepos: ["https://git.example.com/shop/deploy.git"]
  destinations: [{server: "https://kubernetes.default.svc", namespace: shop}]
  namespaceResourceWhitelist: [{group: intentctl.dev, kind: Intent}]
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: shop-approvals, namespace: argocd}
spec:
  sourceRepos: ["https://git.example.com/shop/deploy.git"]
  destinations: [{server: "https://kubernetes.default.svc", namespace: shop}]
  namespaceResourceWhitelist: [{group: intentctl.dev, kind: Approval}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-intents
  namespace: argocd
  annotations:
    # The API server adds defaults inside an Intent's lists, which only its own dry run predicts.
    argocd.argoproj.io/compare-options: ServerSideDiff=true
spec:
  project: shop-intents
  source:
    repoURL: https://git.example.com/shop/deploy.git
    targetRevision: main
    path: intents
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [ServerSideApply=true]  # client-side apply stops at 256 KiB
---
# Apart from the Intents, because a sync that waits at a gate holds back the next sync.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop-approvals, namespace: argocd}
spec:
  project: shop-approvals
  source:
    repoURL: https://git.example.com/shop/deploy.git
    targetRevision: main
    path: approvals
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  syncPolicy:
    automated: {prune: true, selfHeal: true, allowEmpty: true}  # the last vote can be withdrawn too
    syncOptions: [ServerSideApply=true]
