# The author reserves a decision of their own, and a goal reads an earlier goal's result.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: release-banner, namespace: shop}
spec:
  source: {utterance: "Try the new banner on preview. A release manager decides when it goes live."}
  authorization: {serviceAccountName: deployer}
  goals:
    - id: preview
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: banner, namespace: shop-preview}
            data: {text: Free shipping}
    - id: live
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: banner}
            data: {text: "${{ goals.preview.outputs.objects[0].data.text }}"}
  constraints:
    - {id: stay-home, rule: "action.namespace in ['shop', 'shop-preview']"}
  reservedDecisions:
    - id: go-live
      question: Show the banner to customers?
      owners: {groups: [release-managers]}
      goals: [live]
  termination: {deadline: 72h}
