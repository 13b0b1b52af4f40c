# Each run is one step: measure, ask for a step size, shift, and write.
apiVersion: intentctl.dev/v1alpha1
kind: Intent
metadata: {name: balance, namespace: shop}
spec:
  source: {utterance: Keep moving traffic toward the faster backends.}
  authorization: {serviceAccountName: deployer}
  schedule:
    every: 1s
    initial:
      step: 0
      weights: {eu: "0.1", us: "0.1", ap: "0.8"}
    carry:
      step: ${{ carried.step + 1 }}
      weights: ${{ goals.shift.outputs.weights }}
  goals:
    - id: measure
      outcome: backends.measured
      inputs:
        weights: ${{ carried.weights }}
    - id: suggest
      outcome: step.suggested
      inputs:
        latencies: ${{ goals.measure.outputs.latencies }}
    - id: shift
      outcome: weights.shifted
      inputs:
        step: ${{ carried.step + 1 }}
        weights: ${{ carried.weights }}
        latencies: ${{ goals.measure.outputs.latencies }}
        delta: ${{ goals.suggest.outputs.delta }}
        rate: 1.25
    - id: route
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: ConfigMap
            metadata:
              name: traffic
              annotations: {step: "${{ string(carried.step + 1) }}"}
            data: ${{ goals.shift.outputs.weights }}
