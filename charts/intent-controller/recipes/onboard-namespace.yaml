apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: onboard-namespace}
spec:
  provides: namespace.onboarded
  version: 1.0.0
  description: Creates a namespace with a quota and closed ingress, then lets a group in.
  parameters:
    - {name: name, description: The namespace.}
    - {name: group, description: The group that works in it.}
    - {name: role, description: The ClusterRole that the group gets there., default: edit}
    - {name: podSecurity, description: The Pod Security level to enforce., default: baseline}
    - {name: quota, description: The ResourceQuota's hard limits., type: object, default: {pods: "50"}}
    - {name: isolate, description: Admit traffic only from its own pods., type: boolean, default: true}
  goals:
    - id: space
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: v1
            kind: Namespace
            metadata:
              name: ${{ params.name }}
              labels: {pod-security.kubernetes.io/enforce: "${{ params.podSecurity }}"}
          - apiVersion: v1
            kind: ResourceQuota
            metadata: {name: default, namespace: "${{ params.name }}"}
            spec: {hard: "${{ params.quota }}"}
    - id: network
      dependsOn: [space]
      when: params.isolate
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: networking.k8s.io/v1
            kind: NetworkPolicy
            metadata: {name: same-namespace, namespace: "${{ params.name }}"}
            spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{from: [{podSelector: {}}]}]}
    - id: access
      dependsOn: [space, network]
      outcome: objects.applied
      inputs:
        objects:
          - apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: team, namespace: "${{ params.name }}"}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "${{ params.role }}"}
            subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "${{ params.group }}"}]
  outputs:
    objects: ${{ goals.space.outputs.objects }}
