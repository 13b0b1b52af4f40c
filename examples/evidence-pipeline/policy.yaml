# Whoever writes the Intent, the catalogue holds only verified claims, and a person releases it.
apiVersion: intentctl.dev/v1alpha1
kind: IntentPolicy
metadata: {name: catalogue}
spec:
  namespaces: [shop]
  constraints:
    - id: only-verified
      rule: >-
        action.kind != 'ConfigMap' || action.name != 'catalogue' || action.verb == 'get' ||
        action.object.?data.orValue({}).all(key,
        action.claims.exists(claim, claim.id == key && claim.value == action.object.data[key]))
  reservedDecisions:
    - id: publish
      question: Publish this catalogue and ranking?
      owners: {groups: [release-managers]}
      match: action.kind == 'ConfigMap' && action.name in ['catalogue', 'ranking'] && action.verb != 'get'
