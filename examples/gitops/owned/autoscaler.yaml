# The autoscaler owns the Deployment's replicas, so the Intent changes the autoscaler.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: scale-for-sale, namespace: shop}
spec:
  authorization: {serviceAccountName: deployer}  # needs get and patch on the autoscaler
  lifecycle: Once
  goals:
    - id: floor
      outcome: objects.patched
      inputs:
        objects:
          - apiVersion: autoscaling/v2
            kind: HorizontalPodAutoscaler
            metadata: {name: web}
            spec: {minReplicas: 6, maxReplicas: 20}
  reservedDecisions:
    - id: capacity
      question: Pay for at least six replicas?
      owners: {groups: [release-managers]}
      goals: [floor]
