apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: release-web, namespace: shop}
spec:
  source: {utterance: "Put 2.0 on preview, then in production. Delete nothing."}
  authorization: {serviceAccountName: deployer}
  goals:
    - id: preview
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: web, namespace: shop-preview}
            data: {version: "2.0"}
      success: ["objects.all(o, o.data.version == '2.0')"]
    - id: production
      dependsOn: [preview]
      outcome: objects.applied
      inputs:
        takeOwnership: true
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: web}
            data: {version: "2.0"}
  nonGoals:
    - {id: keep-data, description: Delete nothing, match: "action.verb == 'delete'"}
