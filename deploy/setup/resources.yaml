# Generated from charts/intent-controller by `make crds`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: intentctl-system
---
# Source: intent-controller/templates/crds.yaml
# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: approvals.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: Approval
    listKind: ApprovalList
    singular: approval
    plural: approvals
    shortNames:
    - appr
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
    - name: Decision
      type: string
      jsonPath: .spec.decision
    - name: Verdict
      type: string
      jsonPath: .spec.verdict
    - name: Approver
      type: string
      jsonPath: .spec.approver.username
    - name: Signed
      type: string
      jsonPath: .spec.signedAt
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: One person's vote on one exact change.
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
            description: The vote. It cannot be edited.
            type: object
            required:
            - intent
            - decision
            - digest
            - verdict
            x-kubernetes-validations:
            - message: an Approval cannot be edited; delete it and vote again
              rule: self == oldSelf
            - message: signature and signedAt go together
              rule: has(self.signature) == has(self.signedAt)
            - message: a signed Approval has no approver, and an unsigned one has no deliverer
              rule: 'has(self.signature) ? !has(self.approver) : !has(self.deliverer)'
            x-kubernetes-preserve-unknown-fields: true
            properties:
              intent:
                description: The Intent, in the same namespace.
                type: string
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                maxLength: 253
              decision:
                description: The `id` from the Intent's status.pendingDecisions.
                type: string
                minLength: 1
                maxLength: 320
              digest:
                description: The `digest` from the Intent's status.pendingDecisions.
                type: string
                pattern: ^sha256:[0-9a-f]{64}$
                maxLength: 71
              verdict:
                description: One owner's Reject fails the run.
                type: string
                enum:
                - Approve
                - Reject
              option:
                description: The choice, where the decision has options.
                type: string
                pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                maxLength: 63
              answers:
                description: The values by id, where the decision asks for answers.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              comment:
                description: Kept in the ledger; a rejection's comment is also shown in the Intent's status.
                type: string
                maxLength: 4096
              approver:
                description: Who votes. Filled in by the API server or by `intentctl approve`.
                type: object
                required:
                - username
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  username:
                    description: The caller's username.
                    type: string
                    maxLength: 512
                  groups:
                    description: Groups that the caller is in.
                    type: array
                    maxItems: 1000
                    items:
                      type: string
                      maxLength: 512
              signedAt:
                description: When it was signed, in UTC. The decision's `validFor` runs from then.
                type: string
                pattern: ^[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z$
                maxLength: 20
              signature:
                description: From `intentctl approve --sign`, or `ssh-keygen -Y sign`. The vote is that
                  of the person for whom an IntentPolicy lists the key, whoever creates the Approval.
                type: string
                minLength: 1
                maxLength: 4096
              deliverer:
                description: Who created a signed Approval. The API server checks it, and fills it in
                  where it can.
                type: string
                maxLength: 512
---
# Source: intent-controller/templates/crds.yaml
# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: capabilities.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Cluster
  names:
    kind: Capability
    listKind: CapabilityList
    singular: capability
    plural: capabilities
    shortNames:
    - cap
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
    - name: Effects
      type: string
      jsonPath: .spec.effects
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: A tool that Intents can reach. Their service account needs the RBAC verb `use` on
          it.
        type: object
        required:
        - spec
        x-kubernetes-validations:
        - message: a Capability's name has at most 63 characters
          rule: size(self.metadata.name) <= 63
        x-kubernetes-preserve-unknown-fields: true
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What it does, and how it is reached.
            type: object
            required:
            - version
            - provides
            - effects
            - executor
            x-kubernetes-preserve-unknown-fields: true
            properties:
              version:
                description: Its version, which is sent with each call and recorded.
                type: string
                minLength: 1
                maxLength: 64
              provides:
                description: The outcome that it brings about.
                type: string
                pattern: ^[a-z0-9]([-._a-z0-9]*[a-z0-9])?$
                maxLength: 253
              description:
                description: What it does, in words.
                type: string
                maxLength: 4096
              keywords:
                description: Further words, in any language, by which a request is recognised as being
                  about it.
                type: array
                maxItems: 32
                items:
                  type: string
                  minLength: 1
                  maxLength: 64
              effects:
                description: What it changes, such as `tickets:write`. An empty list says that it is pure.
                type: array
                maxItems: 20
                items:
                  type: string
                  pattern: ^[-a-z0-9]+:[-a-z]+$
                  maxLength: 128
              basis:
                description: The models and data that its answers rest on. Two Capabilities that share
                  one, or a model executor's model, are not independent, as proposers or as producer and
                  verifier.
                type: array
                maxItems: 32
                items:
                  type: string
                  minLength: 1
                  maxLength: 64
              idempotent:
                description: Whether a call whose result is unknown may be sent again, under the same
                  id.
                type: boolean
                default: false
              verify:
                description: CEL over `inputs` and `outputs`; all must hold. With none, it is never chosen.
                type: array
                maxItems: 32
                items:
                  type: string
                  minLength: 1
                  maxLength: 4096
              inputSchema:
                description: A JSON Schema. If it lists `properties`, no other input is sent.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              outputSchema:
                description: A JSON Schema that the outputs must meet.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              executor:
                description: How it is reached.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  http:
                    description: An HTTP request.
                    type: object
                    required:
                    - url
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      url:
                        description: Where requests go.
                        type: string
                        pattern: ^https?://[^\s/@?#]+(/[^\s#]*)?$
                        maxLength: 2048
                      credential:
                        description: What the controller proves itself with.
                        type: object
                        required:
                        - secret
                        - key
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          secret:
                            description: The Secret, which must have the label intentctl.dev/credential=true.
                            type: string
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            maxLength: 253
                          key:
                            description: The key in it.
                            type: string
                            minLength: 1
                            maxLength: 253
                          header:
                            description: The header that carries it as it is. By default it is sent as
                              a bearer token.
                            type: string
                            pattern: ^[-A-Za-z0-9]+$
                            maxLength: 64
                      timeout:
                        description: How long one request may take. Default 30s.
                        type: string
                        pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                        maxLength: 32
                      rest:
                        description: Makes it a plain request, whose outputs are `status` and `body`.
                        type: object
                        required:
                        - method
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          method:
                            description: The HTTP method.
                            type: string
                            enum:
                            - GET
                            - POST
                            - PUT
                            - PATCH
                            - DELETE
                          path:
                            description: Added to the URL. `{name}` or `{name.field}` stands for that
                              input, as one path segment. The other inputs are the query of a GET or DELETE,
                              and otherwise the JSON body.
                            type: string
                            pattern: ^/[^\s?#]*$
                            maxLength: 1024
                  mcp:
                    description: A tool of an MCP server.
                    type: object
                    required:
                    - url
                    - tool
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      url:
                        description: Where requests go.
                        type: string
                        pattern: ^https?://[^\s/@?#]+(/[^\s#]*)?$
                        maxLength: 2048
                      credential:
                        description: What the controller proves itself with.
                        type: object
                        required:
                        - secret
                        - key
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          secret:
                            description: The Secret, which must have the label intentctl.dev/credential=true.
                            type: string
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            maxLength: 253
                          key:
                            description: The key in it.
                            type: string
                            minLength: 1
                            maxLength: 253
                          header:
                            description: The header that carries it as it is. By default it is sent as
                              a bearer token.
                            type: string
                            pattern: ^[-A-Za-z0-9]+$
                            maxLength: 64
                      timeout:
                        description: How long one request may take. Default 30s.
                        type: string
                        pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                        maxLength: 32
                      tool:
                        description: The tool's name. The inputs are its arguments.
                        type: string
                        minLength: 1
                        maxLength: 256
                  model:
                    description: A language model, whose output is a proposal.
                    type: object
                    required:
                    - url
                    - model
                    - modelVersion
                    - promptContract
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      url:
                        description: Where requests go.
                        type: string
                        pattern: ^https?://[^\s/@?#]+(/[^\s#]*)?$
                        maxLength: 2048
                      credential:
                        description: What the controller proves itself with.
                        type: object
                        required:
                        - secret
                        - key
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          secret:
                            description: The Secret, which must have the label intentctl.dev/credential=true.
                            type: string
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            maxLength: 253
                          key:
                            description: The key in it.
                            type: string
                            minLength: 1
                            maxLength: 253
                          header:
                            description: The header that carries it as it is. By default it is sent as
                              a bearer token.
                            type: string
                            pattern: ^[-A-Za-z0-9]+$
                            maxLength: 64
                      timeout:
                        description: How long one request may take. Default 30s.
                        type: string
                        pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                        maxLength: 32
                      model:
                        description: The model to ask for.
                        type: string
                        minLength: 1
                        maxLength: 256
                      modelVersion:
                        description: Which version you expect. It is recorded beside what the server says
                          that it ran.
                        type: string
                        minLength: 1
                        maxLength: 256
                      promptContract:
                        description: The system prompt, sent as it is. The inputs follow in a message
                          of their own, as JSON.
                        type: string
                        minLength: 1
                        maxLength: 16384
                      temperature:
                        description: The sampling temperature.
                        type: number
                        minimum: 0
                        maximum: 2
                        default: 0
                      maxTokens:
                        description: The most tokens in an answer. One that is cut off fails.
                        type: integer
                        minimum: 1
                        maximum: 1000000
                      tools:
                        description: What it may propose to call. Such proposals come back as `outputs.toolCalls`.
                        type: array
                        maxItems: 64
                        items:
                          description: A function that the model may propose to call. The controller never
                            calls it.
                          type: object
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            name:
                              description: Its name.
                              type: string
                              pattern: ^[-_a-zA-Z0-9]+$
                              maxLength: 64
                            description:
                              description: What it does, for the model to read.
                              type: string
                              maxLength: 4096
                            parameters:
                              description: A JSON Schema of its arguments.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                  human:
                    description: A person.
                    type: object
                    required:
                    - instructions
                    - owners
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      instructions:
                        description: What to do. The inputs are shown beside it.
                        type: string
                        maxLength: 4096
                      owners:
                        description: Who may attest.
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
                      answers:
                        description: What they report. These and `attestedBy` are the outputs.
                        type: array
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
                  job:
                    description: A Job in the Intent's namespace.
                    type: object
                    required:
                    - image
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      image:
                        description: The image. A digest makes sure that what runs is what was approved.
                        type: string
                        pattern: ^[!-~]+$
                        maxLength: 512
                      command:
                        description: Replaces the image's entrypoint. `$(NAME)` is not expanded.
                        type: array
                        maxItems: 64
                        items:
                          type: string
                          pattern: ^[^\x00]*$
                          maxLength: 16384
                      args:
                        description: Its arguments. `$(NAME)` is not expanded.
                        type: array
                        maxItems: 64
                        items:
                          type: string
                          pattern: ^[^\x00]*$
                          maxLength: 16384
                      env:
                        description: Its environment.
                        type: array
                        maxItems: 64
                        items:
                          description: An environment variable.
                          type: object
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            name:
                              description: Its name, which may not begin with INTENTCTL_.
                              type: string
                              pattern: ^[_a-zA-Z][_a-zA-Z0-9]*$
                              maxLength: 253
                            value:
                              description: 'Its value, as it is: `$(NAME)` is not expanded.'
                              type: string
                              pattern: ^[^\x00]*$
                              maxLength: 16384
                            valueFrom:
                              description: In place of `value`.
                              type: object
                              required:
                              - secretKeyRef
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                secretKeyRef:
                                  description: A Secret.
                                  type: object
                                  required:
                                  - name
                                  - key
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    name:
                                      description: The Secret.
                                      type: string
                                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                      maxLength: 253
                                    key:
                                      description: The key in it.
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                      resources:
                        description: Its requests and limits.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          requests:
                            description: What it is sure to get.
                            type: object
                            maxProperties: 16
                            additionalProperties:
                              type: string
                              pattern: ^[0-9][.0-9]*[a-zA-Z]{0,2}$
                              maxLength: 32
                          limits:
                            description: The most that it may use.
                            type: object
                            maxProperties: 16
                            additionalProperties:
                              type: string
                              pattern: ^[0-9][.0-9]*[a-zA-Z]{0,2}$
                              maxLength: 32
                      rules:
                        description: What it may do in the namespace. With none, it gets no token.
                        type: array
                        maxItems: 16
                        items:
                          description: As in a Role, with no wildcard. The Intent's service account must
                            hold it too.
                          type: object
                          required:
                          - apiGroups
                          - resources
                          - verbs
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            apiGroups:
                              description: '`""` is the core group.'
                              type: array
                              minItems: 1
                              maxItems: 8
                              items:
                                type: string
                                pattern: ^[-.a-z0-9]*$
                                maxLength: 253
                            resources:
                              description: Such as `configmaps` or `deployments/scale`.
                              type: array
                              minItems: 1
                              maxItems: 16
                              items:
                                type: string
                                pattern: ^[-a-z0-9]+(/[-a-z0-9]+)?$
                                maxLength: 127
                            verbs:
                              description: What may be done to them.
                              type: array
                              minItems: 1
                              maxItems: 8
                              items:
                                type: string
                                enum:
                                - get
                                - list
                                - watch
                                - create
                                - update
                                - patch
                                - delete
                                - deletecollection
                            resourceNames:
                              description: Limits it to these objects.
                              type: array
                              minItems: 1
                              maxItems: 16
                              items:
                                type: string
                                minLength: 1
                                maxLength: 253
              compensation:
                description: How it is undone. With effects and without this, it is irreversible.
                type: object
                required:
                - executor
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  executor:
                    description: What is called.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      http:
                        description: An HTTP request.
                        type: object
                        required:
                        - url
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          url:
                            description: Where requests go.
                            type: string
                            pattern: ^https?://[^\s/@?#]+(/[^\s#]*)?$
                            maxLength: 2048
                          credential:
                            description: What the controller proves itself with.
                            type: object
                            required:
                            - secret
                            - key
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              secret:
                                description: The Secret, which must have the label intentctl.dev/credential=true.
                                type: string
                                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                maxLength: 253
                              key:
                                description: The key in it.
                                type: string
                                minLength: 1
                                maxLength: 253
                              header:
                                description: The header that carries it as it is. By default it is sent
                                  as a bearer token.
                                type: string
                                pattern: ^[-A-Za-z0-9]+$
                                maxLength: 64
                          timeout:
                            description: How long one request may take. Default 30s.
                            type: string
                            pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                            maxLength: 32
                          rest:
                            description: Makes it a plain request, whose outputs are `status` and `body`.
                            type: object
                            required:
                            - method
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              method:
                                description: The HTTP method.
                                type: string
                                enum:
                                - GET
                                - POST
                                - PUT
                                - PATCH
                                - DELETE
                              path:
                                description: Added to the URL. `{name}` or `{name.field}` stands for that
                                  input, as one path segment. The other inputs are the query of a GET
                                  or DELETE, and otherwise the JSON body.
                                type: string
                                pattern: ^/[^\s?#]*$
                                maxLength: 1024
                      mcp:
                        description: A tool of an MCP server.
                        type: object
                        required:
                        - url
                        - tool
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          url:
                            description: Where requests go.
                            type: string
                            pattern: ^https?://[^\s/@?#]+(/[^\s#]*)?$
                            maxLength: 2048
                          credential:
                            description: What the controller proves itself with.
                            type: object
                            required:
                            - secret
                            - key
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              secret:
                                description: The Secret, which must have the label intentctl.dev/credential=true.
                                type: string
                                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                maxLength: 253
                              key:
                                description: The key in it.
                                type: string
                                minLength: 1
                                maxLength: 253
                              header:
                                description: The header that carries it as it is. By default it is sent
                                  as a bearer token.
                                type: string
                                pattern: ^[-A-Za-z0-9]+$
                                maxLength: 64
                          timeout:
                            description: How long one request may take. Default 30s.
                            type: string
                            pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                            maxLength: 32
                          tool:
                            description: The tool's name. The inputs are its arguments.
                            type: string
                            minLength: 1
                            maxLength: 256
                      model:
                        description: A language model, whose output is a proposal.
                        type: object
                        required:
                        - url
                        - model
                        - modelVersion
                        - promptContract
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          url:
                            description: Where requests go.
                            type: string
                            pattern: ^https?://[^\s/@?#]+(/[^\s#]*)?$
                            maxLength: 2048
                          credential:
                            description: What the controller proves itself with.
                            type: object
                            required:
                            - secret
                            - key
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              secret:
                                description: The Secret, which must have the label intentctl.dev/credential=true.
                                type: string
                                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                maxLength: 253
                              key:
                                description: The key in it.
                                type: string
                                minLength: 1
                                maxLength: 253
                              header:
                                description: The header that carries it as it is. By default it is sent
                                  as a bearer token.
                                type: string
                                pattern: ^[-A-Za-z0-9]+$
                                maxLength: 64
                          timeout:
                            description: How long one request may take. Default 30s.
                            type: string
                            pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                            maxLength: 32
                          model:
                            description: The model to ask for.
                            type: string
                            minLength: 1
                            maxLength: 256
                          modelVersion:
                            description: Which version you expect. It is recorded beside what the server
                              says that it ran.
                            type: string
                            minLength: 1
                            maxLength: 256
                          promptContract:
                            description: The system prompt, sent as it is. The inputs follow in a message
                              of their own, as JSON.
                            type: string
                            minLength: 1
                            maxLength: 16384
                          temperature:
                            description: The sampling temperature.
                            type: number
                            minimum: 0
                            maximum: 2
                            default: 0
                          maxTokens:
                            description: The most tokens in an answer. One that is cut off fails.
                            type: integer
                            minimum: 1
                            maximum: 1000000
                          tools:
                            description: What it may propose to call. Such proposals come back as `outputs.toolCalls`.
                            type: array
                            maxItems: 64
                            items:
                              description: A function that the model may propose to call. The controller
                                never calls it.
                              type: object
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                name:
                                  description: Its name.
                                  type: string
                                  pattern: ^[-_a-zA-Z0-9]+$
                                  maxLength: 64
                                description:
                                  description: What it does, for the model to read.
                                  type: string
                                  maxLength: 4096
                                parameters:
                                  description: A JSON Schema of its arguments.
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                      human:
                        description: A person.
                        type: object
                        required:
                        - instructions
                        - owners
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          instructions:
                            description: What to do. The inputs are shown beside it.
                            type: string
                            maxLength: 4096
                          owners:
                            description: Who may attest.
                            type: object
                            x-kubernetes-validations:
                            - message: name at least one user or group
                              rule: (has(self.users) && size(self.users) > 0) || (has(self.groups) &&
                                size(self.groups) > 0)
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
                          answers:
                            description: What they report. These and `attestedBy` are the outputs.
                            type: array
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
                      job:
                        description: A Job in the Intent's namespace.
                        type: object
                        required:
                        - image
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          image:
                            description: The image. A digest makes sure that what runs is what was approved.
                            type: string
                            pattern: ^[!-~]+$
                            maxLength: 512
                          command:
                            description: Replaces the image's entrypoint. `$(NAME)` is not expanded.
                            type: array
                            maxItems: 64
                            items:
                              type: string
                              pattern: ^[^\x00]*$
                              maxLength: 16384
                          args:
                            description: Its arguments. `$(NAME)` is not expanded.
                            type: array
                            maxItems: 64
                            items:
                              type: string
                              pattern: ^[^\x00]*$
                              maxLength: 16384
                          env:
                            description: Its environment.
                            type: array
                            maxItems: 64
                            items:
                              description: An environment variable.
                              type: object
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                name:
                                  description: Its name, which may not begin with INTENTCTL_.
                                  type: string
                                  pattern: ^[_a-zA-Z][_a-zA-Z0-9]*$
                                  maxLength: 253
                                value:
                                  description: 'Its value, as it is: `$(NAME)` is not expanded.'
                                  type: string
                                  pattern: ^[^\x00]*$
                                  maxLength: 16384
                                valueFrom:
                                  description: In place of `value`.
                                  type: object
                                  required:
                                  - secretKeyRef
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    secretKeyRef:
                                      description: A Secret.
                                      type: object
                                      required:
                                      - name
                                      - key
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        name:
                                          description: The Secret.
                                          type: string
                                          pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                                          maxLength: 253
                                        key:
                                          description: The key in it.
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                          resources:
                            description: Its requests and limits.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              requests:
                                description: What it is sure to get.
                                type: object
                                maxProperties: 16
                                additionalProperties:
                                  type: string
                                  pattern: ^[0-9][.0-9]*[a-zA-Z]{0,2}$
                                  maxLength: 32
                              limits:
                                description: The most that it may use.
                                type: object
                                maxProperties: 16
                                additionalProperties:
                                  type: string
                                  pattern: ^[0-9][.0-9]*[a-zA-Z]{0,2}$
                                  maxLength: 32
                          rules:
                            description: What it may do in the namespace. With none, it gets no token.
                            type: array
                            maxItems: 16
                            items:
                              description: As in a Role, with no wildcard. The Intent's service account
                                must hold it too.
                              type: object
                              required:
                              - apiGroups
                              - resources
                              - verbs
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                apiGroups:
                                  description: '`""` is the core group.'
                                  type: array
                                  minItems: 1
                                  maxItems: 8
                                  items:
                                    type: string
                                    pattern: ^[-.a-z0-9]*$
                                    maxLength: 253
                                resources:
                                  description: Such as `configmaps` or `deployments/scale`.
                                  type: array
                                  minItems: 1
                                  maxItems: 16
                                  items:
                                    type: string
                                    pattern: ^[-a-z0-9]+(/[-a-z0-9]+)?$
                                    maxLength: 127
                                verbs:
                                  description: What may be done to them.
                                  type: array
                                  minItems: 1
                                  maxItems: 8
                                  items:
                                    type: string
                                    enum:
                                    - get
                                    - list
                                    - watch
                                    - create
                                    - update
                                    - patch
                                    - delete
                                    - deletecollection
                                resourceNames:
                                  description: Limits it to these objects.
                                  type: array
                                  minItems: 1
                                  maxItems: 16
                                  items:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                  idempotent:
                    description: Whether it may be sent again when its result is unknown.
                    type: boolean
                    default: false
              cancellable:
                description: Whether a call may be cancelled when its run fails or is revoked, or its
                  time is up.
                type: boolean
                default: false
              cost:
                description: What one call costs, in the unit of your budgets.
                type: number
                minimum: 0
                maximum: 1000000000.0
                default: 0
              risk:
                description: Raises the risk of its calls, which is at least Medium with effects, and
                  High if those cannot be undone.
                type: string
                enum:
                - None
                - Low
                - Medium
                - High
                default: None
              latency:
                description: How long a call usually takes.
                type: string
                pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                maxLength: 32
                default: 0s
              deterministic:
                description: Whether the same inputs always give the same outputs.
                type: boolean
                default: false
              cacheable:
                description: Whether, if it is pure and deterministic, a result may be used again in the
                  namespace.
                type: boolean
                default: false
              attempts:
                description: How often a call is tried before it is dead-lettered.
                type: integer
                minimum: 1
                maximum: 100
                default: 5
              concurrency:
                description: How many of its calls may be open at once.
                type: integer
                minimum: 1
                maximum: 1000
                default: 16
---
# Source: intent-controller/templates/crds.yaml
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
---
# Source: intent-controller/templates/crds.yaml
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
---
# Source: intent-controller/templates/crds.yaml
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
---
# Source: intent-controller/templates/crds.yaml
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
---
# Source: intent-controller/templates/crds.yaml
# Generated from controller/intentctl/api by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: records.intentctl.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: intentctl.dev
  scope: Namespaced
  names:
    kind: Record
    listKind: RecordList
    singular: record
    plural: records
    shortNames:
    - irec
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
    - name: Holds
      type: string
      jsonPath: .metadata.labels.intentctl\.dev/holds
    - name: First
      type: integer
      jsonPath: .spec.first
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: A sealed piece of an Intent's history, which outlives the Intent, or of its bulky
          state.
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
            description: What is sealed.
            type: object
            required:
            - intent
            - intentUid
            x-kubernetes-validations:
            - message: a Record cannot be edited
              rule: self == oldSelf
            properties:
              intent:
                description: The Intent's name.
                type: string
              intentUid:
                description: The Intent's uid.
                type: string
              first:
                description: The number of the first entry, counted from 0. For evidence, that of its
                  entry.
                type: integer
              entries:
                description: Ledger entries, one JSON text a line. Each holds the SHA-256 of the line
                  before it.
                type: string
              attestation:
                description: The certificate of the run that ends with the last entry.
                type: object
                required:
                - digest
                - signature
                properties:
                  digest:
                    description: The hash of the Statement.
                    type: string
                  data:
                    description: The Statement, compressed, in base64. A large one is in evidence Records
                      instead.
                    type: string
                  signature:
                    description: The signature of its DSSE envelope.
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
              signature:
                description: Binds the entries and the certificate to the namespace, the Intent and `first`.
                type: object
                required:
                - keyid
                - sig
                properties:
                  keyid:
                    description: The SHA-256 of the public key in DER. `intentctl keys` prints the keys.
                    type: string
                  sig:
                    description: The signature, in base64.
                    type: string
              data:
                description: A piece of compressed evidence or state, in base64. State goes when the plan
                  stops using it.
                type: string
              digest:
                description: For evidence, the hash of the whole, by which its entry names it.
                type: string
              piece:
                description: For evidence, this piece's place in the whole, counted from 0.
                type: integer
            x-kubernetes-map-type: atomic
---
# Source: intent-controller/templates/crds.yaml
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
