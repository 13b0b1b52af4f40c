apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: rollout-restart}
spec:
  provides: workload.restarted
  version: 1.0.0
  description: Replaces a workload's pods by a rolling update, and waits for the new ones.
  parameters:
    - {name: name, description: The workload.}
    - {name: at, description: "Any text, such as the time. Each new value is one restart."}
    - {name: kind, description: "Deployment, StatefulSet or DaemonSet.", default: Deployment}
    - {name: namespace, description: Empty for the Intent's., default: ""}
  goals:
    - id: restart
      outcome: objects.patched
      wait: true
      inputs:
        objects:
          - apiVersion: apps/v1
            kind: ${{ params.kind }}
            metadata: {name: "${{ params.name }}", namespace: "${{ params.namespace }}"}
            spec:
              template:
                metadata:
                  annotations: {kubectl.kubernetes.io/restartedAt: "${{ params.at }}"}
  outputs:
    objects: ${{ goals.restart.outputs.objects }}
