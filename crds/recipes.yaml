# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recipes.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: Recipe
    listKind: RecipeList
    singular: recipe
    plural: recipes
    shortNames:
    - rcp
    categories:
    - intentctl
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Provides
      type: string
      jsonPath: .spec.provides
    - name: Version
      type: string
      jsonPath: .spec.version
    - name: Description
      type: string
      jsonPath: .spec.description
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Breaks an outcome into smaller ones, for the Intents in its namespace. One in the
          controller's namespace serves all namespaces.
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
            description: An outcome, and the goals that reach it.
            type: object
            required:
            - provides
            - version
            - goals
            x-kubernetes-validations:
            - message: a Recipe cannot replace a built-in outcome
              rule: '!(self.provides in [''claims.verified'', ''job.completed'', ''objects.applied'',
                ''objects.deleted'', ''objects.observed'', ''objects.patched'', ''pods.evicted'', ''value.computed''])'
            x-kubernetes-preserve-unknown-fields: true
            properties:
              provides:
                description: The outcome, such as deployment.released.
                type: string
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                maxLength: 200
              version:
                description: Such as 1.2.0. The highest is used, unless a goal's outcome is `<provides>@<version>`.
                type: string
                pattern: ^(0|[1-9][0-9]{0,5})(\.(0|[1-9][0-9]{0,5})){2}$
                maxLength: 20
              description:
                description: What it does.
                type: string
                maxLength: 4096
              phrases:
                description: Ways to ask for it in words.
                type: array
                maxItems: 32
                items:
                  description: A way to ask for the outcome in a controlled intent.
                  type: object
                  required:
                  - language
                  - text
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    language:
                      description: English, or Traditional or Simplified Chinese.
                      type: string
                      enum:
                      - en
                      - zh-Hant
                      - zh-Hans
                    text:
                      description: The words, with `{name}` in the place of each parameter that they give,
                        `(one|another)` for a choice and `[words]` for what may be left out. It must give
                        every required parameter.
                      type: string
                      minLength: 1
                      maxLength: 256
              keywords:
                description: Further words, in any language, by which a request is recognised as being
                  about it.
                type: array
                maxItems: 32
                items:
                  type: string
                  minLength: 1
                  maxLength: 64
              parameters:
                description: The inputs that it takes.
                type: array
                maxItems: 100
                items:
                  description: One input that a goal may give.
                  type: object
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name:
                      description: Its key in the goal's inputs. The Recipe's expressions read it as `params.<name>`.
                      type: string
                      pattern: ^[a-zA-Z][_a-zA-Z0-9]*$
                      maxLength: 63
                    description:
                      description: What it means.
                      type: string
                      maxLength: 4096
                    type:
                      description: The JSON type of its value.
                      type: string
                      enum:
                      - string
                      - integer
                      - number
                      - boolean
                      - array
                      - object
                      default: string
                    default:
                      description: Its value if the goal gives none. Without one, the parameter is required.
                      x-kubernetes-preserve-unknown-fields: true
              goals:
                description: As in an Intent. Their expressions read `params`, and each other through
                  `goals`.
                type: array
                minItems: 1
                maxItems: 200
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
              outputs:
                description: The outputs of the goal that used the Recipe, written like inputs.
                type: object
                x-kubernetes-preserve-unknown-fields: true
