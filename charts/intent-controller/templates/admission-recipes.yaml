apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intentctl-recipes
spec:
  failurePolicy: Fail
  {{- include "intentctl.writesOf" "recipes" | nindent 2 }}
  variables:
    # Each place that can hold a manifest, in the shape of a goal.
    - name: places
      expression: >-
        [dyn(object.spec).goals,
          dyn(dyn(object.spec).?parameters.orValue([]).filter(p, has(p.default))
            .map(p, {'inputs': {'objects': p.default}})),
          dyn([{'inputs': dyn(object.spec).?outputs.orValue({})}])]
        + dyn(object.spec).goals.map(goal, goal.?alternatives.orValue([]))
  validations:
    - expression: >-
        !variables.places.exists(goals, goals.exists(goal,
        {{- include "intentctl.mayHoldSecret" . | nindent 8 }}))
      message: >-
        this Recipe holds the values of a Secret, or a list that is too long or too deep to check.
        Create the Secret separately, and refer to it by name
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intentctl-recipes
spec:
  policyName: intentctl-recipes
  validationActions: [Deny]
