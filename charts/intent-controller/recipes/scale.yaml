apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: scale}
spec:
  provides: workload.scaled
  version: 1.0.0
  description: Sets a workload's number of replicas, once.
  phrases:
    - language: en
      text: "scale [{kind}] {name} [in namespace {namespace}] to {replicas} (replicas|replica|)"
    - language: zh-Hant
      text: "(將|把)[命名空間 {namespace} 中的] [{kind}] {name} (擴縮|擴容|縮容|調整)(到|至|為) {replicas} (個副本|副本|)"
    - language: zh-Hans
      text: "(将|把)[命名空间 {namespace} 中的] [{kind}] {name} (扩缩|扩容|缩容|调整)(到|至|为) {replicas} (个副本|副本|)"
  keywords: [scale, replicas, resize, instances, capacity, 副本, 擴容, 縮容, 擴縮, 扩容, 缩容, 扩缩]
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
