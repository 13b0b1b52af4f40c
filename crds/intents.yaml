# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: intents.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: Intent
    listKind: IntentList
    singular: intent
    plural: intents
    shortNames:
    - int
    categories:
    - intentctl
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Tasks
      type: string
      jsonPath: .status.progress
    - name: Message
      type: string
      jsonPath: .status.summary
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Generation
      type: integer
      jsonPath: .metadata.generation
      priority: 1
    - name: Observed
      type: integer
      jsonPath: .status.observedGeneration
      priority: 1
    - name: Retry
      type: string
      jsonPath: .metadata.annotations.intentctl\.dev/retry
      priority: 1
    - name: Retried
      type: string
      jsonPath: .status.retry
      priority: 1
    - name: Question
      type: string
      jsonPath: .status.openQuestions[0].id
      priority: 1
    - name: Dropped
      type: string
      jsonPath: .status.dropped[0]
      priority: 1
    - name: Overlap
      type: string
      jsonPath: .status.overlaps[0].intent
      priority: 1
    - name: Objects
      type: string
      jsonPath: .status.objectNames
      priority: 1
    subresources:
      status: {}
    selectableFields:
    - jsonPath: .status.phase
    schema:
      openAPIV3Schema:
        description: A change to the cluster, with its limits and the decisions that belong to people.
        type: object
        required:
        - spec
        x-kubernetes-validations:
        - message: an Intent's name has at most 63 characters
          rule: size(self.metadata.name) <= 63
        - message: names that begin with 'proposal.' are kept for proposed TaskGraphs
          rule: '!self.metadata.name.startsWith(''proposal.'')'
        x-kubernetes-preserve-unknown-fields: true
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The contract that the controller carries out.
            type: object
            x-kubernetes-validations:
            - message: goals is required, or a source.utterance to draft them from
              rule: has(self.goals) || has(self.source) && self.source.utterance != ''
            - message: authorization.serviceAccountName is required with goals
              rule: '!has(self.goals) || has(self.authorization)'
            x-kubernetes-preserve-unknown-fields: true
            properties:
              source:
                description: Where the Intent came from.
                type: object
                required:
                - utterance
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  utterance:
                    description: The request in its author's words. Shown to approvers, and never obeyed.
                    type: string
                    maxLength: 16384
              authorization:
                description: Whose rights the steps use. Required with goals.
                type: object
                required:
                - serviceAccountName
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  serviceAccountName:
                    description: A service account in the Intent's namespace. Authors need the RBAC verb
                      `use` on it.
                    type: string
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    maxLength: 253
              goals:
                description: What must become true. Goals that do not depend on each other run in parallel.
                  With none, the status offers readings of the utterance, and nothing runs until one is
                  adopted.
                type: array
                minItems: 1
                maxItems: 2000
                items:
                  description: One thing that must become true.
                  type: object
                  required:
                  - id
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the goal in dependsOn, in expressions and in messages.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    description:
                      description: The goal in words.
                      type: string
                      maxLength: 4096
                    outcome:
                      description: 'What must become true: objects.applied, objects.patched, objects.deleted,
                        pods.evicted, objects.observed, job.completed, value.computed, claims.verified,
                        or what a Recipe or a Capability provides. Left out, the goal is open: the Intent
                        waits for a proposed TaskGraph.'
                      type: string
                      minLength: 1
                      maxLength: 253
                    inputs:
                      description: The outcome's inputs, such as `objects`. `${{ CEL }}` in a string reads
                        earlier goals' outputs; `$${{` is the literal text.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    dependsOn:
                      description: Goals that must succeed first. Goals named in `${{ }}` are added by
                        themselves.
                      type: array
                      maxItems: 2000
                      items:
                        type: string
                        pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                        maxLength: 63
                    success:
                      description: CEL over `objects` as read back from the cluster, `outputs` and `goals`.
                        The goal waits until all are true, and fails at its timeout.
                      type: array
                      maxItems: 32
                      items:
                        type: string
                        minLength: 1
                        maxLength: 4096
                    wait:
                      description: Also wait until the objects are ready, by the rules of kstatus. Default
                        false.
                      type: boolean
                    timeout:
                      description: How long the goal may work and wait, not counting time spent waiting
                        for people. Default 10m.
                      type: string
                      pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                      maxLength: 32
                    irreversible:
                      description: 'Treat the goal''s writes as impossible to undo: an undo stops here.
                        Default false.'
                      type: boolean
                    keep:
                      description: Never undo this goal; an undo passes over it. Default false.
                      type: boolean
                    when:
                      description: CEL over `goals`, `decisions` and `answers`. If it is false, the goal
                        is skipped.
                      type: string
                      minLength: 1
                      maxLength: 4096
                    priority:
                      description: A goal does not start while one of higher priority is working. Default
                        0.
                      type: integer
                      minimum: -1000
                      maximum: 1000
                    forEach:
                      description: Makes a child task for each item of a list.
                      type: object
                      required:
                      - items
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        items:
                          description: CEL over earlier goals that gives the list.
                          type: string
                          minLength: 1
                          maxLength: 4096
                        key:
                          description: 'CEL over `item` that names it. Of items with one key only the
                            first runs. Default: the whole item.'
                          type: string
                          minLength: 1
                          maxLength: 4096
                        priority:
                          description: CEL over `item` that gives a number. The highest are admitted and
                            started first.
                          type: string
                          minLength: 1
                          maxLength: 4096
                        more:
                          description: CEL over a finished child's `outputs` and `item` that gives items
                            one level deeper.
                          type: string
                          minLength: 1
                          maxLength: 4096
                        max:
                          description: The most children. A longer `items` runs nothing; what `more` finds
                            past it is left.
                          type: integer
                          minimum: 1
                          maximum: 2000
                          default: 100
                        maxDepth:
                          description: How many levels `more` may add. Default 3.
                          type: integer
                          minimum: 1
                          maximum: 32
                        maxCost:
                          description: The most that the children's calls may cost in one run.
                          type: number
                          minimum: 0
                          maximum: 1000000000000.0
                        waves:
                          description: 'How many children each wave has. A wave starts when the one before
                            has ended, and the last size repeats. Default: all at once.'
                          type: array
                          minItems: 1
                          maxItems: 20
                          items:
                            type: integer
                            minimum: 1
                            maximum: 2000
                        tolerate:
                          description: How many children may fail before the run does.
                          type: integer
                          minimum: 0
                          maximum: 2000
                          default: 0
                    proposers:
                      description: Asks several Capabilities, and gives their consensus or has a person
                        choose.
                      type: object
                      required:
                      - capabilities
                      - compare
                      - reviewers
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        capabilities:
                          description: Each must provide the goal's outcome. Those that share a model
                            or a basis count as one.
                          type: array
                          minItems: 2
                          maxItems: 20
                          items:
                            type: string
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            maxLength: 253
                        compare:
                          description: The output that is compared.
                          type: string
                          minLength: 1
                          maxLength: 253
                        tolerance:
                          description: Numbers, or lists or maps of them, agree if their differences sum
                            to no more than this.
                          type: number
                          minimum: 0
                          maximum: 1000000000000.0
                          default: 0
                        quorum:
                          description: 'How many independent voices make a consensus. Default: all that
                            answer, and at least two.'
                          type: integer
                          minimum: 2
                          maximum: 20
                        reviewers:
                          description: Who chooses when they diverge.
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
                    promotes:
                      description: A claims.verified goal, whose verified claims this goal makes canonical.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    alternatives:
                      description: Of the ways that rules and rights permit, the one that breaks the least
                        weight of Soft constraints is taken. A tie goes to the earlier.
                      type: array
                      maxItems: 8
                      items:
                        description: Another way to reach a goal.
                        type: object
                        required:
                        - outcome
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          outcome:
                            description: As in a goal.
                            type: string
                            minLength: 1
                            maxLength: 253
                          inputs:
                            description: As in a goal.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          success:
                            description: Replaces the goal's success conditions.
                            type: array
                            maxItems: 32
                            items:
                              type: string
                              minLength: 1
                              maxLength: 4096
                    serves:
                      description: Makes this goal a means to these ends. They wait for it, and it is
                        skipped with them.
                      type: array
                      maxItems: 100
                      items:
                        type: string
                        pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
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
                  description: 'Actions that wait for people: those of `goals`, and those that `match`.'
                  type: object
                  required:
                  - id
                  - question
                  - owners
                  x-kubernetes-validations:
                  - message: say what is reserved (goals or match), or what is asked (options or answers)
                    rule: has(self.goals) || has(self.match) || has(self.options) || has(self.answers)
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
                    goals:
                      description: Every action of these goals is reserved.
                      type: array
                      minItems: 1
                      maxItems: 2000
                      items:
                        type: string
                        pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                        maxLength: 63
                    match:
                      description: CEL over `action` and `intent`. Every action for which it is true is
                        reserved.
                      type: string
                      minLength: 1
                      maxLength: 4096
                    options:
                      description: Each approval names one, and a quorum must agree. Goals read `decisions.<id>.option`.
                      type: array
                      minItems: 2
                      maxItems: 20
                      items:
                        description: One of the things that an approver may choose.
                        type: object
                        required:
                        - id
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          id:
                            description: The value for an Approval's spec.option.
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                          description:
                            description: What choosing it means.
                            type: string
                            maxLength: 4096
                    answers:
                      description: Values that each approval supplies. Goals read `decisions.<id>.answers.<id>`.
                      type: array
                      minItems: 1
                      maxItems: 20
                      items:
                        description: A value that a person supplies.
                        type: object
                        required:
                        - id
                        - question
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          id:
                            description: Names the answer in expressions.
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                          question:
                            description: What the person is asked.
                            type: string
                            maxLength: 4096
                          type:
                            description: The answer's type. Default string.
                            type: string
                            enum:
                            - string
                            - integer
                            - number
                            - boolean
                          choices:
                            description: If given, the answer must be one of these.
                            type: array
                            minItems: 1
                            maxItems: 50
                            items:
                              type: string
                              maxLength: 256
              invariants:
                description: What must stay true of the cluster while the goals are reached.
                type: array
                maxItems: 20
                items:
                  description: Something that must stay true of the cluster. While it is not, no step
                    starts.
                  type: object
                  required:
                  - id
                  - objects
                  - rule
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the invariant in messages.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    description:
                      description: The invariant in words.
                      type: string
                      maxLength: 4096
                    objects:
                      description: The objects to read. All must exist.
                      type: array
                      minItems: 1
                      maxItems: 50
                      items:
                        description: An object, named as in a manifest.
                        type: object
                        required:
                        - apiVersion
                        - kind
                        - metadata
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          apiVersion:
                            description: Its apiVersion.
                            type: string
                            minLength: 1
                            maxLength: 320
                          kind:
                            description: Its kind.
                            type: string
                            minLength: 1
                            maxLength: 253
                          metadata:
                            description: Its name and namespace.
                            type: object
                            required:
                            - name
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                description: Its name.
                                type: string
                                minLength: 1
                                maxLength: 512
                              namespace:
                                description: Defaults to the Intent's.
                                type: string
                                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                maxLength: 253
                    rule:
                      description: CEL over `objects`.
                      type: string
                      minLength: 1
                      maxLength: 4096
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
                description: How capabilities are ranked.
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
              affectedSubjects:
                description: Whom the change affects.
                type: array
                maxItems: 50
                items:
                  description: Someone whom the change affects. Approvers are told.
                  type: object
                  required:
                  - id
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: A person, team or population.
                      type: string
                      minLength: 1
                      maxLength: 253
                    description:
                      description: How they are affected.
                      type: string
                      maxLength: 4096
                    goals:
                      description: 'The goals that affect them. Default: all.'
                      type: array
                      minItems: 1
                      maxItems: 2000
                      items:
                        type: string
                        pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                        maxLength: 63
              openQuestions:
                description: What is not known yet. Each holds back only the goals that depend on it.
                type: array
                maxItems: 50
                items:
                  description: Something that the author does not know yet. Goals read the answer as `answers.<id>`.
                  type: object
                  required:
                  - id
                  - question
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the answer in expressions.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    question:
                      description: What the person is asked.
                      type: string
                      maxLength: 4096
                    type:
                      description: The answer's type. Default string.
                      type: string
                      enum:
                      - string
                      - integer
                      - number
                      - boolean
                    choices:
                      description: If given, the answer must be one of these.
                      type: array
                      minItems: 1
                      maxItems: 50
                      items:
                        type: string
                        maxLength: 256
                    blocks:
                      description: Goals that wait for the answer, besides those that read it.
                      type: array
                      maxItems: 2000
                      items:
                        type: string
                        pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                        maxLength: 63
                    assume:
                      description: Stands for the answer until there is one. Nothing irreversible may
                        rest on it.
                      type: string
                      maxLength: 4096
              answers:
                description: The answers to open questions, by id. `intentctl answer` sets them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              assumptions:
                description: What is taken to be true without being checked.
                type: array
                maxItems: 50
                items:
                  description: Something taken to be true without being checked. Approvers are shown it.
                  type: object
                  required:
                  - id
                  - statement
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: Names the assumption.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    statement:
                      description: What is assumed.
                      type: string
                      maxLength: 4096
                    reason:
                      description: Why.
                      type: string
                      maxLength: 4096
              supersedes:
                description: An Intent in this namespace that stops for good, and whose fields this one
                  may take. The author needs the right to update it.
                type: string
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                maxLength: 253
              schedule:
                description: Runs it again and again.
                type: object
                x-kubernetes-validations:
                - message: give either every or cron
                  rule: has(self.every) != has(self.cron)
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  every:
                    description: The time from the start of one run to the start of the next. The first
                      starts at once.
                    type: string
                    pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                    maxLength: 32
                  cron:
                    description: Five fields, as in crontab. The first run, too, waits for its time.
                    type: string
                    minLength: 1
                    maxLength: 128
                  timeZone:
                    description: For `cron`, such as Asia/Taipei. Default UTC.
                    type: string
                    minLength: 1
                    maxLength: 64
                  initial:
                    description: The values that goals read as `carried.<name>`, until a run has replaced
                      them.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  carry:
                    description: What a run that succeeds replaces them with, written like a goal's inputs.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
              termination:
                description: How a run ends when it does not succeed.
                type: object
                default:
                  onFailure: Compensate
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  deadline:
                    description: How long one run may take, waiting for people included. No limit by default.
                    type: string
                    pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                    maxLength: 32
                  onFailure:
                    description: Compensate undoes the failed run's steps in reverse. Hold leaves them.
                    type: string
                    enum:
                    - Compensate
                    - Hold
                    default: Compensate
              lifecycle:
                description: Continuous repairs applied objects when they drift. Once leaves them after
                  success.
                type: string
                enum:
                - Continuous
                - Once
                default: Continuous
              desiredState:
                description: Paused starts no new step. Revoked stops the Intent and undoes its latest
                  run.
                type: string
                enum:
                - Active
                - Paused
                - Revoked
                default: Active
          status:
            description: What the controller has seen and done. Only the controller may write it.
            type: object
            default:
              observedGeneration: -1
            properties:
              observedGeneration:
                description: The generation of the spec that this status describes.
                type: integer
                default: -1
              phase:
                description: Where the Intent stands. Blocked goes on by itself once its cause is gone.
                type: string
                enum:
                - Pending
                - NeedsClarification
                - Running
                - AwaitingApproval
                - Paused
                - Compensating
                - Succeeded
                - Blocked
                - Failed
                - Revoked
              summary:
                description: The state in one short line.
                type: string
              run:
                description: The number of the latest run. An edit, a repair and a retry each start one.
                type: integer
              retry:
                description: The latest value of the annotation intentctl.dev/retry that was acted on.
                type: string
              progress:
                description: Finished tasks out of all tasks of this run.
                type: string
              conditions:
                description: Ready, Reconciling, Stalled, AwaitingApproval and WorldReverted.
                type: array
                items:
                  description: One aspect of the Intent's state, in the form that kstatus reads.
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - observedGeneration
                  - lastTransitionTime
                  properties:
                    type:
                      description: Ready, Reconciling, Stalled, AwaitingApproval or WorldReverted.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                    reason:
                      description: The cause, in one word.
                      type: string
                    message:
                      description: The cause, and what to do next.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this describes.
                      type: integer
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
              pendingDecisions:
                description: The questions that wait for people now.
                type: array
                items:
                  description: A question that waits for people.
                  type: object
                  required:
                  - id
                  - digest
                  - question
                  - owners
                  - quorum
                  - allowSelfApproval
                  - since
                  - summary
                  properties:
                    id:
                      description: The value for an Approval's spec.decision.
                      type: string
                    digest:
                      description: The value for an Approval's spec.digest. It stands for exactly this
                        change.
                      type: string
                    question:
                      description: What the approver is asked.
                      type: string
                    owners:
                      description: Who may decide.
                      type: object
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
                    allowSelfApproval:
                      description: Whether the Intent's authors may approve.
                      type: boolean
                    since:
                      description: When this digest was first shown.
                      type: string
                    summary:
                      description: The change in short, a line for each action. `intentctl approve` shows
                        all of it.
                      type: array
                      items:
                        type: string
                    consequences:
                      description: What follows from approving, in the words of the decision's author.
                      type: string
                    evidence:
                      description: What the approver must be shown.
                      type: array
                      items:
                        description: Evidence that a decision requires.
                        type: object
                        required:
                        - id
                        - source
                        - value
                        properties:
                          id:
                            description: Names the evidence.
                            type: string
                          description:
                            description: What it shows.
                            type: string
                          source:
                            description: The expression that gave it.
                            type: string
                          value:
                            description: Its value, as JSON.
                            type: string
                    options:
                      description: An approval must name one of these.
                      type: array
                      items:
                        description: One of the things that an approver may choose.
                        type: object
                        required:
                        - id
                        properties:
                          id:
                            description: The value for an Approval's spec.option.
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                          description:
                            description: What choosing it means.
                            type: string
                            maxLength: 4096
                    answers:
                      description: An approval must supply these.
                      type: array
                      items:
                        description: A value that a person supplies.
                        type: object
                        required:
                        - id
                        - question
                        properties:
                          id:
                            description: Names the answer in expressions.
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                          question:
                            description: What the person is asked.
                            type: string
                            maxLength: 4096
                          type:
                            description: The answer's type. Default string.
                            type: string
                            enum:
                            - string
                            - integer
                            - number
                            - boolean
                          choices:
                            description: If given, the answer must be one of these.
                            type: array
                            minItems: 1
                            maxItems: 50
                            items:
                              type: string
                              maxLength: 256
                    affects:
                      description: Whom the Intent says that these actions affect.
                      type: array
                      items:
                        type: string
                    cautions:
                      description: The Intent's assumptions, and the Soft constraints that these actions
                        break.
                      type: array
                      items:
                        type: string
                    timesOutAt:
                      description: When votes are no longer taken.
                      type: string
                    votes:
                      description: The approvals so far.
                      type: array
                      items:
                        description: An Approval that counts.
                        type: object
                        required:
                        - approval
                        - user
                        - expiresAt
                        properties:
                          approval:
                            description: The Approval's name.
                            type: string
                          user:
                            description: Who voted.
                            type: string
                          expiresAt:
                            description: When it stops counting.
                            type: string
                          choice:
                            description: The option and answers that it gives, as JSON.
                            type: string
                          comment:
                            description: The voter's comment.
                            type: string
                    ignoredVotes:
                      description: The latest votes that do not count, and why.
                      type: array
                      items:
                        description: An Approval that does not count.
                        type: object
                        required:
                        - approval
                        - user
                        - why
                        properties:
                          approval:
                            description: The Approval's name.
                            type: string
                          user:
                            description: Who voted. Empty for a signed Approval that is nobody's.
                            type: string
                          why:
                            description: Why it does not count.
                            type: string
              openQuestions:
                description: The questions that have no answer yet.
                type: array
                items:
                  description: A value that a person supplies.
                  type: object
                  required:
                  - id
                  - question
                  properties:
                    id:
                      description: Names the answer in expressions.
                      type: string
                      pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                      maxLength: 63
                    question:
                      description: What the person is asked.
                      type: string
                      maxLength: 4096
                    type:
                      description: The answer's type. Default string.
                      type: string
                      enum:
                      - string
                      - integer
                      - number
                      - boolean
                    choices:
                      description: If given, the answer must be one of these.
                      type: array
                      minItems: 1
                      maxItems: 50
                      items:
                        type: string
                        maxLength: 256
              schedule:
                description: 'For a recurring Intent: the next run, the latest ones, and what is carried.'
                type: object
                properties:
                  nextAt:
                    description: When the next run is due.
                    type: string
                  carried:
                    description: What the latest run that succeeded has handed on.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  earlier:
                    description: Up to ten runs before this one, the latest first. The ledger has all.
                    type: array
                    items:
                      description: One of the latest runs.
                      type: object
                      required:
                      - run
                      - startedAt
                      - result
                      properties:
                        run:
                          description: Its number.
                          type: integer
                        startedAt:
                          description: When it began.
                          type: string
                        result:
                          description: How it ended.
                          type: string
              spending:
                description: What its calls have cost in the last day, by the hour since the epoch.
                type: object
                additionalProperties:
                  type: number
              drafts:
                description: 'For an Intent with no goals: the candidates that `intentctl adopt` takes.'
                type: object
                required:
                - madeFor
                properties:
                  candidates:
                    description: The safest first.
                    type: array
                    items:
                      description: One reading of the sentence, which the compiler has accepted.
                      type: object
                      required:
                      - id
                      - spec
                      - summary
                      - permissions
                      - risk
                      - irreversible
                      properties:
                        id:
                          description: Stands for exactly this spec. `intentctl adopt` takes it.
                          type: string
                        spec:
                          description: The Intent's spec, without `authorization` and `source`.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        summary:
                          description: The spec as a controlled intent, line by line, without its assumptions.
                          type: array
                          items:
                            type: string
                        permissions:
                          description: What it may need to be allowed. Only a plan says what it does need.
                          type: array
                          items:
                            type: string
                        risk:
                          description: The highest that its actions may have.
                          type: string
                          enum:
                          - None
                          - Low
                          - Medium
                          - High
                        irreversible:
                          description: Whether it may do something that cannot be undone.
                          type: boolean
                        cautions:
                          description: Why it deserves a closer look.
                          type: array
                          items:
                            type: string
                  questions:
                    description: The most useful first. With none, the first candidate can be taken.
                    type: array
                    items:
                      description: A difference between candidates that is worth asking about.
                      type: object
                      required:
                      - question
                      - answers
                      properties:
                        question:
                          description: What to ask.
                          type: string
                        answers:
                          description: Each answer, with the ids of the candidates that it leaves.
                          type: object
                          additionalProperties:
                            type: array
                            items:
                              type: string
                  approvalPredicted:
                    description: A guess at whether it will wait for approval. Only a plan knows.
                    type: boolean
                  notes:
                    description: What was left out and why, and why there is no candidate if there is
                      none.
                    type: array
                    items:
                      type: string
                  madeFor:
                    description: Stands for the revision and the retry that they were made for.
                    type: string
              proposal:
                description: 'For an Intent with open goals: what to propose for, and what came of the
                  proposals.'
                type: object
                required:
                - intentHash
                - openGoals
                properties:
                  intentHash:
                    description: The value for a proposal's spec.intentHash.
                    type: string
                  openGoals:
                    description: The goals that name no outcome.
                    type: array
                    items:
                      type: string
                  accepted:
                    description: The TaskGraph that this run follows.
                    type: string
                  proposer:
                    description: Who proposed it, and so counts as an author.
                    type: string
                  refused:
                    description: Proposals newer than that one which were refused, the newest first.
                    type: array
                    items:
                      description: A proposal that was not accepted.
                      type: object
                      required:
                      - name
                      - why
                      properties:
                        name:
                          description: The TaskGraph's name.
                          type: string
                        why:
                          description: What is wrong with it.
                          type: string
              objectNames:
                description: The names of all the objects in the spec, with spaces between them; empty
                  if none. Absent if there are over 20, or if a Recipe, Capability, bundle, selector or
                  expression may name more.
                type: string
              overlaps:
                description: The first objects that this Intent shares with others.
                type: array
                items:
                  description: An object that another Intent has fields in too.
                  type: object
                  required:
                  - intent
                  - object
                  - relation
                  - fields
                  properties:
                    intent:
                      description: The other Intent, as namespace/name.
                      type: string
                    object:
                      description: The object.
                      type: string
                    relation:
                      description: 'Compatible: the same values. Partitioned: different fields. Blocked:
                        different values, and this Intent yields. NeedsArbitration: different values,
                        and a person must rule.'
                      type: string
                      enum:
                      - Compatible
                      - Partitioned
                      - Blocked
                      - NeedsArbitration
                    fields:
                      description: The first of the fields that both want.
                      type: array
                      items:
                        type: string
              dropped:
                description: Objects that were applied, have left the spec, and still exist.
                type: array
                items:
                  type: string
              remains:
                description: What an undo left in place, and why.
                type: array
                items:
                  type: string
            x-kubernetes-map-type: atomic
