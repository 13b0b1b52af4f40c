# Optional. Its answer is one number, which shift-weights clamps.
apiVersion: intentctl.dev/v1alpha1
kind: Capability
metadata: {name: model-step}
spec:
  version: 1.0.0
  provides: step.suggested
  effects: []
  attempts: 1  # then the planner escalates to steady-step
  outputSchema:
    type: object
    properties: {delta: {type: number}}
    required: [delta]
    additionalProperties: false
  verify: ["has(outputs.delta)"]
  executor:
    model:
      url: http://llm.example/v1
      model: MODEL
      modelVersion: unpinned
      timeout: 10s
      maxTokens: 30
      promptContract: >-
        The user's JSON has the latency of each backend, in milliseconds. Traffic is about to move
        toward the faster ones. Answer with JSON: delta is the size of that move, from 0.25
        (careful) to 2 (bold).
