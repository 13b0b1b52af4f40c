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
    - name: Uncovered
      type: string
      jsonPath: .spec.coverage.uncovered
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: An Intent's tasks and their order, independent of tools. It has the Intent's name.
        type: object
        required:
        - spec
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The compiled form of one revision of an Intent.
            type: object
            required:
            - intent
            - intentHash
            - tasks
            - coverage
            properties:
              intent:
                description: The Intent's name.
                type: string
              intentHash:
                description: The hash of the revision that was compiled.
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
                properties:
                  goals:
                    description: 'The tasks that support each goal: its own, and its means.'
                    type: array
                    items:
                      description: One part of the Intent, and what takes care of it.
                      type: object
                      required:
                      - id
                      - by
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
            x-kubernetes-map-type: atomic
