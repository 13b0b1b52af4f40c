apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: drain-node}
spec:
  provides: node.drained
  version: 1.0.0
  description: Cordons a node, then evicts its pods, apart from DaemonSet and mirror pods.
  parameters:
    - {name: node, description: The node.}
    - {name: max, description: "With more pods than this, none is evicted.", type: integer, default: 110}
  goals:
    - id: cordon
      outcome: objects.patched
      inputs:
        objects:
          - apiVersion: v1
            kind: Node
            metadata: {name: "${{ params.node }}"}
            spec: {unschedulable: true}
    - id: evict
      dependsOn: [cordon]
      outcome: pods.evicted
      inputs:
        selector: {nodeName: "${{ params.node }}", allNamespaces: true}
        max: ${{ params.max }}
  outputs:
    evicted: ${{ goals.evict.outputs.objects.map(o, o.metadata.namespace + '/' + o.metadata.name) }}
