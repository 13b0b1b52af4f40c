apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: drain-node}
spec:
  provides: node.drained
  version: 1.0.0
  description: Cordons a node, then evicts its pods, apart from DaemonSet and mirror pods.
  phrases:
    - language: en
      text: "drain node {node} [of at most {max} pods]"
    - language: zh-Hant
      text: "(排空|清空)節點 {node}[，最多 {max} 個 Pod]"
    - language: zh-Hans
      text: "(排空|清空)节点 {node}[，最多 {max} 个 Pod]"
  keywords: [drain, cordon, evict, node, maintenance, 排空, 節點, 驅逐, 維護, 节点, 驱逐, 维护]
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
