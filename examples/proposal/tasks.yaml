# An agent's plan for intent.yaml: intentctl propose refresh-site -n shop -f tasks.yaml
tasks:
  - id: survey
    description: Make sure that the preview namespace is in service.
    supports: [candidate]
    outcome: objects.observed
    inputs:
      objects:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: shop-preview}}
  - id: change
    description: Write the new version.
    supports: [candidate]
    dependsOn: [survey]
    outcome: objects.applied
    inputs:
      objects:
        - apiVersion: v1
          kind: ConfigMap
          metadata: {name: site, namespace: shop-preview}
          data: {version: "2.0", migrate: "${{ string(answers.schema) }}"}
  - id: preview
    description: Give the preview an address.
    supports: [candidate]
    dependsOn: [change]
    outcome: objects.applied
    inputs:
      objects:
        - apiVersion: v1
          kind: Service
          metadata: {name: site, namespace: shop-preview}
          spec: {selector: {app: site}, ports: [{port: 80}]}
    success: ["objects.all(o, o.spec.clusterIP != '')"]
  - id: notes
    description: Tell the reviewer what changed, where to look, and how to go back.
    supports: [candidate]
    outcome: objects.applied
    inputs:
      objects:
        - apiVersion: v1
          kind: ConfigMap
          metadata: {name: site-review, namespace: shop-preview}
          data:
            version: ${{ goals.change.outputs.objects[0].data.version }}
            url: http://${{ goals.preview.outputs.objects[0].metadata.name }}.shop-preview.svc
            rollback: intentctl revoke refresh-site -n shop
