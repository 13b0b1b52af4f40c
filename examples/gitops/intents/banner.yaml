# yaml-language-server: $schema=../../../schemas/all.json
# It leaves out desiredState and the authors annotation, so that a sync resets neither.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata:
  name: sale-banner
  namespace: shop
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled  # keeps Flux's ${VAR} away from ${{ CEL }}
spec:
  source: {utterance: "Stage the sale banner. A release manager decides when it goes live."}
  authorization: {serviceAccountName: deployer}
  goals:
    - id: staged
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: sale-banner-staged}
            data: {text: Free shipping}
    - id: live
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata: {name: sale-banner}
            data: {text: "${{ goals.staged.outputs.objects[0].data.text }}"}
  reservedDecisions:
    - id: go-live
      question: Show the banner to customers?
      owners: {groups: [release-managers]}
      goals: [live]
