# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: capabilityplans.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: CapabilityPlan
    listKind: CapabilityPlanList
    singular: capabilityplan
    plural: capabilityplans
    shortNames:
    - cplan
    categories:
    - intentctl
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Run
      type: integer
      jsonPath: .spec.run
    - name: Certificate
      type: string
      jsonPath: .spec.certificate.status
    - name: Risk
      type: string
      jsonPath: .spec.certificate.risk.level
    - name: Stage
      type: string
      jsonPath: .status.stage
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Bindings, certificate and execution state of the Intent with the same name.
        type: object
        required:
        - spec
        - status
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The plan of the Intent's latest run.
            type: object
            required:
            - intent
            - intentUid
            - run
            - bindings
            properties:
              intent:
                description: The Intent's name.
                type: string
              intentUid:
                description: The Intent's uid.
                type: string
              run:
                description: The run's number.
                type: integer
              bindings:
                description: Which capability carries out which tasks.
                type: array
                items:
                  description: A capability, and the tasks that it carries out.
                  type: object
                  required:
                  - capability
                  - tasks
                  properties:
                    capability:
                      description: The capability's name.
                      type: string
                    tasks:
                      description: The tasks bound to it.
                      type: array
                      items:
                        type: string
              certificate:
                description: The pre-execution certificate.
                type: object
                required:
                - status
                - intentHash
                - taskGraphHash
                - planHash
                - worldState
                - permissions
                - risk
                - verification
                - decisions
                - unresolved
                properties:
                  status:
                    description: 'Ready: all is judged and allowed. WaitingForApproval: some actions are
                      reserved. Blocked: a rule or a missing right forbids it. StaleWorldState: a target
                      changed after it was read. InsufficientEvidence: evidence is lacking, or some actions
                      can only be judged later. Unsupported: it does not compile.'
                    type: string
                    enum:
                    - Ready
                    - WaitingForApproval
                    - Blocked
                    - StaleWorldState
                    - InsufficientEvidence
                    - Unsupported
                  intentHash:
                    description: The hash of the Intent's spec, without desiredState.
                    type: string
                  taskGraphHash:
                    description: The hash of the tasks and edges.
                    type: string
                  planHash:
                    description: The hash of the bindings and permissions.
                    type: string
                  worldState:
                    description: The hash of the present state of the fields that the known actions change.
                    type: string
                  permissions:
                    description: The least rights that the known actions need.
                    type: array
                    items:
                      description: An RBAC rule that the run needs.
                      type: object
                      required:
                      - namespace
                      - apiGroup
                      - resource
                      - verbs
                      properties:
                        namespace:
                          description: Where it is needed; empty for the whole cluster.
                          type: string
                        apiGroup:
                          description: The resource's API group.
                          type: string
                        resource:
                          description: The resource, with its subresource if any.
                          type: string
                        verbs:
                          description: The verbs, those for the undo included.
                          type: array
                          items:
                            type: string
                        names:
                          description: The capabilities, for the verb `use`.
                          type: array
                          items:
                            type: string
                  risk:
                    description: How much is at stake.
                    type: object
                    required:
                    - level
                    - writes
                    - irreversible
                    properties:
                      level:
                        description: 'None: no write. Low: only creates. Medium: changes or deletes. High:
                          cannot be undone.'
                        type: string
                        enum:
                        - None
                        - Low
                        - Medium
                        - High
                      writes:
                        description: How many writes are known.
                        type: integer
                      irreversible:
                        description: The first actions that cannot be undone.
                        type: array
                        items:
                          type: string
                  verification:
                    description: How success will be observed.
                    type: object
                    required:
                    - conditions
                    - readiness
                    properties:
                      conditions:
                        description: How many success conditions are checked.
                        type: integer
                      readiness:
                        description: How many tasks wait for their objects to be ready.
                        type: integer
                  decisions:
                    description: The decisions that reserve a known action.
                    type: array
                    items:
                      type: string
                  constraints:
                    description: The constraints that apply to the known actions.
                    type: array
                    items:
                      description: A line of the constraint ledger.
                      type: object
                      required:
                      - id
                      - source
                      - strength
                      - kept
                      properties:
                        id:
                          description: The constraint; a policy's is `<policy>/<id>`.
                          type: string
                        source:
                          description: Where it came from. A claim that only service accounts have made
                            says so.
                          type: string
                        strength:
                          description: Hard or Soft.
                          type: string
                        kept:
                          description: Whether every known action keeps it.
                          type: boolean
                  assumptions:
                    description: What the plan takes to be true without checking.
                    type: array
                    items:
                      type: string
                  unresolved:
                    description: The first tasks whose actions depend on earlier tasks.
                    type: array
                    items:
                      type: string
            x-kubernetes-map-type: atomic
          status:
            description: The execution state. It is written together with the spec.
            type: object
            required:
            - stage
            - state
            - sealed
            - head
            - entries
            properties:
              stage:
                description: How far the run has come.
                type: string
              state:
                description: Parts of the state by key, as a JSON object in zlib and base64. They override
                  the shelves; null is absent.
                type: string
              shelves:
                description: Older parts of the state, oldest first.
                type: array
                items:
                  description: Bulky execution state that was moved into Records.
                  type: object
                  required:
                  - records
                  - digest
                  properties:
                    records:
                      description: The Records whose data, joined, is one compressed JSON object.
                      type: array
                      items:
                        type: string
                    digest:
                      description: The hash of that data.
                      type: string
              sealed:
                description: How many ledger entries come before `entries`. They are in Records.
                type: integer
              head:
                description: The hash of the ledger's last entry.
                type: string
              entries:
                description: The latest ledger entries, each on a line as it was hashed, in zlib and base64.
                  `intentctl history` shows them.
                type: string
              spentReason:
                description: A hash of the change-cause at the latest revision, which no later one may
                  inherit.
                type: string
              checkpoint:
                description: The controller acts on no plan without one that verifies.
                type: object
                required:
                - count
                - head
                - at
                - plan
                - signature
                properties:
                  count:
                    description: How many entries the ledger had.
                    type: integer
                  head:
                    description: The hash of the last of them.
                    type: string
                  at:
                    description: When it was committed.
                    type: string
                  plan:
                    description: The hash of the spec and the state that were committed with it.
                    type: string
                  signature:
                    description: Binds these to the namespace, and to the Intent's name and uid.
                    type: object
                    required:
                    - keyid
                    - sig
                    properties:
                      keyid:
                        description: The SHA-256 of the public key in DER. `intentctl keys` prints the
                          keys.
                        type: string
                      sig:
                        description: The signature, in base64.
                        type: string
            x-kubernetes-map-type: atomic
