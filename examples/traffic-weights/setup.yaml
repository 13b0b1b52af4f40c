# The administrator's part. The policy holds whatever an operator answers or an author writes.
apiVersion: intentctl.dev/v1alpha1
kind: IntentPolicy
metadata: {name: traffic}
spec:
  namespaces: [shop]
  scheduledRunsKept: 100
  constraints:
    - id: weights-sum-to-one
      rule: >-
        action.kind != 'ConfigMap' || action.name != 'traffic'
        || !(action.verb in ['create', 'update'])
        || [action.object.data].all(w, size(w) == 3 && w.all(name, double(w[name]) >= 0.0)
        && [double(w.eu) + double(w.us) + double(w.ap)].all(sum, sum > 0.999999 && sum < 1.000001))
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: traffic-tools, namespace: shop}
rules:
  - apiGroups: [intentctl.dev]
    resources: [capabilities]
    resourceNames: [measure-backends, steady-step, model-step, shift-weights]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: traffic-tools, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: traffic-tools}
subjects: [{kind: ServiceAccount, name: deployer, namespace: shop}]
