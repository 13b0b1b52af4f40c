# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: taskgraphs.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: TaskGraph
    listKind: TaskGraphList
    singular: taskgraph
    plural: taskgraphs
    shortNames:
    - tg
    categories:
    - intentctl
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Intent
      type: string
      jsonPath: .spec.intent
    - name: Proposer
      type: string
      jsonPath: .spec.proposal.proposer
    - name: Uncovered
      type: string
      jsonPath: .spec.coverage.uncovered
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: An Intent's tasks and their order, independent of tools. The controller's own has
          the Intent's name; the rest are proposals.
        type: object
        required:
        - spec
        x-kubernetes-validations:
        - message: a proposal's name, and no other, begins with 'proposal.'
          rule: self.metadata.name.startsWith('proposal.') == has(self.spec.proposal)
        x-kubernetes-preserve-unknown-fields: true
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The compiled form of one revision of an Intent, or a proposal for one.
            type: object
            required:
            - intent
            - intentHash
            x-kubernetes-validations:
            - message: 'a proposal has its tasks under spec.proposal, and no coverage: that is worked
                out'
              rule: 'has(self.proposal) ? !has(self.tasks) && !has(self.coverage) : has(self.tasks) &&
                has(self.coverage)'
            - message: a proposal cannot be edited; create another
              rule: '!has(oldSelf.proposal) || self == oldSelf'
            x-kubernetes-preserve-unknown-fields: true
            properties:
              intent:
                description: The Intent's name.
                type: string
              intentHash:
                description: The hash of the revision that was compiled, or that the proposal is for.
                type: string
              tasks:
                description: The tasks, each after those that it depends on.
                type: array
                items:
                  description: One state to reach. It names no tool.
                  type: object
                  required:
                  - id
                  - outcome
                  - definition
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    id:
                      description: The task's name.
                      type: string
                    outcome:
                      description: What must become true.
                      type: string
                    dependsOn:
                      description: Tasks that must succeed first.
                      type: array
                      items:
                        type: string
                    affects:
                      description: The subjects that it affects.
                      type: array
                      items:
                        type: string
                    serves:
                      description: The ends that it is a means to.
                      type: array
                      items:
                        type: string
                    expanded:
                      description: The Recipe or proposal that gave the tasks under it.
                      type: string
                    definition:
                      description: A hash of all that the goal says. The inputs themselves stay in the
                        Intent.
                      type: string
              coverage:
                description: The coverage proof.
                type: object
                required:
                - goals
                - nonGoals
                - constraints
                - decisions
                - success
                - uncovered
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  goals:
                    description: 'The tasks that support each goal: its own, those under it, and its means.'
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: The goal, rule or success condition.
                          type: string
                        by:
                          description: The tasks or checks that take care of it. `*` is every task that
                            has actions.
                          type: array
                          items:
                            type: string
                  nonGoals:
                    description: The tasks whose actions are judged against each non-goal.
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: The goal, rule or success condition.
                          type: string
                        by:
                          description: The tasks or checks that take care of it. `*` is every task that
                            has actions.
                          type: array
                          items:
                            type: string
                  constraints:
                    description: The tasks whose actions are judged against each constraint.
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: The goal, rule or success condition.
                          type: string
                        by:
                          description: The tasks or checks that take care of it. `*` is every task that
                            has actions.
                          type: array
                          items:
                            type: string
                  decisions:
                    description: The tasks that each reserved decision can hold back.
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: The goal, rule or success condition.
                          type: string
                        by:
                          description: The tasks or checks that take care of it. `*` is every task that
                            has actions.
                          type: array
                          items:
                            type: string
                  invariants:
                    description: The tasks before which each invariant is checked.
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: The goal, rule or success condition.
                          type: string
                        by:
                          description: The tasks or checks that take care of it. `*` is every task that
                            has actions.
                          type: array
                          items:
                            type: string
                  success:
                    description: The task whose read-back verifies each success condition.
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: The goal, rule or success condition.
                          type: string
                        by:
                          description: The tasks or checks that take care of it. `*` is every task that
                            has actions.
                          type: array
                          items:
                            type: string
                  uncovered:
                    description: Parts of the Intent that nothing takes care of.
                    type: array
                    items:
                      type: string
              proposal:
                description: Tasks that someone proposes for the Intent's open goals.
                type: object
                required:
                - intentUid
                - serviceAccountName
                - tasks
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  intentUid:
                    description: The Intent's metadata.uid.
                    type: string
                    minLength: 1
                    maxLength: 64
                  serviceAccountName:
                    description: The Intent's service account. The proposer needs the RBAC verb `use`
                      on it.
                    type: string
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    maxLength: 253
                  proposer:
                    description: The caller's username. The API server checks it, and fills it in where
                      it can.
                    type: string
                    maxLength: 512
                  tasks:
                    description: What would reach the open goals.
                    type: array
                    minItems: 1
                    maxItems: 500
                    items:
                      description: One step toward goals that name no outcome.
                      type: object
                      required:
                      - id
                      - outcome
                      - supports
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        id:
                          description: Names the task. No goal of the Intent may have the same id.
                          type: string
                          pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                          maxLength: 63
                        description:
                          description: The task in words.
                          type: string
                          maxLength: 4096
                        outcome:
                          description: As in a goal.
                          type: string
                          minLength: 1
                          maxLength: 253
                        inputs:
                          description: As in a goal. Expressions read other tasks and the Intent's goals
                            through `goals`.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        supports:
                          description: The open goals that it works toward.
                          type: array
                          minItems: 1
                          maxItems: 100
                          items:
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                        dependsOn:
                          description: Tasks, or goals of the Intent, that must succeed first.
                          type: array
                          maxItems: 500
                          items:
                            type: string
                            pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                            maxLength: 63
                        success:
                          description: As in a goal. These add to the conditions of the goals that it
                            supports.
                          type: array
                          maxItems: 32
                          items:
                            type: string
                            minLength: 1
                            maxLength: 4096
                        wait:
                          description: As in a goal.
                          type: boolean
                        timeout:
                          description: As in a goal. The timeout of a goal that it supports comes first.
                          type: string
                          pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                          maxLength: 32
