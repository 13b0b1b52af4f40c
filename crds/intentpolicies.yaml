# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: intentpolicies.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Cluster
  names:
    kind: IntentPolicy
    listKind: IntentPolicyList
    singular: intentpolicy
    plural: intentpolicies
    shortNames:
    - ipol
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Namespaces
      type: string
      jsonPath: .spec.namespaces
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Guards that bind every Intent in their scope. All that match apply; they only tighten.
        type: object
        required:
        - spec
        x-kubernetes-preserve-unknown-fields: true
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The guards, and where they apply.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              namespaces:
                description: Applies to an action when the Intent or the object is in one of these namespaces.
                type: array
                minItems: 1
                maxItems: 1000
                items:
                  type: string
                  pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  maxLength: 253
              namespaceSelector:
                description: Applies to an action when the Intent's or the object's namespace has these
                  labels.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  matchLabels:
                    description: Labels that must have exactly these values.
                    type: object
                    maxProperties: 100
                    additionalProperties:
                      type: string
                      pattern: ^[-_.A-Za-z0-9]*$
                      maxLength: 63
                  matchExpressions:
                    description: Further conditions.
                    type: array
                    maxItems: 100
                    items:
                      description: One condition on a label.
                      type: object
                      required:
                      - key
                      - operator
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values)
                          > 0)
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        key:
                          description: The label's key.
                          type: string
                          pattern: ^([a-z0-9][-.a-z0-9]*/)?[A-Za-z0-9][-_.A-Za-z0-9]*$
                          maxLength: 317
                        operator:
                          description: How the label is tested.
                          type: string
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                        values:
                          description: The values for In and NotIn.
                          type: array
                          maxItems: 100
                          items:
                            type: string
                            pattern: ^[-_.A-Za-z0-9]*$
                            maxLength: 63
              nonGoals:
                description: What must not happen.
                type: array
                maxItems: 100
                items:
                  description: Something that must not happen. No approval overrides it.
                  type: object
                  required:
                  - id
                  - match
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the non-goal in messages.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    description:
                      description: What must not happen, in words. Shown when an action is refused.
                      type: string
                      maxLength: 4096
                    match:
                      description: CEL over `action` and `intent`. An action for which it is true, or
                        errs, is refused.
                      type: string
                      minLength: 1
                      maxLength: 4096
              constraints:
                description: What must hold for every action.
                type: array
                maxItems: 100
                items:
                  description: Something that must hold for every action.
                  type: object
                  required:
                  - id
                  - rule
                  x-kubernetes-validations:
                  - message: only a Soft rule has a weight
                    rule: '!has(self.weight) || self.strength == ''Soft'''
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the constraint in messages.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    description:
                      description: The rule in words. Shown when an action is refused.
                      type: string
                      maxLength: 4096
                    rule:
                      description: CEL over `action` and `intent`. An action for which it is false, or
                        errs, breaks it.
                      type: string
                      minLength: 1
                      maxLength: 4096
                    strength:
                      description: 'Hard: an action that breaks the rule never runs. Soft: it only counts
                        against one of a goal''s alternatives, and is shown to approvers.'
                      type: string
                      enum:
                      - Hard
                      - Soft
                      default: Hard
                    weight:
                      description: How much breaking a Soft rule counts. Default 1.
                      type: integer
                      minimum: 1
                      maximum: 1000
                    source:
                      description: Where the rule came from. Left out, it is OrganizationPolicy in a policy,
                        Inferred if a service account is among the authors, and otherwise UserExplicit.
                        An Inferred rule can only become UserConfirmed, and only by a person's edit.
                      type: string
                      enum:
                      - UserExplicit
                      - UserConfirmed
                      - OrganizationPolicy
                      - Law
                      - SystemSafety
                      - Inferred
                      - Environment
              reservedDecisions:
                description: Which actions wait for people.
                type: array
                maxItems: 100
                items:
                  description: Actions that wait for people, whatever the Intent says.
                  type: object
                  required:
                  - id
                  - question
                  - owners
                  - match
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the decision in an Approval. A policy's is called `<policy>/<id>`.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    question:
                      description: What the approver is asked.
                      type: string
                      maxLength: 4096
                    owners:
                      description: Who may decide.
                      type: object
                      x-kubernetes-validations:
                      - message: name at least one user or group
                        rule: (has(self.users) && size(self.users) > 0) || (has(self.groups) && size(self.groups)
                          > 0)
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        users:
                          description: Usernames, as the API server knows them.
                          type: array
                          maxItems: 100
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                        groups:
                          description: Groups. `system:authenticated` means anyone who holds `approve`.
                          type: array
                          maxItems: 100
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                    quorum:
                      description: How many different people must approve.
                      type: integer
                      minimum: 1
                      maximum: 100
                      default: 1
                    validFor:
                      description: How long an approval lasts once it is given.
                      type: string
                      pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                      maxLength: 32
                      default: 24h
                    allowSelfApproval:
                      description: Whether the Intent's authors may approve.
                      type: boolean
                      default: false
                    consequences:
                      description: What follows from approving, in words. Shown to the approver.
                      type: string
                      maxLength: 4096
                    evidence:
                      description: What the approver must be shown.
                      type: array
                      maxItems: 10
                      items:
                        description: Something that the approver must be shown. The decision is not asked
                          without it.
                        type: object
                        required:
                        - id
                        - value
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          id:
                            description: Names the evidence.
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                          description:
                            description: What it shows.
                            type: string
                            maxLength: 4096
                          value:
                            description: CEL over `goals` and `answers`. The digest covers its value,
                              which may not be empty.
                            type: string
                            minLength: 1
                            maxLength: 4096
                    timeout:
                      description: How long the owners have, from when they are first asked. No limit
                        by default.
                      type: string
                      pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                      maxLength: 32
                    onTimeout:
                      description: Reject, the default, fails the run. Hold blocks it until a retry. Neither
                        approves.
                      type: string
                      enum:
                      - Reject
                      - Hold
                    match:
                      description: CEL over `action` and `intent`. Every action for which it is true is
                        reserved.
                      type: string
                      minLength: 1
                      maxLength: 4096
              approvers:
                description: Whose signed Approvals count for Intents in these namespaces. A listing stands
                  in for the RBAC verb `approve`; the person must still be among a decision's owners.
                type: array
                maxItems: 500
                items:
                  description: A person who may vote with a signature.
                  type: object
                  required:
                  - username
                  - keys
                  x-kubernetes-validations:
                  - message: a service account cannot be an approver; list a person
                    rule: '!self.username.startsWith(''system:serviceaccount:'')'
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    username:
                      description: Exactly the name by which the API server knows them. Under another,
                        they would count twice and could approve their own Intent.
                      type: string
                      minLength: 1
                      maxLength: 512
                    groups:
                      description: The groups that their signed votes count for, besides system:authenticated.
                      type: array
                      maxItems: 100
                      items:
                        type: string
                        maxLength: 512
                    keys:
                      description: Their SSH public keys, each as the line of its .pub file.
                      type: array
                      minItems: 1
                      maxItems: 10
                      items:
                        type: string
                        pattern: ^(ssh|ecdsa|sk)-[-@.a-z0-9]+ AAAA[A-Za-z0-9+/]+=*( .*)?\n?$
                        maxLength: 2048
              effects:
                description: Which kinds of change are permitted.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  allowed:
                    description: If given, any other effect is refused.
                    type: array
                    maxItems: 100
                    items:
                      type: string
                      pattern: ^[-a-z0-9*]+:([-a-z]+|\*)$
                      maxLength: 128
                  denied:
                    description: These are refused, even if allowed.
                    type: array
                    maxItems: 100
                    items:
                      type: string
                      pattern: ^[-a-z0-9*]+:([-a-z]+|\*)$
                      maxLength: 128
              risk:
                description: How much may be at stake.
                type: object
                required:
                - ceiling
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  ceiling:
                    description: 'An action above this is refused. None: reads only. Low: creates. Medium:
                      changes and deletions that can be undone. High: everything.'
                    type: string
                    enum:
                    - None
                    - Low
                    - Medium
                    - High
              preferences:
                description: How capabilities are ranked. An Intent may raise these weights, but not lower
                  them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  cost:
                    description: For each unit of cost. Default 1.
                    type: number
                    minimum: 0
                    maximum: 1000000.0
                  risk:
                    description: For each level of risk. Default 1.
                    type: number
                    minimum: 0
                    maximum: 1000000.0
                  latency:
                    description: For each second. Default 0.01.
                    type: number
                    minimum: 0
                    maximum: 1000000.0
                  irreversibility:
                    description: For a call that cannot be undone. Default 2.
                    type: number
                    minimum: 0
                    maximum: 1000000.0
                  verifiability:
                    description: Taken off for validators and an output schema. Default 0.5.
                    type: number
                    minimum: 0
                    maximum: 1000000.0
                  permissions:
                    description: For each effect and right. Default 0.1.
                    type: number
                    minimum: 0
                    maximum: 1000000.0
              budget:
                description: What one run may spend on capabilities.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  cost:
                    description: The most that its calls may cost together. No limit by default.
                    type: number
                    minimum: 0
                  escalations:
                    description: How often a task may move on to another capability after a failure. Default
                      2.
                    type: integer
                    minimum: 0
                    maximum: 20
              caps:
                description: Back-pressure, for the Intents in each of these namespaces.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  openDecisions:
                    description: How many decisions may wait for people.
                    type: integer
                    minimum: 1
                    maximum: 100000
                  costPerDay:
                    description: What calls may cost in the last 24 hours.
                    type: number
                    minimum: 0
                    maximum: 1000000000000.0
              scheduledRunsKept:
                description: Has the controller delete a recurring Intent's Records, but for those of
                  so many runs. Of several policies the highest counts. Left out, none is deleted.
                type: integer
                minimum: 2
                maximum: 10000
