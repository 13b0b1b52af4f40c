# Argo CD owns the workload, so the Intent changes the commit that Argo CD follows. If that commit
# does not become healthy in time, the earlier one is put back.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: promote-web, namespace: shop}
spec:
  authorization: {serviceAccountName: deployer}  # needs get and patch on the Application
  lifecycle: Once
  goals:
    - id: promote
      outcome: objects.patched
      timeout: 15m
      inputs:
        objects:
          - apiVersion: argoproj.io/v1alpha1
            kind: Application
            metadata: {name: web, namespace: argocd}
            spec:
              source: {targetRevision: 3f6c1d0b9a8e47c2b5d4e3f2a1b0c9d8e7f6a5b4}
      success:
        - objects.all(o, o.?status.?sync.?revision.orValue('') == o.spec.source.targetRevision)
        - objects.all(o, o.?status.?sync.?status.orValue('') == 'Synced')
        - objects.all(o, o.?status.?health.?status.orValue('') == 'Healthy')
  reservedDecisions:
    - id: go-live
      question: Put this commit in production?
      owners: {groups: [release-managers]}
      goals: [promote]
