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
