# Binds every Intent that is in, or writes to, the namespace shop, whatever its author wrote.
apiVersion: intentctl.dev/v1alpha1
kind: IntentPolicy
metadata: {name: production}
spec:
  namespaces: [shop]
  nonGoals:
    - id: keep-services
      description: Services in production are never deleted
      match: action.verb == 'delete' && action.kind == 'Service'
  reservedDecisions:
    - id: write
      question: Change production?
      owners: {groups: [release-managers]}
      match: action.verb != 'get' && action.namespace == 'shop'
