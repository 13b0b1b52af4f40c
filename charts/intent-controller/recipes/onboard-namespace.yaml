apiVersion: intentctl.dev/v1alpha1
kind: Recipe
metadata: {name: onboard-namespace}
spec:
  provides: namespace.onboarded
  version: 1.0.0
  description: Creates a namespace with a quota and closed ingress, then lets a group in.
  phrases:
    - language: en
      text: "onboard namespace {name} for group {group} [with role {role}] [with quota {quota}]"
    - language: zh-Hant
      text: "為群組 {group} (開通|建立)命名空間 {name}[，角色為 {role}][，配額為 {quota}]"
    - language: zh-Hans
      text: "为(组|群组) {group} (开通|创建)命名空间 {name}[，角色为 {role}][，配额为 {quota}]"
  keywords: [onboard, namespace, team, tenant, quota, 命名空間, 開通, 團隊, 配額, 命名空间, 开通, 团队, 配额]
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
