apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: rollout-restart}
spec:
  provides: workload.restarted
  version: 1.0.0
  description: Replaces a workload's pods by a rolling update, and waits for the new ones.
  phrases:
    - language: en
      text: "restart [{kind}] {name} [in namespace {namespace}] (at|for) {at}"
    - language: zh-Hant
      text: "(重啟|重新啟動)[命名空間 {namespace} 中的] [{kind}] {name}，(標記為|原因是) {at}"
    - language: zh-Hans
      text: "(重启|重新启动)[命名空间 {namespace} 中的] [{kind}] {name}，(标记为|原因是) {at}"
  keywords: [restart, reboot, bounce, recycle, rolling, 重啟, 重新啟動, 重启, 重新启动]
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
