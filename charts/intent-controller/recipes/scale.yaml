apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: scale}
spec:
  provides: workload.scaled
  version: 1.0.0
  description: Sets a workload's number of replicas, once.
  parameters:
    - {name: name, description: The workload.}
    - {name: replicas, description: How many., type: integer}
    - {name: kind, description: Deployment or StatefulSet., default: Deployment}
    - {name: namespace, description: Empty for the Intent's., default: ""}
  goals:
    - id: replicas
      outcome: objects.patched
      inputs:
        objects:
          - apiVersion: apps/v1
            kind: ${{ params.kind }}
            metadata: {name: "${{ params.name }}", namespace: "${{ params.namespace }}"}
            spec: {replicas: "${{ params.replicas }}"}
  outputs:
    objects: ${{ goals.replicas.outputs.objects }}
